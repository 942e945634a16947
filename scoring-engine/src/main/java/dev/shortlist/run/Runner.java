package dev.shortlist.run;

import com.google.common.base.Throwables;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.registry.ModelFiles;
import dev.shortlist.run.incremental.IncrementalScoring;
import dev.shortlist.run.plan.Plan;
import dev.shortlist.run.rank.Ranker;
import dev.shortlist.run.score.Scoring;
import dev.shortlist.run.store.Progress;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunHeartbeat;
import dev.shortlist.run.store.RunLease;
import dev.shortlist.run.store.RunResult;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.run.store.Runs;
import dev.shortlist.source.Backoff;
import dev.shortlist.source.Piece;
import dev.shortlist.source.Sources;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Folder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Takes a run from its source to its published scores: plan, score, check, rank, publish. */
public final class Runner {
    private final Folder folder;
    private final Spark spark;
    private final Sources sources;
    private final ModelFiles models;
    private final Runs runs;
    private final Set<RunHeartbeat> underWay = ConcurrentHashMap.newKeySet();

    public Runner(Workspace workspace, Spark spark, Sources sources, Runs runs) {
        this.folder = workspace.folder();
        this.spark = spark;
        this.sources = sources;
        this.models = new ModelFiles(folder);
        this.runs = runs;
    }

    /** Finds the mistakes that show without reading a row. */
    public void check(RunSpec spec) {
        plan(spec, Instant.now()).close();
    }

    /** A failure here leaves no run, so it is noted: a campaign must not go on as if nobody had tried to score. */
    private Plan plan(RunSpec spec, Instant asOf) {
        try {
            return Plan.of(spec, LocalDate.ofInstant(asOf, ZoneOffset.UTC), sources, models);
        } catch (ShortlistException e) {
            runs.noteFailedStart(spec, asOf);
            throw e;
        }
    }

    /**
     * Makes a run in this process, and returns it however it ended.
     *
     * @throws ShortlistException for what {@link #check} would find; no run is then recorded
     */
    public Run run(RunSpec spec, Consumer<Progress> listener) {
        Instant asOf = Instant.now();
        Plan plan = plan(spec, asOf);
        return supervise(runs.start(spec, asOf), plan, listener, asOf);
    }

    /** Finishes a run that failed or was stopped. Only the pieces that are unfinished, or have changed, are read. */
    public Run resume(long id, UnaryOperator<RunSpec.Options> options, Consumer<Progress> listener) {
        return takeUp(runs.resume(id, options), listener);
    }

    /** Makes a run that was queued, unless it has been cancelled or taken since. */
    public void runQueued(long id) {
        runs.take(id).ifPresent(lease -> takeUp(lease, progress -> {}));
    }

    /** Stops the runs that this process is working on. They end as interrupted, and can be resumed. */
    public void interruptAll() {
        underWay.forEach(RunHeartbeat::stop);
    }

    private Run takeUp(RunLease lease, Consumer<Progress> listener) {
        return supervise(lease, null, listener, Instant.now());
    }

    /** Holds the lease while the work goes on, and ends the run however that does. */
    private Run supervise(RunLease lease, @Nullable Plan checked, Consumer<Progress> listener, Instant start) {
        RunHeartbeat heartbeat = new RunHeartbeat(lease, spark, listener);
        RunSteps steps =
                new RunSteps(new Scoring(folder, spark, models, lease.run(), heartbeat), lease, runs, sources, start);
        underWay.add(heartbeat);
        try (heartbeat) {
            work(steps, checked);
        } catch (Exception | OutOfMemoryError e) {
            if (heartbeat.isStopped() || Spark.isShuttingDown()) {
                lease.interrupt();
            } else {
                LoggerFactory.getLogger(Runner.class).warn("Run {} failed", lease.run(), e);
                lease.fail(steps.resultSoFar(), Spark.explain(e));
            }
        } finally {
            underWay.remove(heartbeat);
        }
        return runs.get(lease.run());
    }

    /** @param checked the plan, if it has been made already */
    private static void work(RunSteps steps, @Nullable Plan checked) {
        IncrementalScoring.Scored scored = Backoff.retry(Runner::needsNewSnapshot, attempt -> {
            // Closed before ranking, so that the warehouse can let go of its snapshot.
            try (Plan plan = checked != null && attempt == 1 ? checked : steps.plan(attempt)) {
                return steps.score(plan);
            }
        });
        RunResult result = steps.check(scored);
        Ranker.Ranked ranked = steps.rank(scored);
        steps.publish(scored, result, ranked);
    }

    /**
     * Pieces retry their own transient errors. The source is reopened only if its snapshot was lost or inconsistent, or
     * if a database failed in an earlier Spark stage of a query source, where no piece has added its own explanation.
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
