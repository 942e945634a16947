package dev.shortlist.run.score;

import com.google.common.base.Throwables;
import com.google.common.collect.Streams;
import dev.shortlist.erasure.Erasures;
import dev.shortlist.model.Scorer;
import dev.shortlist.run.plan.Pass;
import dev.shortlist.run.plan.Plan;
import dev.shortlist.run.store.RunHeartbeat;
import dev.shortlist.run.store.Runs;
import dev.shortlist.source.Piece;
import dev.shortlist.spark.Meter;
import dev.shortlist.spark.Spark;
import dev.shortlist.spark.Split;
import dev.shortlist.spark.Splits;
import dev.shortlist.spark.Tasks;
import dev.shortlist.storage.Folder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import scala.Tuple2;

/**
 * Scores all the rows of a pass (one scan of a source, shared by one or more runs). If a compiled model and JPMML
 * disagree on any row, JPMML rescores every row of that run.
 *
 * @param runs the run ids, in the order of the pass's plans
 * @param erased who had been erased when the pass began
 */
public record Scoring(Folder folder, Spark spark, List<Long> runs, Erasures.State erased, RunHeartbeat heartbeat) {
    private static final int TASKS_PER_CORE = 2;
    private static final double MOST_BY_ESTIMATE = 0.95;

    /** Returns a copy that scores only the given runs. */
    public Scoring of(List<Long> some) {
        return new Scoring(folder, spark, some, erased, heartbeat);
    }

    /** @param earlierRuns for each run's index, the ids of earlier runs whose scores of unchanged partitions can be reused */
    public List<ScoredPieces> score(Pass pass, IntFunction<List<Long>> earlierRuns) {
        AtomicInteger pieces = new AtomicInteger(1);
        long expectedRows = pass.table().pieces().expectedRows();
        try {
            List<List<ScoringJob.Finished>> byPiece = heartbeat.stage(
                    "scoring",
                    meter -> Math.max(
                            (double) meter.tasks() / Math.max(1, pieces.get()),
                            expectedRows == 0 ? 0 : Math.min(MOST_BY_ESTIMATE, (double) meter.rows() / expectedRows)),
                    counter -> runJob(pass, earlierRuns, counter, pieces));
            return IntStream.range(0, runs.size())
                    .mapToObj(run -> sumUp(
                            pass.plans().get(run),
                            byPiece.stream().map(piece -> piece.get(run)).toList()))
                    .toList();
        } catch (Exception e) {
            for (Throwable cause : Throwables.getCausalChain(e)) {
                if (cause instanceof ScoringJob.DisagreementIn found) {
                    return score(
                            pass.onReference(runs.indexOf(found.run), "on a row of this run " + found.getMessage()),
                            earlierRuns);
                }
            }
            throw e;
        }
    }

    private ScoredPieces sumUp(Plan plan, List<ScoringJob.Finished> pieces) {
        List<String> notes = pieces.stream().map(ScoringJob.Finished::note).toList();
        int inputCount = plan.inputs().size();
        Observations observed = heartbeat.stage(
                "scoring", meter -> 1, counter -> Observations.ofNotes(spark, folder, notes, inputCount));
        List<PieceResult> results =
                pieces.stream().map(ScoringJob.Finished::result).toList();
        return new ScoredPieces(plan, results, ScoredPieces.Carried.NONE, observed);
    }

    /** @param pieces is set to the number of source partitions before any is read */
    private List<List<ScoringJob.Finished>> runJob(
            Pass pass, IntFunction<List<Long>> earlierRuns, Meter.Counter counter, AtomicInteger pieces) {
        Piece.Inspector inspector = pass.table().pieces();
        Pass.Rows rows = pass.rows();
        List<ScoringJob.Target> targets = new ArrayList<>();
        for (int run = 0; run < runs.size(); run++) {
            Plan plan = pass.plans().get(run);
            Scorer scorer = plan.scorer();
            targets.add(new ScoringJob.Target(
                    runs.get(run),
                    earlierRuns.apply(run),
                    new ScoringJob.Model(plan.spec().sha256(), scorer.request(), scorer.isCompiled()),
                    ScoringJob.RowLayout.of(plan),
                    rows.positions().get(run)));
        }
        ExecutorPreflight preflight = ExecutorPreflight.prove(spark, folder, Runs.directory(runs.get(0)), inspector);
        ScoringJob job = new ScoringJob(folder, targets, erased.keys(), preflight, counter);
        Splits splits = new Splits(rows.dataset(), rows.inputs());
        List<Split> all = splits.all();
        pieces.set(all.size());
        Map<Integer, List<ScoringJob.Finished>> finished = new TreeMap<>();
        if (targets.stream().noneMatch(target -> target.earlierRuns().isEmpty())) {
            finished.putAll(takeOver(job, all));
        }
        List<Split> left = all.stream()
                .filter(split -> !finished.containsKey(split.index()))
                .toList();
        Streams.forEachPair(
                left.stream(),
                Tasks.collect(splits.map(left, job), inspector.concurrency()).stream(),
                (split, results) -> finished.put(split.index(), results));
        return List.copyOf(finished.values());
    }

    /**
     * Returns the reusable results of earlier runs, by split index. Each Spark task handles many splits, since a task
     * for each split would cost more than the work itself.
     */
    private Map<Integer, List<ScoringJob.Finished>> takeOver(ScoringJob job, List<Split> splits) {
        List<Tuple2<Integer, String>> identities = splits.stream()
                .flatMap(split -> Stream.ofNullable(
                                job.preflight().inspector().describe(split).identity())
                        .map(identity -> new Tuple2<>(split.index(), identity)))
                .toList();
        return spark.context()
                .parallelizePairs(identities, TASKS_PER_CORE * spark.context().defaultParallelism())
                .mapValues(job::takeOver)
                .filter(piece -> !piece._2().isEmpty())
                .collectAsMap();
    }
}
