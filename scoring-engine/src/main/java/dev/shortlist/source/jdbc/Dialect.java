package dev.shortlist.source.jdbc;

import dev.shortlist.storage.Field;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** What differs between databases. This class itself keeps to plain JDBC and standard SQL, for any other driver. */
class Dialect {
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

    /** Runs on each new connection, before its transaction. */
    void start(Connection connection) throws SQLException {}

    /** Keeps the warehouse safe from a query that would change it. */
    void startReading(Connection connection) throws SQLException {
        connection.setReadOnly(true);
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

    /**
     * A text that differs, on this connection, once the table has been written; empty if the database cannot tell.
     *
     * @param table null for a query
     */
    Optional<String> writeStamp(Connection connection, @Nullable String table) throws SQLException {
        return Optional.empty();
    }

    /** Empty if the table has none, or they cannot be read one by one. */
    List<Part> partitions(Connection connection, String table) throws SQLException {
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
            case Types.BOOLEAN, Types.BIT -> precision <= 1 ? JdbcColumn.Kind.BOOLEAN : JdbcColumn.Kind.OTHER;
            case Types.DATE -> JdbcColumn.Kind.DATE;
            case Types.TIMESTAMP -> JdbcColumn.Kind.LOCAL_TIME;
            case Types.TIMESTAMP_WITH_TIMEZONE -> JdbcColumn.Kind.ZONED_TIME;
            case Types.CHAR, Types.NCHAR -> JdbcColumn.Kind.PADDED;
            case Types.VARCHAR, Types.NVARCHAR -> JdbcColumn.Kind.TEXT;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> JdbcColumn.Kind.BINARY;
            default -> JdbcColumn.Kind.OTHER;
        };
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
            case TEXT -> "varchar(4000)";
            case INTEGER -> "decimal(19)";
            case DOUBLE -> "double precision";
            case FLOAT -> "real";
            case DECIMAL -> "decimal(" + field.precision() + "," + field.scale() + ")";
            case BOOLEAN -> "boolean";
            case DATE -> "date";
            case TIMESTAMP -> "timestamp";
        };
    }

    /** Creates the staging table, marked as Shortlist's where the database has a place for that. */
    void create(Connection connection, TableDestination.Load load) throws SQLException {
        Sql.execute(connection, "create table " + load.staging() + " (" + load.columns() + ")");
    }

    boolean isMarked(Connection connection, TableDestination.Name table) throws SQLException {
        return false;
    }

    void fill(Connection connection, TableDestination.Load load) throws SQLException {
        load.insertInBatches(connection, this);
    }

    /** Puts the staged rows in place of the old ones, so that a reader sees all of either. */
    void swap(Connection connection, TableDestination.Load load, boolean exists) throws SQLException {
        if (!exists) {
            Sql.execute(connection, "create table " + load.target() + " (" + load.columns() + ")");
        }
        Sql.execute(
                connection,
                "delete from " + load.target(),
                "insert into " + load.target() + " (" + load.names() + ") select " + load.names() + " from "
                        + load.staging());
        connection.commit();
        Sql.execute(connection, "drop table " + load.staging());
    }

    /** Whether the driver gives a text cell's bytes as UTF-8, which spares decoding them only to encode them again. */
    boolean givesUtf8() {
        return false;
    }
}
