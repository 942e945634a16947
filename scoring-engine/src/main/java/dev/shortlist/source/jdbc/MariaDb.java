package dev.shortlist.source.jdbc;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.shortlist.storage.Field;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** MariaDB: partitions, its unsigned and one-digit integers, and an atomic rename. */
final class MariaDb extends Dialect {
    @Override
    void configure(Properties properties) {
        // In the text protocol a FLOAT arrives with only six digits.
        properties.setProperty("useServerPrepStmts", "true");
        properties.setProperty("useBulkStmtsForInserts", "true");
        properties.setProperty("yearIsDateType", "false");
        properties.setProperty("allowLocalInfile", "false");
    }

    /** The server hangs up on a reader that keeps it waiting for a minute, and scoring can. */
    @Override
    void start(Connection connection) throws SQLException {
        Sql.execute(
                connection,
                "set time_zone = '+00:00', net_write_timeout = 3600, sql_mode = concat(@@sql_mode, ',STRICT_ALL_TABLES')");
    }

    @Override
    void startReading(Connection connection) throws SQLException {
        Sql.execute(connection, "set session transaction read only");
    }

    /** Only a table has a time of its last write. That is in whole seconds, so one of this very second is waited out. */
    @Override
    Optional<String> writeStamp(Connection connection, @Nullable String table) throws SQLException {
        return table == null
                ? Optional.empty()
                : about(
                                table,
                                "select concat_ws(' ', create_time, update_time), sleep(update_time >= now() is true) from information_schema.tables",
                                " and table_type = 'BASE TABLE' and engine in ('InnoDB', 'Aria', 'MyISAM')")
                        .list(connection, this, row -> row.getString(1))
                        .stream()
                        .findFirst();
    }

    private static Sql about(String table, String select, String rest) {
        List<String> name = Splitter.on('.').splitToList(table.replace("`", ""));
        return new Sql(
                select + " where table_schema = coalesce(nullif(?, ''), database()) and table_name = ?" + rest,
                name.size() > 1 ? name.get(0) : "",
                name.get(name.size() - 1));
    }

    @Override
    List<Part> partitions(Connection connection, String table) throws SQLException {
        return about(
                        table,
                        "select partition_name from information_schema.partitions",
                        " and partition_name is not null group by partition_name order by min(partition_ordinal_position)")
                .list(
                        connection,
                        this,
                        row -> new Part(
                                row.getString(1), table + " partition (" + quote(connection, row.getString(1)) + ")"));
    }

    @Override
    JdbcColumn.Kind kind(ResultSetMetaData columns, int index) throws SQLException {
        return switch (columns.getColumnTypeName(index)) {
            case "BIGINT UNSIGNED" -> JdbcColumn.Kind.DIGITS;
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
        return column.kind() == JdbcColumn.Kind.SMALL_FLAG ? column.sql() + " not in (0, 1)" : null;
    }

    @Override
    String typeOf(Field field) {
        return switch (field.type()) {
            case TEXT -> "mediumtext";
            case INTEGER -> "bigint";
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
    boolean isMarked(Connection connection, TableDestination.Name table) throws SQLException {
        return new Sql(
                        "select table_comment from information_schema.tables where table_schema = coalesce(nullif(?, ''), database()) and table_name = ?",
                        requireNonNullElse(table.schema(), ""),
                        table.name())
                .list(connection, this, row -> row.getString(1))
                .contains(TableDestination.MARK);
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
