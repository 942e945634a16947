package dev.shortlist.run;

import com.google.common.base.Throwables;
import dev.shortlist.Problem;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.commit.Attempt;
import dev.shortlist.commit.Committer;
import dev.shortlist.erasure.Erasures;
import dev.shortlist.registry.ModelFiles;
import dev.shortlist.registry.Models;
import dev.shortlist.run.incremental.IncrementalPlan;
import dev.shortlist.run.incremental.IncrementalScoring;
import dev.shortlist.run.plan.Pass;
import dev.shortlist.run.score.Scoring;
import dev.shortlist.run.store.Progress;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunHeartbeat;
import dev.shortlist.run.store.RunLease;
import dev.shortlist.run.store.RunResult;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.run.store.Runs;
import dev.shortlist.source.Backoff;
import dev.shortlist.source.Connector;
import dev.shortlist.source.Piece;
import dev.shortlist.source.Sources;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Folder;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Takes runs from their source to their published scores: plan, score, check, rank, publish. Runs of one segment can
 * share a {@link Pass}, and then each is checked and published by itself.
 */
public final class Runner {
    private static final int MAX_MODELS = 20;

    private final Catalog catalog;
    private final Folder folder;
    private final Spark spark;
    private final Sources sources;
    private final ModelFiles models;
    private final Runs runs;
    private final Committer committer;
    private final Set<RunHeartbeat> underWay = ConcurrentHashMap.newKeySet();

    public Runner(Workspace workspace, Spark spark, Sources sources, Runs runs) {
        this.catalog = workspace.catalog();
        this.folder = workspace.folder();
        this.spark = spark;
        this.sources = sources;
        this.models = new ModelFiles(folder);
        this.runs = runs;
        committer = new Committer(workspace, sources.erasures());
    }

    /** Validates the runs against their source and models, without reading a row. */
    public void check(List<RunSpec> specs) {
        plan(specs, catalog.now()).close();
    }

    /** Returns what {@link #check} would find wrong with a run. Unlike {@code check}, this method records no failed start. */
    public List<Problem> problemsOf(RunSpec spec) {
        try {
            open(List.of(spec), catalog.now()).close();
            return List.of();
        } catch (ShortlistException e) {
            return e.problems();
        }
    }

    private Pass open(List<RunSpec> specs, Instant asOf) {
        RunSpec first = specs.get(0);
        return Pass.of(specs, first.today(asOf), () -> sources.open(first.source()), registry());
    }

    private Models registry() {
        return new Models(catalog, models);
    }

    /** Plans the runs' shared scan of the source. A failure creates no run, so it is recorded as a failed start, which tells campaigns that scoring was attempted. */
    private Pass plan(List<RunSpec> specs, Instant asOf) {
        requireOnePass(specs);
        try {
            return open(specs, asOf);
        } catch (ShortlistException e) {
            specs.forEach(spec -> runs.noteFailedStart(spec, asOf));
            throw e;
        }
    }

    public Run run(RunSpec spec, Consumer<Progress> listener) {
        return run(List.of(spec), listener).get(0);
    }

    /**
     * Executes runs in this process, and returns them whether or not they succeeded.
     *
     * @throws ShortlistException for what {@link #check} would find; no run is then recorded
     */
    public List<Run> run(List<RunSpec> specs, Consumer<Progress> listener) {
        Instant start = Instant.now();
        Instant asOf = catalog.now();
        Pass pass = plan(specs, asOf);
        List<RunLease> leases = catalog.write(
                handle -> specs.stream().map(spec -> runs.start(spec, asOf)).toList());
        return supervise(leases, pass, listener, start);
    }

    /** Finishes runs that failed or were stopped. Only the source partitions that are unfinished, or have changed, are read. */
    public List<Run> resume(List<Long> ids, UnaryOperator<RunSpec.Options> options, Consumer<Progress> listener) {
        List<Run> stopped = ids.stream().map(runs::get).toList();
        requireOnePass(stopped.stream().map(Run::spec).toList());
        if (countDistinct(stopped, run -> List.of(run.today(), run.snapshots())) > 1) {
            throw ShortlistException.invalid("These runs are of different days or snapshots. Resume each by itself.");
        }
        List<RunLease> leases = catalog.write(
                handle -> ids.stream().map(id -> runs.resume(id, options)).toList());
        return supervise(leases, null, listener, Instant.now());
    }

    /** Executes runs that were queued together, skipping any that have since been cancelled or taken by another process. */
    public void runQueued(List<Long> ids) {
        List<RunLease> leases = runs.take(ids);
        if (!leases.isEmpty()) {
            supervise(leases, null, progress -> {}, Instant.now());
        }
    }

    /** Stops the runs that this process is working on. They end as interrupted, and can be resumed. */
    public void interruptAll() {
        underWay.forEach(RunHeartbeat::stop);
    }

    /** Executes the runs while renewing their leases, and records each run's final status even if the work throws. */
    private List<Run> supervise(
            List<RunLease> leases, @Nullable Pass checked, Consumer<Progress> listener, Instant start) {
        Erasures.State erased = erasedFor(leases);
        RunHeartbeat heartbeat = new RunHeartbeat(leases, spark, listener);
        List<Long> ids = leases.stream().map(RunLease::run).toList();
        Scoring scoring = new Scoring(folder, spark, ids, erased, heartbeat);
        List<RunSteps> steps = leases.stream()
                .map(lease -> new RunSteps(scoring, lease, runs, committer, start))
                .toList();
        underWay.add(heartbeat);
        try (heartbeat) {
            work(scoring, steps, checked);
        } catch (Exception | OutOfMemoryError e) {
            steps.forEach(run -> run.fail(e));
        } finally {
            underWay.remove(heartbeat);
        }
        return ids.stream().map(runs::get).toList();
    }

    /** Returns the erased keys. Deletes unpublished scores that were written before the last erasure, since they may hold erased customers. */
    private Erasures.State erasedFor(List<RunLease> leases) {
        Erasures.State erased = runs.get(leases.get(0).run())
                .spec()
                .keyedEntity()
                .map(committer.erasures()::of)
                .orElse(Erasures.State.NONE);
        for (RunLease lease : leases) {
            if (lease.erasureSeen() != erased.version()) {
                folder.delete(Runs.directory(lease.run()));
                lease.noteErasure(erased.version());
            }
        }
        return erased;
    }

    /**
     * An erasure rewrites uploads and replaces the files of the run that an incremental run builds on. The runs that
     * fail for such a reason are scored again.
     *
     * @param checked the runs' shared scan of the source, if it has been planned already
     */
    private void work(Scoring scoring, List<RunSteps> eachRun, @Nullable Pass checked) {
        Deque<RunSteps> unfinished = new ArrayDeque<>(eachRun);
        AtomicReference<@Nullable Pass> planned = new AtomicReference<>(checked);
        committer.run(attempt -> {
            List<Run> started =
                    unfinished.stream().map(steps -> runs.get(steps.runId())).toList();
            List<IncrementalScoring.Scored> allScored = Backoff.retry(Runner::needsNewSnapshot, number -> {
                Pass first = planned.getAndSet(null);
                // Closed before ranking, so that the warehouse can let go of its snapshot.
                try (Pass pass = first != null ? first : plan(started)) {
                    unfinished.forEach(steps -> steps.noteSnapshots(pass));
                    return score(scoring.of(started.stream().map(Run::id).toList()), started, pass);
                }
            });
            for (IncrementalScoring.Scored scored : allScored) {
                finish(unfinished.element(), scored, attempt);
                unfinished.remove();
            }
            return started;
        });
    }

    private static void finish(RunSteps steps, IncrementalScoring.Scored scored, Attempt attempt) {
        try {
            RunResult result = steps.check(scored);
            steps.publish(scored, result, steps.rank(scored));
        } catch (Exception | OutOfMemoryError e) {
            if (scored.pieces().carried().count() > 0 && attempt.isDisturbed()) {
                throw e;
            }
            steps.fail(e);
        }
    }

    /** Opens the source, and binds each model's inputs to its columns. */
    private Pass plan(List<Run> started) {
        Run first = started.get(0);
        Supplier<Table> open = () -> sources.open(first.spec().source(), Connector.Purpose.RUN, first.snapshots());
        return Pass.of(started.stream().map(Run::spec).toList(), first.today(), open, registry());
    }

    /** Reads one state of the source, and writes each run's score or reject for every row to intermediate files. */
    private List<IncrementalScoring.Scored> score(Scoring scoring, List<Run> started, Pass pass) {
        // A run that resumes on its snapshot has no newer rows than it had at first.
        Run first = started.get(0);
        Instant readAt = first.snapshots().isEmpty() ? Instant.now() : first.asOf();
        return pass.table()
                .read(() -> new IncrementalScoring(scoring, registry(), readAt)
                        .run(pass, IncrementalPlan.find(started, pass, runs, folder)));
    }

    private static void requireOnePass(List<RunSpec> specs) {
        if (specs.size() > MAX_MODELS) {
            throw ShortlistException.invalid(
                    "At most " + MAX_MODELS + " models can be scored together. Score the others separately.");
        }
        if (countDistinct(specs, spec -> List.of(spec.source(), spec.segment())) > 1) {
            throw ShortlistException.invalid("These runs are of different segments or sources. Resume each by itself.");
        }
        if (countDistinct(specs, spec -> List.of(spec.modelTitle(), spec.sha256())) < specs.size()) {
            throw ShortlistException.invalid("One version of a model is named twice. Name each once.");
        }
    }

    private static <T> long countDistinct(List<T> items, Function<T, Object> identity) {
        return items.stream().map(identity).distinct().count();
    }

    /**
     * Whether to reopen the source. Each task retries its own transient errors, so this is true only if the source's
     * snapshot was lost, or if a database failed in an earlier Spark stage of a query source, where no scoring task has
     * added its own explanation.
     */
    private static boolean needsNewSnapshot(Throwable failure) {
        List<Throwable> causes = Throwables.getCausalChain(failure);
        return causes.stream().anyMatch(Piece.StaleSnapshot.class::isInstance)
                || (Backoff.isTransient(failure)
                        && causes.stream()
                                        .filter(ShortlistException.class::isInstance)
                                        .count()
                                == 1);
    }
}
