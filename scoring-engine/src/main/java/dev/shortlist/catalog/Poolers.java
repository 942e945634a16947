package dev.shortlist.catalog;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.PGConnection;

/**
 * Detects connection poolers such as PgBouncer, which may hand a PostgreSQL session, with its state, to another client
 * after each transaction.
 */
public final class Poolers {
    private Poolers() {}

    /** Returns true if the backend's process id differs from the id announced at connection time, which a pooler makes up. */
    public static boolean isBehindPooler(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet process = statement.executeQuery("select pg_backend_pid()")) {
            return process.next()
                    && process.getInt(1)
                            != connection.unwrap(PGConnection.class).getBackendPID();
        }
    }
}
