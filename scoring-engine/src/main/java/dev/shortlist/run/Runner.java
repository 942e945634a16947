package dev.shortlist.run;

import com.google.common.base.Throwables;
import dev.shortlist.ShortlistException;
import dev.shortlist.jdbc.Database;
import dev.shortlist.model.Scorer;
import dev.shortlist.ranking.Ranker;
import dev.shortlist.ranking.Sample;
import dev.shortlist.registry.ModelFiles;
import dev.shortlist.rows.StoredRows;
import dev.shortlist.source.Backoff;
import dev.shortlist.source.Piece;
import dev.shortlist.source.Source;
import dev.shortlist.source.Sources;
import dev.shortlist.spark.Spark;
import dev.shortlist.workspace.Folder;
import dev.shortlist.workspace.Workspace;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Takes a run from its source to its published scores: score, check, rank, commit. */
public final class Runner {
    private final Folder folder;
    private final Spark spark;
    private final Sources sources;
    private final ModelFiles models;
    private final Runs runs;
    private final Set<Watch> underWay = ConcurrentHashMap.newKeySet();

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
        return work(runs.start(spec, asOf), plan, listener, asOf);
    }

    /** Finishes a run that failed or was stopped. Only the pieces that are unfinished, or have changed, are read. */
    public Run resume(long id, UnaryOperator<RunSpec.Options> options, Consumer<Progress> listener) {
        return work(runs.resume(id, options), listener);
    }

    /** Makes the queued run that has waited longest, if there is one. */
    public Optional<Run> runNext() {
        return runs.takeNext().map(lease -> work(lease, progress -> {}));
    }

    /** Stops the runs that this process is working on. They end as interrupted, and can be resumed. */
    public void interruptAll() {
        underWay.forEach(Watch::stop);
    }

    private Run work(Lease lease, Consumer<Progress> listener) {
        return work(lease, null, listener, Instant.now());
    }

    /** @param checked the plan, if it has been made already */
    private Run work(Lease lease, @Nullable Plan checked, Consumer<Progress> listener, Instant start) {
        Outcome outcome = null;
        Scoring.Scored result = null;
        Watch watch = new Watch(lease, spark, listener);
        underWay.add(watch);
        try (watch) {
            Run started = runs.get(lease.run());
            Source source = started.spec().source();

            result = Backoff.retry(Runner::needsNewReading, attempt -> {
                // Closed before ranking, so that the warehouse can let go of its snapshot.
                try (Plan plan = checked != null && attempt == 1
                        ? checked
                        : Plan.of(
                                started.spec(),
                                started.today(),
                                () -> attempt == 1 ? sources.open(source) : sources.openAgain(source),
                                models)) {
                    return plan.table()
                            .read(() -> new Scoring(folder, spark, models, lease, watch)
                                    .run(plan, Reuse.find(started, plan, runs, folder)));
                }
            });
            Checks scored = result.checks();
            lease.recordPieces(scored.pieces());
            Scorer scorer = scored.plan().scorer();
            outcome = new Outcome(
                    scorer.engineName(),
                    scorer.reason(),
                    scorer.score().toString(),
                    scored.rows(),
                    scored.reasons(),
                    scored.warnings(),
                    result.source(),
                    scored.unseenInputs(),
                    scored.rejects(),
                    null,
                    null,
                    null,
                    null,
                    Spelling.of(scored.plan()),
                    result.lineage(),
                    secondsSince(start));
            scored.checkCounts(runs);
            Ranker.Ranked ranked = rank(scored, lease, watch);
            Profiled profiled = Profiled.of(started, lease, result, ranked.histogram(), runs, folder);
            lease.end(Run.Status.SUCCEEDED, outcome.ranked(ranked, profiled, secondsSince(start)), null);
        } catch (Exception | OutOfMemoryError e) {
            ShortlistException failure = Spark.explain(e);

            if (watch.isStopped() || org.apache.spark.util.ShutdownHookManager.inShutdown()) {
                lease.end(Run.Status.INTERRUPTED, null, null);
            } else {
                LoggerFactory.getLogger(Runner.class).warn("Run {} failed", lease.run(), e);
                lease.end(Run.Status.FAILED, outcome, Run.Failure.of(failure));
            }
        } finally {
            underWay.remove(watch);
        }
        Run run = runs.get(lease.run());
        if (run.status() == Run.Status.SUCCEEDED && result != null) {
            tidy(run, result);
        }
        return run;
    }

    /** A piece tries again by itself. Left for here are a snapshot that was lost or not kept to, and a database under a query's earlier stage. */
    private static boolean needsNewReading(Throwable failure) {
        List<Throwable> causes = Throwables.getCausalChain(failure);
        return causes.stream().anyMatch(Piece.StaleReading.class::isInstance)
                || (Database.isPassing(failure)
                        && causes.stream()
                                        .filter(ShortlistException.class::isInstance)
                                        .count()
                                == 1);
    }

    private Ranker.Ranked rank(Checks scored, Lease lease, Watch watch) {
        watch.stage("checking", meter -> 0, counter -> {
            scored.checkKeys(spark, folder);
            return true;
        });
        Sample.Builder sample = new Sample.Builder(1 << 17);
        scored.pieces().forEach(piece -> sample.add(piece.sample()));
        Ranker.Input input = new Ranker.Input(
                scored.pieces().stream().map(PieceResult::staged).toList(),
                scored.pieces().stream().mapToLong(PieceResult::bytes).sum(),
                scored.rows().scored(),
                sample.build(),
                scored.lowest(),
                scored.highest(),
                scored.plan().fields(),
                scored.plan().spec().ascending());
        return watch.stage(
                "ranking",
                meter -> (double) meter.rows() / input.rows(),
                counter -> Ranker.rank(
                        spark, folder, input, Runs.directory(lease.run()) + "/scores-" + lease.token(), counter));
    }

    /** Deletes the staged rows that no later run can use, and what failed attempts wrote. A failure costs only space. */
    private void tidy(Run run, Scoring.Scored scored) {
        Set<String> published = Stream.of(
                        run.scores(folder).rows(), run.published().rejects())
                .flatMap(rows -> rows.parts().stream())
                .map(StoredRows.Part::file)
                .collect(Collectors.toCollection(HashSet::new));
        published.add(run.published().profile());
        try {
            if (scored.reuse().keepsPieces()) {
                scored.checks().pieces().forEach(piece -> published.add(piece.staged()));
                folder.names(Runs.staged(run.id())).stream()
                        .filter(name -> name.endsWith(".json"))
                        .forEach(note -> published.add(Runs.staged(run.id()) + "/" + note));
            }
            Optional.ofNullable(scored.reuse().previous())
                    .filter(previous -> previous.asOf().isBefore(run.asOf()) && !runs.isBuiltOn(previous.id()))
                    .ifPresent(previous -> folder.delete(Runs.staged(previous.id())));
            for (String name : folder.names(Runs.directory(run.id()))) {
                String directory = Runs.directory(run.id()) + "/" + name;
                if (published.stream().noneMatch(file -> file.startsWith(directory + "/"))) {
                    folder.delete(directory);
                } else {
                    folder.names(directory).stream()
                            .map(file -> directory + "/" + file)
                            .filter(file -> !published.contains(file))
                            .forEach(folder::delete);
                }
            }
        } catch (ShortlistException e) {
            LoggerFactory.getLogger(Runner.class).warn("Run {} left files behind", run.id(), e);
        }
    }

    private static double secondsSince(Instant start) {
        return Duration.between(start, Instant.now()).toMillis() / 1e3;
    }
}
