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
    /** Who created a table. {@code NOBODY} means that the table does not exist. */
    enum Owner {
        NOBODY,
        SHORTLIST,
        ANOTHER;
        /** @param comments a list with the table's comment, or an empty list if the table does not exist */
        static Owner by(List<@Nullable String> comments) {
            return comments.isEmpty() ? NOBODY : comments.contains(TableDestination.MARK) ? SHORTLIST : ANOTHER;
        }
    }

    /** A table or partition. {@code from} is its name as written in a FROM clause. */
    record Part(String label, String from) {}

    /** A sample of a table: the FROM clause that reads it, and the fraction of the table's rows that it holds. */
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

    /** Makes the connection read-only, so that a source's query cannot change the database. */
    abstract void startReading(Connection connection) throws SQLException;

    /** Makes a statement stream its results, fetching about {@code rows} rows at a time. */
    void stream(PreparedStatement statement, int rows) throws SQLException {
        statement.setFetchSize(rows);
    }

    /** Returns the columns that the user has the privilege to select, for use in place of *; empty if the database cannot tell. */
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

    /** @param query the query that is about to run in the snapshot */
    void importSnapshot(Connection connection, Snapshot snapshot, Sql query) throws SQLException {
        throw new UnsupportedOperationException();
    }

    /** Returns the partitions that may hold rows matching {@code where}; empty if the table has no partitions or they cannot be read separately. */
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

    /** Returns the SQL template that selects a column in a form the driver can read, with %s for the column; see {@link JdbcColumn}. */
    String selection(ResultSetMetaData columns, int index) throws SQLException {
        return "%s";
    }

    /** How the driver is to be asked for dates and timestamps. */
    TimeAccess timeAccess() {
        return TimeAccess.JAVA_TIME;
    }

    /** Whether text equality on this column can be pushed down: the database must return every row that Spark would match, and may return more. */
    boolean comparesText(JdbcColumn column) {
        return column.kind() == JdbcColumn.Kind.TEXT;
    }

    /** SQL for a date or timestamp in a form that compares by time. */
    String moment(String value) {
        return value;
    }

    /** Returns a SQL condition for the cells that do not fit the column's declared type, or null if such cells cannot occur. */
    @Nullable
    String misfits(JdbcColumn column) {
        return null;
    }

    /** Quotes a column or table name as a SQL identifier. */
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

    /** Returns who created a table. This must not raise a SQL error for a missing table, since that would abort the transaction. */
    abstract Owner ownerOf(Connection connection, TableDestination.Name table) throws SQLException;

    void fill(Connection connection, TableDestination.Load load) throws SQLException {
        load.insertInBatches(connection, this);
    }

    /** Atomically replaces the table's rows with the staged rows, and marks the table as Shortlist's. */
    abstract void swap(Connection connection, TableDestination.Load load, boolean exists) throws SQLException;

    /** Whether the driver gives a text cell's bytes as UTF-8, which spares decoding them only to encode them again. */
    boolean givesUtf8() {
        return false;
    }

    /** Returns a user's query with any escaping that the driver needs. */
    String forDriver(String query) {
        return query;
    }

    /** Ends what a connection is doing, from another thread. */
    void stop(Connection connection) throws SQLException {
        connection.abort(Runnable::run);
    }
}
