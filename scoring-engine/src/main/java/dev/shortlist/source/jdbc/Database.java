package dev.shortlist.source.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.SecretUrls;
import dev.shortlist.source.Backoff;
import dev.shortlist.source.Origin;
import dev.shortlist.source.Source;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/** Opens connections to one database. It can be serialized to executors, and keeps its secrets out of all messages. */
public final class Database implements Serializable {
    private static final String SQLITE = "jdbc:sqlite:";

    /** Matches the SQLSTATE of a transient error: a lost connection, deadlock, lack of resources, shutdown, lock timeout or killed query. */
    private static final Pattern TRANSIENT_STATE = Pattern.compile("08(?!004).*|40.*|53.*|57P0.|55P03|70100");

    /** Matches the SQLSTATE of an error for the user to fix: bad data, a refused login, an unknown database or schema, bad SQL or a missing privilege. */
    private static final Pattern USERS_STATE = Pattern.compile("(08004|22|28|3D|3F|42|2B).*");

    /** An action on a connection. */
    public interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private final String title;
    private final String url;
    /** The driver properties that came from the environment. */
    private final Map<String, String> secrets;

    private Database(String title, String url, Map<String, String> secrets) {
        this.title = title;
        this.url = url;
        this.secrets = secrets;
    }

    /** Takes the password and the other secrets from this process's environment. */
    public static Database of(Source source) {
        Origin.Jdbc origin = originOf(source);
        Map<String, String> secrets = new HashMap<>(requireNonNullElse(origin.propertiesEnv(), Map.of()));
        Optional.ofNullable(origin.passwordEnv()).ifPresent(variable -> secrets.put("password", variable));
        secrets.replaceAll((property, variable) -> Optional.ofNullable(System.getenv(variable))
                .orElseThrow(() -> ShortlistException.invalid(Message.of("The environment variable ")
                        .thenServerDetail(variable)
                        .then(", which holds the " + property + " of " + source.title()
                                + ", is not set where Shortlist runs. Set it."))));
        return new Database(source.title(), origin.url(), secrets);
    }

    static Origin.Jdbc originOf(Source source) {
        if (source.definition().origin() instanceof Origin.Jdbc origin) {
            return origin;
        }
        throw ShortlistException.invalid(
                "There is no database behind " + source.title() + ". Name a source whose location is a JDBC URL.");
    }

    Dialect dialect() {
        return url.startsWith("jdbc:postgresql:")
                ? new Postgres()
                : url.startsWith("jdbc:mariadb:")
                        ? new MariaDb()
                        : url.startsWith(SQLITE)
                                ? new Sqlite()
                                : url.startsWith("jdbc:mysql:") ? new MySql() : new OtherDatabase(url);
    }

    /** Opens a connection with auto-commit off and, where the dialect can set it, the session in UTC. */
    Connection connect() throws SQLException {
        Properties properties = new Properties();
        dialect().configure(properties);
        properties.putAll(secrets);
        Connection connection = requireNonNull(driver().connect(url, properties));
        try {
            Interrupts.watch(Thread.currentThread(), connection, dialect());
            dialect().start(connection);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** Runs work on a new connection, and retries after a transient error. Whatever the work does not commit is rolled back. */
    <T> T use(Work<T> work) {
        return Backoff.retry(Backoff::isTransient, attempt -> {
            try (Connection connection = connect()) {
                try {
                    return work.run(connection);
                } finally {
                    undo(connection);
                }
            } catch (SQLException e) {
                throw explain(e);
            }
        });
    }

    /** Rolls back before a close, because with an open transaction some drivers commit on close and others refuse to close. */
    static void undo(Connection connection) {
        try {
            connection.rollback();
        } catch (SQLException e) {
            LoggerFactory.getLogger(Database.class).debug("The connection is gone, and its transaction with it");
        }
    }

    /** Converts a driver's exception to a user-facing error with secrets masked. The original is not kept as the cause, since it may contain them. */
    ShortlistException explain(SQLException failure) {
        String message =
                String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
        String safe = SecretUrls.hideIn(message, url);
        for (String secret : secrets.values()) {
            safe = secret.isEmpty() ? safe : safe.replace(secret, "****");
        }
        String state = String.valueOf(failure.getSQLState());
        boolean mayPass = failure instanceof SQLTransientException
                || failure instanceof SQLRecoverableException
                || TRANSIENT_STATE.matcher(state).matches()
                || message.contains("SQLITE_BUSY");
        boolean users = USERS_STATE.matcher(state).matches() || message.matches(".*SQLITE_(ERROR|CANTOPEN|NOTADB).*");
        return ShortlistException.of(
                users ? ShortlistException.Code.INVALID : ShortlistException.Code.FAILED,
                List.of(Message.of("The database of " + title + " says: ")
                        .thenServerDetail(safe.replaceFirst("\\.?$", "."))
                        .then(users ? " Check the source's definition." : "")),
                mayPass && !users ? new SQLTransientException(safe, failure.getSQLState()) : null);
    }

    /** Finds the driver with ServiceLoader, because DriverManager would miss a driver that came with spark-submit's --jars. */
    private Driver driver() throws SQLException {
        for (Driver driver : ServiceLoader.load(
                Driver.class,
                requireNonNullElse(Thread.currentThread().getContextClassLoader(), Database.class.getClassLoader()))) {
            if (driver.acceptsURL(url)) {
                return driver;
            }
        }
        throw ShortlistException.invalid(
                "No JDBC driver takes the URL of " + title
                        + ". Check its spelling. PostgreSQL, MariaDB and SQLite are built in; add another driver's jar with SHORTLIST_CLASSPATH, or with spark-submit --jars.");
    }

    @Override
    public String toString() {
        return SecretUrls.shown(url);
    }
}
