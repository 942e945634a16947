package dev.shortlist.source.jdbc;

import com.google.common.base.Splitter;
import dev.shortlist.storage.Field;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The MariaDB dialect, which handles unsigned integers and TINYINT(1), and replaces a table by an atomic rename. */
class MariaDb extends Dialect {
    @Override
    void configure(Properties properties) {
        // In the text protocol a FLOAT arrives with only six digits.
        properties.setProperty("useServerPrepStmts", "true");
        properties.setProperty("useBulkStmtsForInserts", "true");
        properties.setProperty("yearIsDateType", "false");
        properties.setProperty("allowLocalInfile", "false");
    }

    /** Sets UTC and strict mode, and raises the write timeout: by default the server drops a reader that pauses for a minute, as scoring can. */
    @Override
    void start(Connection connection) throws SQLException {
        Sql.execute(
                connection,
                "set time_zone = '+00:00', net_write_timeout = 3600, sql_mode = concat(@@sql_mode, ',STRICT_ALL_TABLES')");
        super.start(connection);
    }

    @Override
    void startReading(Connection connection) throws SQLException {
        // Under READ UNCOMMITTED, which a server may have as its default, even one statement would see several states.
        Sql.execute(connection, "set session transaction isolation level repeatable read, read only");
    }

    private static Sql about(String table, String select, String rest) {
        List<String> name = Splitter.on('.').splitToList(table.replace("`", ""));
        return new Sql(
                select + " where table_schema = coalesce(nullif(?, ''), database()) and table_name = ?" + rest,
                name.size() > 1 ? name.get(0) : "",
                name.get(name.size() - 1));
    }

    @Override
    JdbcColumn.Kind kind(ResultSetMetaData columns, int index) throws SQLException {
        return switch (columns.getColumnTypeName(index)) {
            case "BIGINT UNSIGNED" -> JdbcColumn.Kind.DIGITS;
            case "TIMESTAMP" -> JdbcColumn.Kind.ZONED_TIME;
            case "BOOLEAN" -> JdbcColumn.Kind.SMALL_FLAG;
            default -> super.kind(columns, index);
        };
    }

    @Override
    boolean comparesText(JdbcColumn column) {
        return column.kind() == JdbcColumn.Kind.TEXT || column.kind() == JdbcColumn.Kind.PADDED;
    }

    @Override
    @Nullable
    String misfits(JdbcColumn column) {
        String cell = column.sql();
        return switch (column.kind()) {
            case SMALL_FLAG -> cell + " not in (0, 1)";
            case DATE, LOCAL_TIME, ZONED_TIME ->
                "month(" + cell + ") = 0 or day(" + cell + ") not between 1 and day(last_day(" + cell + "))";
            default -> null;
        };
    }

    /** Binds an instant as a local time, because the session is in UTC and the driver would convert it to this machine's zone. */
    @Override
    void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        if (value instanceof OffsetDateTime moment) {
            bind(statement, index, moment.toLocalDateTime());
        } else {
            super.bind(statement, index, value);
        }
    }

    @Override
    TimeAccess timeAccess() {
        return TimeAccess.TEXT;
    }

    @Override
    String selection(ResultSetMetaData columns, int index) throws SQLException {
        return columns.getColumnTypeName(index).matches("DATE|DATETIME|TIMESTAMP") ? "cast(%s as char)" : "%s";
    }

    @Override
    List<String> grantedColumns(Connection connection, String table) throws SQLException {
        return about(
                        table,
                        "select column_name from information_schema.columns",
                        " and privileges like '%select%' order by ordinal_position")
                .list(connection, this, row -> row.getString(1));
    }

    @Override
    String typeOf(Field field) {
        return switch (field.type()) {
            case TEXT -> "mediumtext";
            case FLOAT -> "float";
            case TIMESTAMP -> "datetime(6)";
            default -> super.typeOf(field);
        };
    }

    @Override
    void create(Connection connection, TableDestination.Load load) throws SQLException {
        Sql.execute(
                connection,
                "create table " + load.staging() + " (" + load.columns()
                        + ") character set utf8mb4 collate utf8mb4_bin comment '" + TableDestination.MARK + "'");
    }

    @Override
    Owner ownerOf(Connection connection, TableDestination.Name table) throws SQLException {
        return Owner.by(about(table.sql(), "select table_comment from information_schema.tables", "")
                .list(connection, this, row -> row.getString(1)));
    }

    @Override
    void swap(Connection connection, TableDestination.Load load, boolean exists) throws SQLException {
        String old = load.table().sibling(connection);
        Sql.execute(
                connection,
                "rename table " + (exists ? load.target() + " to " + old + ", " : "") + load.staging() + " to "
                        + load.target(),
                "drop table if exists " + old);
    }
}
