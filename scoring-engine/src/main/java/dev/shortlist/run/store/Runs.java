package dev.shortlist.run.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Lease;
import dev.shortlist.catalog.Pins;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Json;
import dev.shortlist.source.SnapshotId;
import dev.shortlist.storage.Folder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** The runs in the catalog, and every change of their status that needs no lease. */
public record Runs(Catalog catalog, Folder folder) {
    /** The most runs that may wait at once. */
    public static final int MAX_QUEUED = 100;

    public static final String STAGED = "/staged";

    /** After one hour, a process that was deleting a run's files is presumed dead. */
    private static final Duration LONGEST_EMPTYING = Duration.ofHours(1);

    /** The JSON document in the {@code snapshots} column of the {@code runs} table. */
    public record Snapshots(@JsonProperty("ids") Map<String, SnapshotId> ids) {}

    /** The row count, duration and number of attempts for one source partition of a run. */
    public record PieceTiming(String piece, long rows, double seconds, int attempts) {}

    /** Where a run's files are. */
    public static String directory(long id) {
        return "runs/" + id;
    }

    /** Returns the folder in which a run's scored rows wait to be ranked. */
    public static String staged(long id) {
        return directory(id) + STAGED;
    }

    /**
     * Returns the last published run of the same segment and model version, or else of any version of the model, and
     * protects that run from deletion until the given run ends. Returns empty for a trial run.
     */
    public Optional<Run> pinPrevious(Run run) {
        if (run.spec().trial()) {
            return Optional.empty();
        }
        return catalog.write(handle -> {
            String segment = requireNonNull(run.spec().segmentName());
            Predicate<Run> sameModel = other -> !other.spec().trial()
                    && Objects.equals(other.spec().model(), run.spec().model());
            Optional<Run> previous = latest(
                            segment,
                            sameModel.and(other ->
                                    other.spec().modelTitle().equals(run.spec().modelTitle())))
                    .or(() -> latest(segment, sameModel));
            pin(handle, run.id(), run.spec(), previous.stream().map(other -> Ref.run(other.id())));
            return previous;
        });
    }

    /** Whether a run in progress builds on this one. */
    public boolean isBuiltOn(long id) {
        return catalog.read(handle -> Pins.holders(handle, Ref.run(id))).stream()
                .anyMatch(Ref::isRun);
    }

    public Run get(long id) {
        return select("id = ?", id).stream()
                .findFirst()
                .orElseThrow(() ->
                        ShortlistException.notFound("There is no run " + id + ". List the runs to see their numbers."));
    }

    /** Returns the run with the id that a user typed, such as "12". */
    public Run get(String id) {
        Long number = Longs.tryParse(id);
        if (number == null) {
            throw ShortlistException.notFound("There is no run " + Names.quote(id) + ". A run is named by its number.");
        }
        return get(number);
    }

    /** Returns a page of runs, newest first. */
    public List<Run> list(int limit, long offset) {
        return select("true order by id desc limit ? offset ?", limit, offset);
    }

    /** Returns the segment's most recent published run that passes the test. */
    public Optional<Run> latest(String segment, Predicate<Run> test) {
        String query = "select id from runs where status = 'succeeded' and segment = ? order by as_of desc, id desc";
        return catalog.list(Long.class, query, segment).stream()
                .flatMap(id -> select("id = ?", id).stream())
                .filter(test)
                .findFirst();
    }

    /** Describes a later unsuccessful attempt to score the same segment and model version, such as "run 13 failed", if there was one. */
    public Optional<String> failureAfter(Run run) {
        Object[] since = {
            run.spec().segmentName(),
            Strings.nullToEmpty(run.spec().model()),
            requireNonNullElse(run.spec().modelVersion(), 0),
            run.asOf().toEpochMilli()
        };
        String same = "segment = ? and coalesce(model, '') = ? and coalesce(model_version, 0) = ? and as_of > ?";
        return select(same + " and status in ('failed', 'interrupted', 'cancelled') order by id desc", since).stream()
                .filter(later -> !later.spec().trial())
                .map(later -> "run " + later.id()
                        + (later.status() == Run.Status.FAILED ? " failed" : " was " + later.status()))
                .findFirst()
                .or(() -> catalog.first(Long.class, "select as_of from failed_starts where " + same, since)
                        .map(moment -> "a run could not start at "
                                + Instant.ofEpochMilli(moment).truncatedTo(ChronoUnit.SECONDS)));
    }

    public void noteFailedStart(RunSpec spec, Instant asOf) {
        if (!spec.trial()) {
            catalog.execute(
                    "insert into failed_starts (segment, model, model_version, as_of) values (?, ?, ?, ?) on conflict (segment, model, model_version) do update set as_of = excluded.as_of",
                    spec.segmentName(),
                    Strings.nullToEmpty(spec.model()),
                    requireNonNullElse(spec.modelVersion(), 0),
                    asOf.toEpochMilli());
        }
    }

    /** Returns the runs whose keys identify this entity, newest first. */
    public List<Run> ofEntity(String entity) {
        return list(Integer.MAX_VALUE, 0).stream()
                .filter(run -> run.spec().keyedEntity().equals(Optional.of(entity)))
                .toList();
    }

    /** Returns the runs that succeeded and were made with a source, a segment or a model, oldest first. */
    public List<Run> publishedOf(Ref part) {
        return select("status = 'succeeded' order by id").stream()
                .filter(run -> run.spec().parts().contains(part))
                .toList();
    }

    /**
     * Prepares for the removal of a source, a segment or a model, in the caller's transaction. This method removes the part's runs
     * that have no model and that no release needs. It throws if any other published run needs the part for its page and for the reasons behind its scores.
     */
    public void prepareRemovalOf(Ref part) {
        List<String> ids = new ArrayList<>();
        for (Run run : publishedOf(part)) {
            if (run.spec().hasModel() || isPinned(run.id())) {
                ids.add(Long.toString(run.id()));
            } else {
                remove(run.id());
            }
        }
        if (!ids.isEmpty()) {
            throw ShortlistException.conflict("Cannot remove " + part + ": it is in use by the published "
                    + (ids.size() == 1 ? "run " : "runs ") + Names.list(ids)
                    + ". An analyst or an admin can remove a run, unless a release still needs it.");
        }
    }

    public List<Run> running() {
        return select("status = 'running' order by id");
    }

    /** Returns the ids of the runs that last read their source before the given erasure. */
    public Set<Long> readBefore(long erasure) {
        return Set.copyOf(catalog.list(Long.class, "select id from runs where erasure_seen < ?", erasure));
    }

    /** Replaces a run's stored outcome, after an erasure has rewritten the run's files. */
    public void replace(long id, RunOutcome outcome) {
        catalog.execute("update runs set outcome = ? where id = ?", Json.write(outcome), id);
    }

    public long count(Run.Status status) {
        return catalog.one(Long.class, "select count(*) from runs where status = ?", status.toString());
    }

    public List<PieceTiming> slowestPieces(long id, int limit) {
        return catalog.list(
                PieceTiming.class,
                "select *, label as piece, row_count as \"rows\" from pieces where run = ? order by seconds desc, number limit ?",
                id,
                limit);
    }

    /** Queues a run, to be executed later by a background job. */
    public Run queue(RunSpec spec, String author) {
        return get(catalog.<Long>write(handle -> {
            requireRoom();
            long id = insert(handle, spec, catalog.now());
            handle.execute("update runs set author = ? where id = ?", author, id);
            return id;
        }));
    }

    /** Adds a run that this process works on at once. */
    public RunLease start(RunSpec spec, Instant asOf) {
        return catalog.write(handle -> new RunLease(catalog, insert(handle, spec, asOf)));
    }

    /** Takes a lease on each of the given runs that is still queued. */
    public List<RunLease> take(List<Long> ids) {
        long now = catalog.now().toEpochMilli();
        return catalog.write(handle -> ids.stream()
                .flatMap(id -> select("id = ? and status = 'queued'", id).stream())
                .map(run -> {
                    handle.execute("update runs set as_of = ? where id = ? and lease_holder is null", now, run.id());
                    return new RunLease(catalog, run.id());
                })
                .toList());
    }

    /** Puts a run that did not finish back in the queue, with other options if they are given. */
    public Run requeue(long id, UnaryOperator<RunSpec> change) {
        catalog.change(handle -> {
            requireRoom();
            reopen(handle, id, change);
        });
        return get(id);
    }

    /** Takes up a run that did not finish, in this process. */
    public RunLease resume(long id, UnaryOperator<RunSpec.Options> options) {
        return catalog.write(handle -> {
            reopen(handle, id, spec -> spec.withOptions(options.apply(spec.options())));
            return new RunLease(catalog, id);
        });
    }

    /** A queued run is cancelled at once; a running one when its holder next renews its lease. */
    public Run cancel(long id) {
        catalog.change(handle -> {
            Run.Status status = get(id).status();
            if (status == Run.Status.QUEUED) {
                end(catalog, handle, id, Run.Status.CANCELLED);
            } else if (status == Run.Status.RUNNING) {
                handle.execute("update runs set cancel_requested = true where id = ?", id);
            } else if (status != Run.Status.CANCELLED) {
                throw ShortlistException.conflict("Run " + id + " cannot be cancelled: its status is " + status + ".");
            }
        });
        return get(id);
    }

    /**
     * Deletes the files of an unfinished run, unless the run has been resumed or become a dependency of another object
     * since {@code seen} was loaded. The run cannot be resumed during the deletion. The records of finished partitions
     * go first, so that a crash leaves no record whose files are missing.
     */
    public boolean empty(Run seen) {
        long id = seen.id();
        boolean held = catalog.write(handle -> isStillUnneeded(seen)
                && !isBeingEmptied(id)
                && handle.execute(
                                "update runs set outcome = null, lease_until = ? where id = ?",
                                catalog.leaseTime().plus(LONGEST_EMPTYING).toEpochMilli(),
                                id)
                        == 1);
        if (held) {
            try {
                folder.delete(staged(id));
                folder.delete(directory(id));
            } finally {
                catalog.execute("update runs set lease_until = null where id = ? and status <> 'running'", id);
            }
        }
        return held;
    }

    /** Whether a run that had ended is still there, has not been resumed, and has no object that depends on it. */
    public boolean isStillUnneeded(Run seen) {
        long finishedAt = requireNonNull(seen.finishedAt()).toEpochMilli();
        List<Run> found = select("id = ? and finished_at = ?", seen.id(), finishedAt);
        return found.stream().anyMatch(now -> now.status() == seen.status()) && !isPinned(seen.id());
    }

    public boolean isPinned(long id) {
        return !catalog.read(handle -> Pins.holders(handle, Ref.run(id))).isEmpty();
    }

    private boolean isBeingEmptied(long id) {
        return catalog.exists(
                "select 1 from runs where id = ? and lease_until > ?",
                id,
                catalog.leaseTime().toEpochMilli());
    }

    /** Removes a run and its files. The files go last, so a reader never finds a run without them. */
    public void remove(long id) {
        catalog.change(handle -> {
            if (get(id).status().isActive()) {
                throw ShortlistException.conflict(
                        "Cannot remove run " + id + ": it is in progress. Cancel it, or wait for it to end.");
            }
            Pins.release(handle, Ref.run(id));
            handle.execute("delete from runs where id = ?", id);
        });
        catalog.afterCommit(() -> folder.delete(directory(id)));
    }

    static void end(Catalog catalog, Handle handle, long id, Run.Status status) {
        handle.execute(
                "update runs set status = ?, finished_at = ?, lease_until = null, progress = null where id = ?",
                status.toString(),
                catalog.now().toEpochMilli(),
                id);
        Pins.set(handle, Ref.run(id), List.of());
    }

    /** Refuses if the queue is full. */
    public void requireRoom() {
        if (count(Run.Status.QUEUED) >= MAX_QUEUED) {
            throw ShortlistException.busy(
                    MAX_QUEUED + " runs are waiting, which is the limit. Try again later, or cancel some.");
        }
    }

    private void reopen(Handle handle, long id, UnaryOperator<RunSpec> change) {
        Run run = get(id);
        if (run.status().isActive() || run.status() == Run.Status.SUCCEEDED) {
            throw ShortlistException.conflict("Run " + id + " cannot be resumed: its status is " + run.status()
                    + (run.status() == Run.Status.RUNNING
                            ? ". If its process has died, it shows as interrupted within " + Lease.TERM.toSeconds()
                                    + " seconds."
                            : "."));
        }
        if (isBeingEmptied(id)) {
            throw ShortlistException.busy(
                    "The files of run " + id + " are being pruned. Resume it when that is done, or start another run.");
        }
        handle.execute(
                "update runs set status = 'queued', spec = ?, finished_at = null, cancel_requested = false, outcome = null, error = null where id = ?",
                Json.write(change.apply(run.spec())),
                id);
        pin(handle, id, run.spec(), Stream.empty());
    }

    private long insert(Handle handle, RunSpec spec, Instant asOf) {
        long id = catalog.insert(
                "insert into runs (status, segment, model, model_version, spec, as_of) values ('queued', ?, ?, cast(? as integer), ?, ?) returning id",
                spec.segmentName(),
                spec.model(),
                spec.modelVersion(),
                Json.write(spec),
                asOf.toEpochMilli());
        // A restored backup can hold the files of a run that its catalog never knew, under this very number.
        folder.delete(directory(id));
        pin(handle, id, spec, Stream.empty());
        return id;
    }

    private static void pin(Handle handle, long id, RunSpec spec, Stream<Ref> others) {
        Stream<Ref> segment = Stream.ofNullable(spec.segmentName()).map(Ref::segment);
        Stream<Ref> model = Stream.ofNullable(spec.model()).map(Ref::model);
        Pins.set(handle, Ref.run(id), Streams.concat(others, segment, model).toList());
    }

    private List<Run> select(String condition, Object... arguments) {
        RunLease.interruptLapsed(catalog);
        String columns = "*, snapshots as stored_snapshots, outcome as result, error as failure,"
                + " case when status = 'succeeded' then outcome end as ranking";
        return catalog.list(Run.class, "select " + columns + " from runs where " + condition, arguments);
    }
}
