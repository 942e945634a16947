package dev.shortlist.catalog;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.PGConnection;

/**
 * A pooler such as PgBouncer may hand a PostgreSQL session to another client after each transaction, with all that was
 * left in it.
 */
public final class Poolers {
    private Poolers() {}

    /** A pooler makes up the process number that a client is told when it connects. */
    public static boolean isBehindPooler(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet process = statement.executeQuery("select pg_backend_pid()")) {
            return process.next()
                    && process.getInt(1)
                            != connection.unwrap(PGConnection.class).getBackendPID();
        }
    }
}
