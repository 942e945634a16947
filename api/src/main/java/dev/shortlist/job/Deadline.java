package dev.shortlist.job;

import dev.shortlist.spark.Spark;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Stops the work of the current thread when its time is up: it cancels the thread's Spark jobs, and interrupts the thread. */
public final class Deadline implements AutoCloseable {
    private final Spark spark;
    private final Thread worker = Thread.currentThread();
    private final String jobGroup = UUID.randomUUID().toString();
    private final CompletableFuture<Boolean> endedInTime = new CompletableFuture<>();
    private final CompletableFuture<Void> stopped;

    public Deadline(Spark spark, Duration limit) {
        this.spark = spark;
        spark.joinJobGroup(jobGroup, "Shortlist job");
        stopped = endedInTime
                .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        worker.interrupt();
                        spark.cancelJobs(jobGroup);
                    }
                });
    }

    public boolean hasPassed() {
        return !endedInTime.getNow(true);
    }

    /** Cancels the timer and clears the thread's interrupt flag and Spark job group, so that the thread can be reused. */
    @Override
    public void close() {
        endedInTime.complete(true);
        stopped.join();
        boolean unused = Thread.interrupted();
        spark.leaveJobGroup();
    }
}
