package dev.shortlist.catalog;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Runs periodic background tasks on a pool of three threads. If a task throws, the failure is logged and the task runs again after its usual delay. */
public final class Repeater implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final int THREADS = 3;

    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(
            THREADS,
            new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("repeater-%d")
                    .build());

    /**
     * Runs a task after {@code first}, and then again with a {@code pause} between its turns.
     *
     * @param failure the message to log when the task throws
     */
    public void every(Duration first, Duration pause, String failure, Runnable turn) {
        ScheduledFuture<?> unused = timer.scheduleWithFixedDelay(
                () -> {
                    try {
                        turn.run();
                    } catch (RuntimeException | Error e) {
                        LoggerFactory.getLogger(Repeater.class).warn(failure, e);
                    }
                },
                first.toMillis(),
                pause.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    /** Stops scheduling tasks, and waits up to 15 seconds for the running tasks to finish. */
    @Override
    public void close() {
        timer.shutdown();
        boolean unused = Uninterruptibles.awaitTerminationUninterruptibly(timer, PATIENCE);
    }
}
