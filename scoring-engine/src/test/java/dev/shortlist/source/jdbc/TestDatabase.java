package dev.shortlist.source.jdbc;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * A new, empty database. PostgreSQL and MariaDB are real servers on this machine, which -Dshortlist.postgres and
 * -Dshortlist.mariadb name as HOST:PORT; without them the calling test is skipped. Their user is shortlist, and its
 * password is in SHORTLIST_TEST_PASSWORD.
 */
public record TestDatabase(String kind, String url) {
    public static final String PASSWORD = System.getenv("SHORTLIST_TEST_PASSWORD");

    public static TestDatabase create(String kind, Path directory) {
        if (kind.equals("sqlite")) {
            TestDatabase database = new TestDatabase(kind, "jdbc:sqlite:" + directory.resolve("warehouse.db"));
            database.execute("pragma journal_mode = wal");
            return database;
        }
        String server = server(kind);
        assumeTrue(!server.isEmpty(), "needs -Dshortlist." + kind);
        String prefix = (kind.equals("postgres") ? "jdbc:postgresql://" : "jdbc:mariadb://") + server + "/";
        String name = "test_" + UUID.randomUUID().toString().substring(0, 8);
        new TestDatabase(kind, prefix + (kind.equals("postgres") ? "postgres" : "") + "?user=shortlist")
                .execute("create database " + name);
        return new TestDatabase(kind, prefix + name + "?user=shortlist");
    }

    /** A source's definition in YAML, with these further keys. */
    public String source(String keys) {
        return "{location: '" + url + "', " + (kind.equals("sqlite") ? "" : "password_env: SHORTLIST_TEST_PASSWORD, ")
                + keys + "}";
    }

    public String catalogUrl() {
        return url + "&password=" + PASSWORD;
    }

    public Handle open() {
        Properties properties = new Properties();
        properties.setProperty("busy_timeout", "30000");
        if (!kind.equals("sqlite")) {
            properties.setProperty("password", PASSWORD);
        }
        return Jdbi.open(url, properties);
    }

    public void execute(String... statements) {
        try (Handle handle = open()) {
            Sql.execute(handle.getConnection(), statements);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Each row's cells as text, joined by bars. */
    public List<String> query(String sql) {
        try (Handle handle = open()) {
            return handle.select(sql).mapToMap().list().stream()
                    .map(row -> row.values().stream().map(String::valueOf).collect(joining("|")))
                    .toList();
        }
    }

    public void insert(String table, List<? extends List<?>> rows) {
        try (Handle handle = open()) {
            handle.useTransaction(transaction -> {
                var batch = transaction.prepareBatch("insert into " + table + " values ("
                        + String.join(",", Collections.nCopies(rows.get(0).size(), "?")) + ")");
                rows.forEach(row -> batch.add(row.toArray()));
                batch.execute();
            });
        }
    }

    /** The same database as another user, whose password is the same. */
    public TestDatabase as(String user) {
        return new TestDatabase(kind, url.replace("user=shortlist", "user=" + user));
    }

    /** The same database through a PgBouncer in transaction mode, which -Dshortlist.pgbouncer names. */
    public TestDatabase pooled() {
        String pooler = server("pgbouncer");
        assumeTrue(!pooler.isEmpty(), "needs -Dshortlist.pgbouncer");
        return new TestDatabase(kind, url.replace(server("postgres"), pooler));
    }

    /** A new PostgreSQL database with this one's content. Nothing may be connected to this one. */
    public TestDatabase copy() {
        String copy = "test_" + UUID.randomUUID().toString().substring(0, 8);
        named("postgres").execute("create database " + copy + " template " + name());
        return named(copy);
    }

    public void drop() {
        named("postgres").execute("drop database " + name() + " with (force)");
    }

    /** The tests of snapshots and erasure would see each other's transactions, so each JVM takes a server of the list. */
    private static String server(String kind) {
        String[] servers = System.getProperty("shortlist." + kind, "").split(",", -1);
        return servers[Integer.getInteger("shortlist.fork", 0) % servers.length];
    }

    private String name() {
        return url.substring(url.lastIndexOf('/') + 1, url.indexOf('?'));
    }

    private TestDatabase named(String other) {
        return new TestDatabase(kind, url.replace("/" + name() + "?", "/" + other + "?"));
    }
}
