package dev.shortlist.job;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.shortlist.catalog.Lease;
import dev.shortlist.catalog.Repeater;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;

/** The threads of one server that work through the {@link JobQueue}. */
public final class JobWorkers implements AutoCloseable {
    private static final Duration RENEWAL = Duration.ofSeconds(5);
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final JobQueue queue;
    private final Function<Job, Job.Outcome> perform;
    private final Set<Lease> held = ConcurrentHashMap.newKeySet();
    private final Set<Lane> open = Sets.newConcurrentHashSet(List.of(Lane.values()));
    private final ThreadFactory threads =
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("job-%d").build();
    private final ExecutorService workers = Executors.newCachedThreadPool(threads);
    private final Repeater timer = new Repeater("job-leases");

    /** @param perform does a job's work; if it throws, the job's lease expires, as if its server had died */
    public JobWorkers(JobQueue queue, Function<Job, Job.Outcome> perform) {
        this.queue = queue;
        this.perform = perform;
    }

    public void start() {
        for (Lane lane : Lane.values()) {
            IntStream.range(0, lane.workers).forEach(worker -> workers.execute(() -> work(lane)));
        }

        timer.every(Duration.ZERO, RENEWAL, "The leases of jobs were not renewed", () -> {
            held.forEach(Lease::renew);
            queue.sweep();
        });
    }

    /** Stops taking jobs from a lane (the queue for one kind of work). The lane's waiting jobs stay in the queue. */
    public void close(Lane lane) {
        open.remove(lane);
        queue.signal();
    }

    /** Stops taking jobs, and waits up to 20 seconds for the running jobs to finish. */
    @Override
    public void close() {
        List.of(Lane.values()).forEach(this::close);
        workers.shutdown();
        boolean unused = Uninterruptibles.awaitTerminationUninterruptibly(workers, PATIENCE);
        timer.close();
    }

    private void work(Lane lane) {
        for (long seen = queue.changes(); open.contains(lane); seen = queue.changes()) {
            if (!workOnNext(lane)) {
                queue.awaitChange(seen, RENEWAL);
            }
        }
    }

    private boolean workOnNext(Lane lane) {
        try {
            Optional<JobQueue.Taken> next = queue.take(lane);
            next.ifPresent(this::workOn);
            return next.isPresent();
        } catch (RuntimeException | Error e) {
            LoggerFactory.getLogger(JobWorkers.class).error("A queued job could not be taken or finished", e);
            return false;
        }
    }

    private void workOn(JobQueue.Taken taken) {
        held.add(taken.lease());
        try {
            queue.end(taken.lease(), perform.apply(taken.job()));
        } finally {
            held.remove(taken.lease());
        }
    }
}
