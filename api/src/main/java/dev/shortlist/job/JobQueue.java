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
 * The jobs in the catalog. Any server of the workspace may take one, and holds a {@link Lease} while it works.
 *
 * <p>A job that waits outlives its server. One that was under way fails, since what it did is not known; but those of runs and
 * schedules go back in the queue, since they record how far they got.
 */
public final class JobQueue {
    private static final String TABLE = "jobs";
    private static final int MAX_WAITING = 20;
    private static final Duration KEPT = Duration.ofDays(1);

    /** How soon a change that another process made is seen. */
    private static final Duration POLL = Duration.ofSeconds(1);

    record Taken(Job job, Lease lease) {}

    private final Catalog catalog;
    private final Object changed = new Object();
    private long changes;

    public JobQueue(Catalog catalog) {
        this.catalog = catalog;
    }

    /** As {@link #add}, unless the lane is full. */
    public long addIfRoom(Lane lane, Caller caller, Object work) {
        return catalog.write(handle -> {
            if (select("status = 'queued' and lane = ?", lane.name()).size() >= MAX_WAITING) {
                throw new ShortlistException(
                        ShortlistException.Code.BUSY,
                        MAX_WAITING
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

    /** Returns the job's number. Inside a transaction, the job stands or falls with that. */
    public long add(Lane lane, Caller caller, Object work) {
        return catalog.write(handle -> {
            catalog.afterCommit(this::signal);
            return handle.select(
                            "insert into jobs (lane, status, caller, work, queued_at) values (?, 'queued', ?, ?, ?) returning id",
                            lane.name(),
                            Json.write(caller),
                            Json.write(work),
                            Instant.now().toEpochMilli())
                    .mapTo(Long.class)
                    .one();
        });
    }

    public Optional<Job> find(long id) {
        endLapsed();
        return select("id = ?", id).stream().findFirst();
    }

    /** The outcome of a job that ends within the time. The job is then forgotten, since its answer can hold customers' data. */
    public Optional<Job.Outcome> awaitAndForget(long id, Duration patience) {
        Stopwatch waiting = Stopwatch.createStarted();
        while (true) {
            long seen = changes();
            Job.Outcome outcome = find(id).orElseThrow(() -> ShortlistException.conflict(
                            "The answer named a customer who has been erased since. Ask again."))
                    .outcome();
            if (outcome != null) {
                catalog.change(handle -> handle.execute("delete from jobs where id = ?", id));
                return Optional.of(outcome);
            }
            Duration left = patience.minus(waiting.elapsed());
            if (left.isNegative()) {
                return Optional.empty();
            }
            awaitChange(seen, left);
        }
    }

    /** Of the callers who wait in a lane, serves the one with the fewest jobs under way there; and of equals, who came first. */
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
            catalog.change(handle -> handle.execute("delete from jobs where ended_at < ?", oldest));
        }
    }

    /** How often this process has changed the queue. */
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
                end(
                        handle,
                        id,
                        Job.Outcome.of(
                                ShortlistException.failed(
                                        "The server stopped or stalled during this work, so its result is not known. Check whether it was stored; if not, ask again.")));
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
        return catalog.read(handle -> handle.select("select * from jobs where " + condition, arguments)
                .map((row, context) -> new Job(
                        row.getLong("id"),
                        Lane.valueOf(row.getString("lane")),
                        Json.read(row.getString("caller"), Caller.class),
                        row.getString("work"),
                        Instant.ofEpochMilli(row.getLong("queued_at")),
                        row.getString("outcome") == null
                                ? null
                                : Json.read(row.getString("outcome"), Job.Outcome.class)))
                .list());
    }
}
