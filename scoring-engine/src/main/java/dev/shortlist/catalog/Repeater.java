package dev.shortlist.catalog;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/**
 * Runs periodic background tasks, with a thread for each. If a task throws, the failure is logged and the task runs
 * again after its usual pause.
 */
public final class Repeater implements AutoCloseable {
    private final ScheduledThreadPoolExecutor timer;

    /** @param name the name of its threads */
    public Repeater(String name) {
        timer = new ScheduledThreadPoolExecutor(
                0,
                new ThreadFactoryBuilder()
                        .setDaemon(true)
                        .setNameFormat(name + "-%d")
                        .build());
    }

    /**
     * Runs a task after {@code first}, and then again with a {@code pause} between its turns.
     *
     * @param failure the message to log when the task throws
     */
    public void every(Duration first, Duration pause, String failure, Runnable turn) {
        timer.setCorePoolSize(timer.getCorePoolSize() + 1);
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

    /** Stops scheduling tasks, and waits up to 30 seconds for the running tasks to finish. */
    @Override
    public void close() {
        timer.shutdown();
        boolean unused = Uninterruptibles.awaitTerminationUninterruptibly(timer, Lease.TERM);
    }
}
