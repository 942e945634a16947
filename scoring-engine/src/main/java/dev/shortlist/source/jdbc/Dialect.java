package dev.shortlist.source.jdbc;

import dev.shortlist.storage.Field;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** What differs between databases. Where they agree, it keeps to plain JDBC and standard SQL. */
abstract class Dialect {
    /** Whose a table is. */
    enum Owner {
        NOBODY,
        SHORTLIST,
        ANOTHER;
        /** @param comments that of the table, if it exists */
        static Owner by(List<@Nullable String> comments) {
            return comments.isEmpty() ? NOBODY : comments.contains(TableDestination.MARK) ? SHORTLIST : ANOTHER;
        }
    }

    /** A table or partition, as it stands after "from". */
    record Part(String label, String from) {}

    /** Some rows that stand for a table's, and the share of them that they are. */
    record Sample(String from, double share) {}

    /**
     * One state of a database, which other connections can read.
     *
     * @param version the same for two snapshots only if nothing was committed between them
     */
    record Snapshot(String id, String version) implements Serializable {}

    void configure(Properties properties) {}

    /** Runs on each new connection, and leaves it in a transaction. */
    void start(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
    }

    /** Keeps the warehouse safe from a query that would change it. */
    abstract void startReading(Connection connection) throws SQLException;

    /** Has a statement fetch its rows as they are read, about so many at a time. */
    void stream(PreparedStatement statement, int rows) throws SQLException {
        statement.setFetchSize(rows);
    }

    /** What to select in place of *, for a user with a right to only some columns; empty if the database cannot tell. */
    List<String> grantedColumns(Connection connection, String table) throws SQLException {
        return List.of();
    }

    boolean sharesSnapshots() {
        return false;
    }

    /** Pins the state of these tables for as long as this connection's transaction lasts, if it {@link #sharesSnapshots}. */
    Snapshot exportSnapshot(Connection connection, List<String> tables) throws SQLException {
        throw new UnsupportedOperationException();
    }

    /** @param query what is about to be run in it */
    void importSnapshot(Connection connection, Snapshot snapshot, Sql query) throws SQLException {
        throw new UnsupportedOperationException();
    }

    /** Those that may hold rows which pass. Empty if the table has none, or they cannot be read one by one. */
    List<Part> partitions(Connection connection, String table, Sql where) throws SQLException {
        return List.of();
    }

    Sample sample(Connection connection, String table) throws SQLException {
        return new Sample(table, 1);
    }

    void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        statement.setObject(index, value instanceof Sql.Spelled spelled ? spelled.text() : value);
    }

    /** How to read a column. A decimal of no stated scale is read as text, which loses no digit. */
    JdbcColumn.Kind kind(ResultSetMetaData columns, int index) throws SQLException {
        int precision = columns.getPrecision(index);
        int scale = columns.getScale(index);
        return switch (columns.getColumnType(index)) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> JdbcColumn.Kind.INTEGER;
            case Types.NUMERIC, Types.DECIMAL ->
                precision >= 1 && precision <= 38 && scale >= 0 && scale <= precision
                        ? JdbcColumn.Kind.DECIMAL
                        : JdbcColumn.Kind.DIGITS;
            case Types.REAL -> JdbcColumn.Kind.FLOAT;
            case Types.FLOAT, Types.DOUBLE -> JdbcColumn.Kind.DOUBLE;
            case Types.BOOLEAN -> JdbcColumn.Kind.BOOLEAN;
            case Types.BIT -> precision <= 1 ? JdbcColumn.Kind.BOOLEAN : JdbcColumn.Kind.OTHER;
            case Types.DATE -> JdbcColumn.Kind.DATE;
            case Types.TIMESTAMP -> JdbcColumn.Kind.LOCAL_TIME;
            case Types.TIMESTAMP_WITH_TIMEZONE -> JdbcColumn.Kind.ZONED_TIME;
            case Types.CHAR, Types.NCHAR -> JdbcColumn.Kind.PADDED;
            case Types.VARCHAR, Types.NVARCHAR -> JdbcColumn.Kind.TEXT;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> JdbcColumn.Kind.BINARY;
            default -> JdbcColumn.Kind.OTHER;
        };
    }

    /** See {@link JdbcColumn}. */
    String selection(ResultSetMetaData columns, int index) throws SQLException {
        return "%s";
    }

    /** How the driver is to be asked for dates and timestamps. */
    TimeAccess timeAccess() {
        return TimeAccess.JAVA_TIME;
    }

    /** Whether the database finds every row of this column that equals a text here, whatever else it finds too. */
    boolean comparesText(JdbcColumn column) {
        return column.kind() == JdbcColumn.Kind.TEXT;
    }

    /** SQL for a date or timestamp in a form that compares by time. */
    String moment(String value) {
        return value;
    }

    /** A condition for the cells of a column that are not of its declared type; null if there can be none. */
    @Nullable
    String misfits(JdbcColumn column) {
        return null;
    }

    /** The same text in SQL that names exactly this column or table. */
    static String quote(Connection connection, String name) throws SQLException {
        String mark = connection.getMetaData().getIdentifierQuoteString().strip();
        return mark + (mark.isEmpty() ? name : name.replace(mark, mark + mark)) + mark;
    }

    String typeOf(Field field) {
        return switch (field.type()) {
            case TEXT -> "text";
            case INTEGER -> "bigint";
            case DOUBLE -> "double precision";
            case FLOAT -> "real";
            case DECIMAL -> "decimal(" + field.precision() + "," + field.scale() + ")";
            case BOOLEAN -> "boolean";
            case DATE -> "date";
            case TIMESTAMP -> "timestamp";
        };
    }

    /** Creates the staging table. */
    void create(Connection connection, TableDestination.Load load) throws SQLException {
        Sql.execute(connection, "create table " + load.staging() + " (" + load.columns() + ")");
    }

    /** It must not fail for a table that is absent, since that would end the transaction. */
    abstract Owner ownerOf(Connection connection, TableDestination.Name table) throws SQLException;

    void fill(Connection connection, TableDestination.Load load) throws SQLException {
        load.insertInBatches(connection, this);
    }

    /** Puts the staged rows in place of the old ones, so that a reader sees all of either, and marks the table as Shortlist's. */
    abstract void swap(Connection connection, TableDestination.Load load, boolean exists) throws SQLException;

    /** Whether the driver gives a text cell's bytes as UTF-8, which spares decoding them only to encode them again. */
    boolean givesUtf8() {
        return false;
    }

    /** A user's query as the driver must be given it. */
    String forDriver(String query) {
        return query;
    }

    /** Ends what a connection is doing, from another thread. */
    void stop(Connection connection) throws SQLException {
        connection.abort(Runnable::run);
    }
}
