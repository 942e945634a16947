package dev.shortlist.job;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/**
 * Does some things again and again while a server runs, each on a thread of its own. A failure is logged, and the next
 * turn comes all the same.
 */
public final class Repeater implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final int THREADS = 3;

    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(
            THREADS,
            new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("repeater-%d")
                    .build());

    /** @param failure what the log says if a turn fails */
    public void every(Duration pause, String failure, Runnable turn) {
        ScheduledFuture<?> unused = timer.scheduleWithFixedDelay(
                () -> {
                    try {
                        turn.run();
                    } catch (RuntimeException | Error e) {
                        LoggerFactory.getLogger(Repeater.class).warn(failure, e);
                    }
                },
                0,
                pause.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    /** Lets the turns under way end. */
    @Override
    public void close() {
        timer.shutdown();
        boolean unused = Uninterruptibles.awaitTerminationUninterruptibly(timer, PATIENCE);
    }
}
