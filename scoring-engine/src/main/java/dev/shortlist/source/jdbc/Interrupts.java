package dev.shortlist.source.jdbc;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** A thread that waits for a database does not notice an interrupt. This ends the wait, by stopping the thread's connection. */
final class Interrupts {
    private static final Executor SHORTLY = CompletableFuture.delayedExecutor(
            250,
            TimeUnit.MILLISECONDS,
            Executors.newCachedThreadPool(new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("interrupts-%d")
                    .build()));

    private Interrupts() {}

    /** Watches the thread until the connection is closed. */
    static void watch(Thread user, Connection connection, Dialect dialect) {
        SHORTLY.execute(() -> {
            try {
                if (connection.isClosed()) {
                    return;
                } else if (user.isInterrupted()) {
                    dialect.stop(connection);
                }
                watch(user, connection, dialect);
            } catch (SQLException e) {
                LoggerFactory.getLogger(Interrupts.class).debug("The connection is gone, or its driver cannot stop it");
            }
        });
    }
}
