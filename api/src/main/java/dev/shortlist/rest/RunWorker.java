package dev.shortlist.rest;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.shortlist.run.Runner;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.slf4j.LoggerFactory;

/** Works through the catalog's queue, one run at a time. It also finds runs that another process queued or left. */
final class RunWorker implements AutoCloseable {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final Runner runner;
    private final Semaphore nudges = new Semaphore(0);
    private final Thread thread = new Thread(this::work, "run-worker");
    private volatile boolean closed;

    RunWorker(Runner runner) {
        this.runner = runner;
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    void nudge() {
        nudges.release();
    }

    private void work() {
        while (!closed) {
            try {
                if (runner.runNext().isPresent()) {
                    continue;
                }
            } catch (RuntimeException e) {
                LoggerFactory.getLogger(RunWorker.class).error("The queue cannot be worked", e);
            }
            boolean unused = Uninterruptibles.tryAcquireUninterruptibly(nudges, POLL);
        }
    }

    /** The run in progress ends as interrupted; those that wait stay queued. */
    @Override
    public void close() {
        closed = true;
        nudge();
        runner.interruptAll();
        Uninterruptibles.joinUninterruptibly(thread, PATIENCE);
    }
}
