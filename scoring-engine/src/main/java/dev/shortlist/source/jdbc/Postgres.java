package dev.shortlist.source.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Poolers;
import dev.shortlist.source.Piece;
import dev.shortlist.storage.Field;
import io.delta.kernel.Snapshot;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.postgresql.PGConnection;
import org.postgresql.PGStatement;
import org.postgresql.copy.PGCopyOutputStream;

/**
 * PostgreSQL: one snapshot for all parallel reads, partitions, sampling by page, and COPY. Nothing outlasts a
 * transaction, so it works behind a pooler.
 */
final class Postgres extends Dialect {
    private static final int SAMPLE_PAGES = 1000;

    /** Finds question marks. String literals, quoted names and comments are matched only so that they are left unchanged. */
    private static final Pattern QUESTION_MARKS = Pattern.compile(
            "(?s)\\b[Ee]'(?:[^'\\\\]++|\\\\.|'')*+'|'[^']*+'|\"[^\"]*+\"|--[^\\n]*+|/\\*.*?\\*/|(?<![\\w$])(\\$\\w*+\\$).*?\\1|\\?\\??");

    @Override
    void configure(Properties properties) {
        properties.setProperty("ApplicationName", "shortlist");
        properties.setProperty("tcpKeepAlive", "true");
        // Without this, the driver waits for a silent server for ever, and cannot be interrupted.
        properties.setProperty("loginTimeout", "30");
        properties.setProperty("prepareThreshold", "0");
    }

    @Override
    void start(Connection connection) throws SQLException {
        super.start(connection);
        Sql.execute(connection, "set local time zone 'UTC'; set local idle_in_transaction_session_timeout = 0");
    }

    @Override
    void startReading(Connection connection) throws SQLException {
        Sql.execute(connection, "set transaction read only");
    }

    /** Requests binary transfer of numbers, unless behind a connection pooler: it needs a named statement, which stays in the session. */
    @Override
    void stream(PreparedStatement statement, int rows) throws SQLException {
        if (!Poolers.isBehindPooler(statement.getConnection())) {
            statement.unwrap(PGStatement.class).setPrepareThreshold(-1);
        }
        super.stream(statement, rows);
    }

    @Override
    List<String> grantedColumns(Connection connection, String table) throws SQLException {
        return new Sql(
                        "select attname from pg_attribute where attrelid = to_regclass(?) and attnum > 0 and not attisdropped and has_column_privilege(attrelid, attnum, 'select') order by attnum",
                        table)
                .list(connection, this, row -> row.getString(1));
    }

    /** Casts money to numeric, because the driver would parse the server's formatted text and fail on a thousands separator. */
    @Override
    String selection(ResultSetMetaData columns, int index) throws SQLException {
        return columns.getColumnTypeName(index).equals("money") ? "%s::numeric" : "%s";
    }

    @Override
    boolean sharesSnapshots() {
        return true;
    }

    /**
     * TRUNCATE empties a table for older snapshots too, so the tables are locked against it first. In READ COMMITTED the
     * snapshot is then taken afresh, after any wait for those locks.
     */
    @Override
    Snapshot exportSnapshot(Connection connection, List<String> tables) throws SQLException {
        Sql.execute(connection, "set transaction isolation level read committed");
        for (String table : tables) {
            // EXPLAIN locks every table that a view or query reads. A partitioned table is locked directly, since
            // EXPLAIN would also lock every index of every partition.
            Sql.execute(
                    connection,
                    mayLockPartitioned(connection, table)
                            ? "lock table " + table + " in access share mode"
                            : "explain select 1 from " + table);
        }
        return new Sql("select pg_export_snapshot(), txid_current_snapshot()::text")
                .one(connection, this, row -> new Snapshot(row.getString(1), row.getString(2)));
    }

    private boolean mayLockPartitioned(Connection connection, String table) throws SQLException {
        return !table.startsWith("(")
                && !new Sql(
                                "select 1 from pg_class where oid = to_regclass(?) and relkind = 'p' and has_table_privilege(oid, 'select')",
                                table)
                        .list(connection, this, row -> true)
                        .isEmpty();
    }

    /**
     * A reader queues behind a TRUNCATE that waits for the snapshot's holder, which waits for the reader. PostgreSQL sees
     * no deadlock in that, so the reader gives up, and the run starts again once the TRUNCATE has had its turn.
     */
    @Override
    void importSnapshot(Connection connection, Snapshot snapshot, Sql query) throws SQLException {
        try {
            Sql.execute(
                    connection,
                    "set transaction isolation level repeatable read",
                    "set transaction snapshot '"
                            + connection.unwrap(PGConnection.class).escapeLiteral(snapshot.id()) + "'",
                    "set local lock_timeout = '3s'");
            query.between("explain ", "").list(connection, this, row -> true);
            Sql.execute(connection, "set local lock_timeout to default");
        } catch (SQLException e) {
            if (String.valueOf(e.getSQLState()).matches("22023|42704|55000|55P03")) {
                throw ShortlistException.failed(
                        Message.of(
                                e.getSQLState().equals("55P03")
                                        ? "The table is being reloaded. Try again when that is done."
                                        : "The connection that held the database's snapshot was lost."),
                        new Piece.StaleSnapshot());
            }
            throw e;
        }
    }

    /** Returns no partitions if the user may not select from one of them, or if reading one directly would bypass row-level security. */
    @Override
    List<Part> partitions(Connection connection, String table, Sql where) throws SQLException {
        List<Part> parts = new Sql("""
                select tree.relid::regclass::text, has_table_privilege(tree.relid, 'select') and not parent.relrowsecurity and not leaf.relrowsecurity
                from pg_class parent, pg_partition_tree(parent.oid) tree, pg_class leaf
                where parent.oid = to_regclass(?) and parent.relkind = 'p' and tree.isleaf and leaf.oid = tree.relid order by 1""", table)
                .list(connection, this, row -> new Part(row.getString(1), row.getBoolean(2) ? row.getString(1) : ""));
        if (parts.isEmpty() || parts.stream().anyMatch(part -> part.from().isEmpty())) {
            return List.of();
        }
        if (where.equals(Sql.TRUE)) {
            return parts;
        }
        Set<String> planned = plannedTables(connection, where.between("select 1 from " + table + " where ", ""));
        return parts.stream().filter(part -> planned.contains(part.label())).toList();
    }

    /** Returns the partitions that a query would read, from its EXPLAIN plan. PostgreSQL prunes partitions only in a query of the parent table. */
    private Set<String> plannedTables(Connection connection, Sql query) throws SQLException {
        String plan =
                query.between("explain (verbose, format json) ", "").one(connection, this, row -> row.getString(1));
        return Set.copyOf(new Sql(
                        "select distinct format('%I.%I', node ->> 'Schema', node ->> 'Relation Name')::regclass::text from jsonb_path_query(?::jsonb, 'strict $.**') node where node ->> 'Relation Name' is not null",
                        plan)
                .list(connection, this, row -> row.getString(1)));
    }

    @Override
    Sample sample(Connection connection, String table) throws SQLException {
        long pages = new Sql(
                        "select pg_relation_size(oid) / current_setting('block_size')::int from pg_class where oid = to_regclass(?) and relkind in ('r', 'm')",
                        table)
                .list(connection, this, row -> row.getLong(1)).stream()
                        .findFirst()
                        .orElse(0L);
        // Keys may cluster by page, so a large table needs more pages, to have enough for each of its key ranges.
        double share = Math.max(SAMPLE_PAGES, pages / 200.0) / Math.max(1, pages);
        return share >= 1
                ? new Sample(table, 1)
                : new Sample(table + " tablesample system (" + 100 * share + ") repeatable (1)", share);
    }

    @Override
    void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        if (value instanceof Sql.Spelled spelled) {
            statement.setObject(index, spelled.text(), Types.OTHER);
        } else {
            super.bind(statement, index, value);
        }
    }

    @Override
    JdbcColumn.Kind kind(ResultSetMetaData columns, int index) throws SQLException {
        JdbcColumn.Kind usual = super.kind(columns, index);
        return switch (columns.getColumnTypeName(index)) {
            case "timestamptz" -> JdbcColumn.Kind.ZONED_TIME;
            case "text", "varchar", "bpchar", "bool" -> usual;
            case "money" -> JdbcColumn.Kind.MONEY;
            // The driver reports an enum as varchar, but comparing an enum with an unlisted value fails.
            default ->
                usual == JdbcColumn.Kind.TEXT || usual == JdbcColumn.Kind.PADDED || usual == JdbcColumn.Kind.BOOLEAN
                        ? JdbcColumn.Kind.OTHER
                        : usual;
        };
    }

    /** Returns true, because the driver always uses UTF-8 as the client encoding, whatever the database's encoding is. */
    @Override
    boolean givesUtf8() {
        return true;
    }

    @Override
    boolean comparesText(JdbcColumn column) {
        return column.kind() == JdbcColumn.Kind.TEXT || column.kind() == JdbcColumn.Kind.PADDED;
    }

    @Override
    String typeOf(Field field) {
        return field.type() == Field.Type.TIMESTAMP ? "timestamptz" : super.typeOf(field);
    }

    @Override
    Owner ownerOf(Connection connection, TableDestination.Name table) throws SQLException {
        return Owner.by(new Sql(
                        "select coalesce(obj_description(oid, 'pg_class'), '') from pg_class where oid = to_regclass(?)",
                        table.sql())
                .list(connection, this, row -> row.getString(1)));
    }

    /** Loads the rows with COPY FREEZE, so that even a reader whose transaction began before the load sees them. */
    @Override
    void fill(Connection connection, TableDestination.Load load) throws SQLException {
        try (Writer out = new BufferedWriter(
                new OutputStreamWriter(
                        new PGCopyOutputStream(
                                connection.unwrap(PGConnection.class),
                                "copy " + load.staging() + " from stdin (format csv, freeze)"),
                        UTF_8),
                1 << 16)) {
            load.forEach(row -> {
                for (int i = 0; i < row.length; i++) {
                    out.write(
                            row[i] instanceof String text
                                    ? '"' + text.replace("\"", "\"\"") + '"'
                                    : Objects.toString(row[i], ""));
                    out.write(i == row.length - 1 ? '\n' : ',');
                }
            });
        } catch (IOException e) {
            throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getMessage(), "08006", e);
        }
    }

    /** Refills the existing table if its columns match, which keeps its grants, indexes and views. Otherwise the staging table replaces it. */
    @Override
    void swap(Connection connection, TableDestination.Load load, boolean exists) throws SQLException {
        if (exists && shape(connection, load.target()).equals(shape(connection, load.staging()))) {
            Sql.execute(
                    connection,
                    "lock table " + load.target() + " in exclusive mode",
                    "delete from " + load.target(),
                    "insert into " + load.target() + " select * from " + load.staging(),
                    "drop table " + load.staging());
        } else {
            Sql.execute(
                    connection,
                    "drop table if exists " + load.target(),
                    "alter table " + load.staging() + " rename to "
                            + quote(connection, load.table().name()));
        }
        Sql.execute(connection, "comment on table " + load.target() + " is '" + TableDestination.MARK + "'");
    }

    private List<String> shape(Connection connection, String table) throws SQLException {
        return new Sql(
                        "select attname || ' ' || format_type(atttypid, atttypmod) from pg_attribute where attrelid = to_regclass(?) and attnum > 0 and not attisdropped order by attnum",
                        table)
                .list(connection, this, row -> row.getString(1));
    }

    /** Doubles the question mark in operators such as {@code ?|}, which the driver would take for a parameter. One already doubled is left alone. */
    @Override
    String forDriver(String query) {
        return QUESTION_MARKS.matcher(query).replaceAll(token -> token.group().startsWith("?") ? "??" : "$0");
    }

    /** Cancels the query first, because the server would not notice a closed connection until it has a row to send. */
    @Override
    void stop(Connection connection) throws SQLException {
        connection.unwrap(PGConnection.class).cancelQuery();
        super.stop(connection);
    }
}
