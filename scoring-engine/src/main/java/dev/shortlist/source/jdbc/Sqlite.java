package dev.shortlist.source.jdbc;

import dev.shortlist.storage.Field;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConnection;

/** SQLite, where any cell can hold any type, so each is checked against what its column declares. */
final class Sqlite extends Dialect {
    /** The open mode for reading and writing without creating, so that a misspelt path does not leave an empty database. */
    private static final String OPEN_EXISTING = "66";

    @Override
    void configure(Properties properties) {
        properties.setProperty("open_mode", OPEN_EXISTING);
        properties.setProperty("busy_timeout", "30000");
    }

    @Override
    void startReading(Connection connection) throws SQLException {
        Sql.execute(connection, "pragma query_only = true");
    }

    /** Binds dates, times and decimals as text. The driver would write a date as a number of milliseconds. */
    @Override
    void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        super.bind(
                statement,
                index,
                value instanceof Temporal
                        ? value.toString()
                        : value instanceof BigDecimal number ? number.toPlainString() : value);
    }

    /** Chooses a column's kind by SQLite's type affinity rules. A column with no more specific declared type is read as text. */
    @Override
    JdbcColumn.Kind kind(ResultSetMetaData columns, int index) throws SQLException {
        String type = columns.getColumnTypeName(index).toUpperCase(Locale.ROOT);
        if (type.contains("INT")) {
            return JdbcColumn.Kind.ANY_AS_INTEGER;
        } else if (type.matches("N?CHAR(ACTER)?")) {
            return JdbcColumn.Kind.PADDED;
        } else if (type.matches(".*(CHAR|CLOB|TEXT).*")) {
            return JdbcColumn.Kind.TEXT;
        } else if (type.matches(".*(REAL|FLOA|DOUB).*")) {
            return JdbcColumn.Kind.ANY_AS_DOUBLE;
        }
        return switch (type) {
            case "BOOL", "BOOLEAN" -> JdbcColumn.Kind.ANY_AS_BOOLEAN;
            case "DATE" -> JdbcColumn.Kind.ANY_AS_DATE;
            case "DATETIME", "TIMESTAMP" -> JdbcColumn.Kind.ANY_AS_TIME;
            default -> JdbcColumn.Kind.ANY_AS_TEXT;
        };
    }

    @Override
    @Nullable
    String misfits(JdbcColumn column) {
        return switch (column.kind()) {
            case ANY_AS_INTEGER -> "typeof(" + column.sql() + ") not in ('integer', 'null')";
            case ANY_AS_DOUBLE -> "typeof(" + column.sql() + ") not in ('real', 'integer', 'null')";
            default -> null;
        };
    }

    /** Returns SQL that converts a time in any of SQLite's formats to Unix seconds, or to null if SQLite cannot parse it. */
    @Override
    String moment(String value) {
        return "unixepoch(" + value + ", 'auto')";
    }

    @Override
    String typeOf(Field field) {
        return switch (field.type()) {
            case INTEGER -> "integer";
            // A decimal column would round to a double.
            case DECIMAL -> field.precision() > 15 ? "text" : super.typeOf(field);
            default -> super.typeOf(field);
        };
    }

    /** Puts the note that Shortlist made the table in a SQL comment inside the CREATE statement, which SQLite stores with the table. */
    @Override
    void create(Connection connection, TableDestination.Load load) throws SQLException {
        Sql.execute(
                connection,
                "create table " + load.staging() + " (/* " + TableDestination.MARK + " */ " + load.columns() + ")");
    }

    @Override
    Owner ownerOf(Connection connection, TableDestination.Name table) throws SQLException {
        return Owner.by(new Sql(
                        "select instr(sql, ?) > 0 from sqlite_master where name = ? collate nocase",
                        "/* " + TableDestination.MARK + " */",
                        table.name())
                .list(connection, this, row -> row.getBoolean(1) ? TableDestination.MARK : ""));
    }

    /** Replaces the table by renaming the staging table. Without the pragma, a view on the table would stop the rename. */
    @Override
    void swap(Connection connection, TableDestination.Load load, boolean exists) throws SQLException {
        Sql.execute(
                connection,
                "pragma legacy_alter_table = on",
                "drop table if exists " + load.target(),
                "alter table " + load.staging() + " rename to "
                        + quote(connection, load.table().name()));
    }

    @Override
    void stop(Connection connection) throws SQLException {
        connection.unwrap(SQLiteConnection.class).getDatabase().interrupt();
    }
}
