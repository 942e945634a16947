package dev.shortlist.job;

import com.google.common.base.Stopwatch;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Lease;
import dev.shortlist.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * The job queue, stored in the catalog. Any server of the workspace may take a job, and holds a {@link Lease} while it
 * works.
 *
 * <p>A queued job survives a restart. If a server dies during a job, the job fails, because its effects are unknown.
 * Jobs that score, or that export for a schedule, are requeued instead, because they are safe to repeat.
 */
public final class JobQueue {
    private static final String TABLE = "jobs";
    private static final int MAX_WAITING = 20;
    private static final Duration KEPT = Duration.ofDays(1);

    /** How often to poll the catalog for changes that other processes have made to the queue. */
    private static final Duration POLL = Duration.ofSeconds(1);

    record Taken(Job job, Lease lease) {}

    private final Catalog catalog;
    private final Object changed = new Object();
    private long changes;

    public JobQueue(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Queues a job like {@link #add}, but throws a BUSY error if 20 jobs are already waiting in the lane (the queue for this kind of work). */
    public long addIfRoom(Lane lane, Caller caller, Object work) {
        return catalog.write(handle -> {
            if (select("status = 'queued' and lane = ?", lane.name()).size() >= MAX_WAITING) {
                throw ShortlistException.busy(MAX_WAITING
                        + switch (lane) {
                            case RUNS -> " runs";
                            case LOOKUPS -> " samples and counts";
                            case CAMPAIGNS, EXPORTS -> " previews, releases and measurements";
                        }
                        + " are waiting, which is the limit. Try again later.");
            }
            return add(lane, caller, work);
        });
    }

    /** Queues a job and returns its ID. Inside a transaction, the job commits or rolls back with that transaction. */
    public long add(Lane lane, Caller caller, Object work) {
        return catalog.write(handle -> {
            catalog.afterCommit(this::signal);
            return catalog.insert(
                    "insert into jobs (lane, status, caller, work, queued_at) values (?, 'queued', ?, ?, ?) returning id",
                    lane.name(),
                    Json.write(caller),
                    Json.write(work),
                    Instant.now().toEpochMilli());
        });
    }

    public Optional<Job> find(long id) {
        endLapsed();
        return select("id = ?", id).stream().findFirst();
    }

    /** Waits for a job's outcome, and returns empty on timeout. A finished job is deleted, because its result can contain customer data. */
    public Optional<Job.Outcome> awaitAndForget(long id, Duration patience) {
        Stopwatch waiting = Stopwatch.createStarted();
        while (true) {
            long seen = changes();
            Job.Outcome outcome = find(id).orElseThrow(() -> ShortlistException.conflict(
                            "The result was deleted: a customer in it has been erased. Try again."))
                    .outcome();
            if (outcome != null) {
                catalog.execute("delete from jobs where id = ?", id);
                return Optional.of(outcome);
            }
            Duration left = patience.minus(waiting.elapsed());
            if (left.isNegative()) {
                return Optional.empty();
            }
            awaitChange(seen, left);
        }
    }

    /** Leases the next job of a lane (the queue for one kind of work). The caller with the fewest running jobs in the lane goes first, and ties go to the oldest job. */
    Optional<Taken> take(Lane lane) {
        endLapsed();
        if (next(lane).isEmpty()) {
            return Optional.empty();
        }
        return catalog.write(handle -> next(lane).map(job -> new Taken(job, Lease.take(catalog, TABLE, job.id()))));
    }

    void end(Lease lease, Job.Outcome outcome) {
        lease.ifHeld(handle -> end(handle, lease.id(), outcome));
    }

    /** Forgets the jobs that ended over a day ago. */
    public void sweep() {
        long oldest = Instant.now().minus(KEPT).toEpochMilli();
        if (!select("ended_at < ? limit 1", oldest).isEmpty()) {
            catalog.execute("delete from jobs where ended_at < ?", oldest);
        }
    }

    /** Returns a counter that increases each time this process changes the queue. */
    long changes() {
        synchronized (changed) {
            return changes;
        }
    }

    /** Waits until this process changes the queue again, or until it is time to look for other processes' changes. */
    @SuppressWarnings("WaitNotInLoop") // Every caller looks at the catalog again.
    void awaitChange(long seen, Duration longest) {
        synchronized (changed) {
            try {
                if (changes == seen) {
                    changed.wait(Math.min(POLL.toMillis(), longest.toMillis() + 1));
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new ShortlistException(
                        ShortlistException.Code.BUSY, List.of("The server is stopping. Try again when it is back."), e);
            }
        }
    }

    void signal() {
        synchronized (changed) {
            changes++;
            changed.notifyAll();
        }
    }

    private Optional<Job> next(Lane lane) {
        return select(
                        "status = 'queued' and lane = ? order by (select count(*) from jobs busy where busy.status = 'running' and busy.lane = jobs.lane and busy.caller = jobs.caller), id limit 1",
                        lane.name())
                .stream()
                .findFirst();
    }

    private void endLapsed() {
        Lease.endLapsed(catalog, TABLE, (handle, id) -> {
            if (select("id = ?", id).get(0).lane().isResumed()) {
                handle.execute("update jobs set status = 'queued' where id = ?", id);
            } else {
                ShortlistException lost = ShortlistException.failed(
                        "The server stopped or stalled during this work, so its result is not known. Check whether it was stored; if not, ask again.");
                end(handle, id, Job.Outcome.of(lost));
            }
        });
    }

    private void end(Handle handle, long id, Job.Outcome outcome) {
        handle.execute(
                "update jobs set status = 'ended', ended_at = ?, outcome = ? where id = ?",
                Instant.now().toEpochMilli(),
                Json.write(outcome),
                id);
        catalog.afterCommit(this::signal);
    }

    private List<Job> select(String condition, Object... arguments) {
        return catalog.list(Job.class, "select * from jobs where " + condition, arguments);
    }
}
