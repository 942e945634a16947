package dev.shortlist.catalog;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Throwables;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Json;
import dev.shortlist.storage.LocalDisk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The database of a workspace. Write transactions are serialized, across processes too, so a transaction that checks
 * and then changes needs no further locking. A nested call on the same thread joins the outer transaction.
 */
public final class Catalog implements AutoCloseable {
    /** The number of the last migration. All but {@link ExportsMigration} and {@link AuditMigration} are files in resources/catalog. */
    static final int SCHEMA_VERSION = 14;

    static final String SQLITE = "jdbc:sqlite:";
    private static final String SCHEMA = "shortlist";
    private static final long WRITE_LOCK = 0x73686f72746c6973L;
    private static final long FILE_LOCK = WRITE_LOCK + 1;

    /** The time zone in the workspace's settings. The other settings belong to the campaign module and are ignored here. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    private record ZoneSetting(
            @JsonProperty("zone") @Nullable ZoneId zone) {}

    private final HikariDataSource pool;
    private final Jdbi jdbi;
    private final boolean sqlite;
    private final Clock clock;

    private Catalog(String url, Clock clock) {
        this.clock = clock;
        sqlite = url.startsWith(SQLITE);
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(url);
        config.setDriverClassName(sqlite ? "org.sqlite.JDBC" : "org.postgresql.Driver");
        config.setMinimumIdle(0);
        config.setMaximumPoolSize(8);
        if (sqlite) {
            config.addDataSourceProperty("transaction_mode", "IMMEDIATE");
            config.addDataSourceProperty("busy_timeout", "60000");
            config.addDataSourceProperty("foreign_keys", "true");
        } else {
            usePostgres(config);
        }
        pool = new HikariDataSource(config);
        jdbi = ColumnMappers.addTo(Jdbi.create(pool));
    }

    /** A schema of its own lets the catalog share a database with other tables. */
    private static void usePostgres(HikariConfig config) {
        config.setPassword(System.getenv("SHORTLIST_CATALOG_PASSWORD"));
        // Named statements would clash behind a pooler, and the catalog's queries are too few to gain by them.
        config.addDataSourceProperty("prepareThreshold", "0");
        if (config.getJdbcUrl().contains("currentSchema=")) {
            return;
        }
        Properties login = new Properties();
        login.putAll(config.getDataSourceProperties());
        Optional.ofNullable(config.getPassword()).ifPresent(password -> login.put("password", password));
        try (Handle handle = Jdbi.open(() -> new org.postgresql.Driver().connect(config.getJdbcUrl(), login))) {
            if (!Poolers.isBehindPooler(handle.getConnection())) {
                config.setSchema(SCHEMA);
            } else if (!startsInOwnSchema(handle)) {
                throw ShortlistException.invalid(
                        "The catalog is behind a connection pooler, which would leak the catalog's search_path to other clients. Connect directly; or give the catalog its own database user, and run: create schema if not exists "
                                + SCHEMA + " authorization USER; alter role USER set search_path = " + SCHEMA
                                + ". Then have the pooler reconnect.");
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns true if the catalog's schema is first on the search path. Otherwise, even with "$user", Flyway would set the session's path. */
    private static boolean startsInOwnSchema(Handle handle) {
        String query = "select current_schema() = ? and split_part(current_setting('search_path'), ',', 1) = ?";
        return handle.select(query, SCHEMA, SCHEMA)
                .mapTo(Boolean.class)
                .findOne()
                .orElse(false);
    }

    static Catalog open(String url, Clock clock) {
        if (!url.startsWith(SQLITE) && !url.startsWith("jdbc:postgresql:")) {
            throw ShortlistException.invalid(
                    "The catalog must be a JDBC URL that starts with jdbc:postgresql: or jdbc:sqlite:.");
        }
        Catalog catalog;
        try {
            catalog = new Catalog(url, clock);
        } catch (ShortlistException e) {
            throw e;
        } catch (RuntimeException e) {
            // The exception is not kept as the cause, because its message may quote the URL with the password.
            throw ShortlistException.failed("The catalog cannot be opened: "
                    + SecretUrls.hideIn(
                            String.valueOf(Throwables.getRootCause(e).getMessage()), url)
                    + ". Check --catalog and --workspace.");
        }
        try {
            catalog.migrate();
            return catalog;
        } catch (RuntimeException e) {
            catalog.close();
            throw e;
        }
    }

    public <T> T read(Function<Handle, T> query) {
        return jdbi.withHandle(query::apply);
    }

    public <T> T write(Function<Handle, T> transaction) {
        return jdbi.inTransaction(handle -> {
            if (!sqlite) {
                lock(handle, WRITE_LOCK);
            }
            return transaction.apply(handle);
        });
    }

    /** Runs a write transaction, and then rolls it back. */
    public <T> T rehearse(Function<Handle, T> transaction) {
        return write(handle -> {
            T result = transaction.apply(handle);
            handle.rollback();
            return result;
        });
    }

    /**
     * Returns the rows of a query. A record is filled from the columns that are named like its components, as
     * {@link ColumnMappers} reads them. Any other type is read from the first column.
     */
    public <T> List<T> list(Class<T> type, String query, @Nullable Object... arguments) {
        return read(handle -> {
            Query rows = handle.select(query, arguments);
            return (type.isRecord() ? rows.map(ConstructorMapper.of(type)) : rows.mapTo(type)).list();
        });
    }

    public <T> Optional<T> first(Class<T> type, String query, @Nullable Object... arguments) {
        return list(type, query, arguments).stream().findFirst();
    }

    public <T> T one(Class<T> type, String query, @Nullable Object... arguments) {
        return first(type, query, arguments).orElseThrow();
    }

    public boolean exists(String query, @Nullable Object... arguments) {
        return one(Boolean.class, "select exists (" + query + ")", arguments);
    }

    /** Executes one statement in a write transaction, and returns how many rows it changed. */
    public int execute(String statement, @Nullable Object... arguments) {
        return write(handle -> handle.execute(statement, arguments));
    }

    /** Runs a statement whose loss does no harm, such as noting a token's last use. A failure, as on a full disk, is only logged. */
    public void executeIfPossible(String statement, @Nullable Object... arguments) {
        try {
            execute(statement, arguments);
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(Catalog.class).warn("The catalog could not be written", e);
        }
    }

    /** Executes a statement that ends in {@code returning id} in a write transaction, and returns that id. */
    public long insert(String statement, @Nullable Object... arguments) {
        return write(handle -> one(Long.class, statement, arguments));
    }

    /** Under a stricter isolation level, a transaction would not see what was committed while it waited for the lock. */
    private static void lock(Handle handle, long lock) {
        handle.execute("set transaction isolation level read committed");
        handle.execute("select pg_advisory_xact_lock(?)", lock);
    }

    public void change(Consumer<Handle> transaction) {
        write(handle -> {
            transaction.accept(handle);
            return true;
        });
    }

    /**
     * Runs an action under the workspace's cross-process file lock. Storage can be slow, so this lock is separate from
     * the write lock: it blocks no catalog write and no lease renewal.
     */
    public void withFileLock(Runnable action) {
        if (sqlite) {
            besideSqlite(action);
            return;
        }
        jdbi.useTransaction(handle -> {
            lock(handle, FILE_LOCK);
            action.run();
        });
    }

    /** Runs an action while holding the {@code .lock} file next to the SQLite database. */
    private void besideSqlite(Runnable action) {
        Path lock = Path.of(pool.getJdbcUrl().substring(SQLITE.length()) + ".lock");
        // A process cannot wait for its own lock on a file.
        synchronized (Catalog.class) {
            try (FileChannel channel = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                    FileLock unused = channel.lock()) {
                LocalDisk.restrict(lock);
                action.run();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Runs an action on files once the transaction under way has been committed; at once if there is none. */
    public void afterCommit(Runnable action) {
        jdbi.useHandle(handle -> {
            if (handle.isInTransaction()) {
                handle.afterCommit(action);
            } else {
                action.run();
            }
        });
    }

    /**
     * Rewrites the database, so that no deleted data remains in a free page or a log. Returns false if a concurrent
     * reader prevented the rewrite from completing.
     */
    public boolean compact() {
        return read(handle -> {
            if (!sqlite) {
                return PostgresCompaction.run(handle);
            }
            handle.execute("vacuum");
            return one(Integer.class, "pragma wal_checkpoint(truncate)") == 0;
        });
    }

    public boolean isReachable() {
        return version() == SCHEMA_VERSION;
    }

    /** Returns the current time, by the clock that dates runs, releases and schedules. */
    public Instant now() {
        return clock.instant();
    }

    public LocalDate today() {
        return dayOf(now());
    }

    /** The day of an instant in the workspace's zone. */
    public LocalDate dayOf(Instant moment) {
        return LocalDate.ofInstant(moment, zone().orElse(ZoneOffset.UTC));
    }

    /** The {@code zone} of the workspace's settings. */
    public Optional<ZoneId> zone() {
        return first(String.class, "select document from definitions where kind = 'settings'")
                .map(settings -> Json.read(settings, ZoneSetting.class).zone());
    }

    /** The database's clock, so that machines whose clocks differ agree on when a lease lapses. */
    public Instant leaseTime() {
        return sqlite
                ? Instant.now()
                : one(Instant.class, "select cast(extract(epoch from clock_timestamp()) * 1000 as bigint)");
    }

    private void migrate() {
        if (version() == SCHEMA_VERSION) {
            return;
        }
        if (!sqlite) {
            synchronized (Catalog.class) {
                flyway("bigint generated by default as identity primary key");
            }
            return;
        }
        // Flyway has no lock of its own on SQLite.
        besideSqlite(() -> {
            one(String.class, "pragma journal_mode = wal");
            flyway("integer primary key autoincrement");
        });
    }

    private void flyway(String serial) {
        Flyway.configure(Catalog.class.getClassLoader())
                .dataSource(pool)
                .schemas(Stream.ofNullable(pool.getSchema()).toArray(String[]::new))
                .locations("classpath:catalog")
                .javaMigrations(new ExportsMigration(), new AuditMigration())
                .placeholders(Map.of("serial", serial))
                .load()
                .migrate();
    }

    /** Returns the schema version from Flyway's history table. The table is queried directly, since starting Flyway takes longer than most commands. */
    private int version() {
        String query = "select coalesce(max(cast(version as integer)), 0) from flyway_schema_history where success";
        int version;
        try {
            version = one(Integer.class, query);
        } catch (JdbiException e) {
            return 0;
        }
        if (version > SCHEMA_VERSION) {
            throw ShortlistException.invalid(
                    "This workspace was written by a newer Shortlist. Upgrade Shortlist to open it.");
        }
        return version;
    }

    @Override
    public void close() {
        pool.close();
    }
}
