package dev.shortlist.run.score;

import com.google.common.base.Throwables;
import dev.shortlist.model.Disagreement;
import dev.shortlist.registry.ModelFiles;
import dev.shortlist.run.plan.Plan;
import dev.shortlist.run.store.RunHeartbeat;
import dev.shortlist.run.store.Runs;
import dev.shortlist.source.Piece;
import dev.shortlist.spark.Meter;
import dev.shortlist.spark.Spark;
import dev.shortlist.spark.Split;
import dev.shortlist.spark.Tasks;
import dev.shortlist.storage.Folder;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.api.java.JavaRDD;

/** Scores all the rows of a plan. If the compiled model and JPMML disagree on one, JPMML scores them all again. */
public record Scoring(Folder folder, Spark spark, ModelFiles models, long run, RunHeartbeat heartbeat) {
    /** @param earlierRuns those whose unchanged pieces may be taken over */
    public ScoredPieces score(Plan plan, List<Long> earlierRuns) {
        AtomicInteger pieces = new AtomicInteger(1);
        try {
            return new ScoredPieces(
                    plan,
                    heartbeat.stage(
                            "scoring",
                            meter -> (double) meter.tasks() / Math.max(1, pieces.get()),
                            counter -> runJob(plan, earlierRuns, counter, pieces)),
                    List.of());
        } catch (Exception e) {
            Optional<Throwable> disagreement = Throwables.getCausalChain(e).stream()
                    .filter(Disagreement.class::isInstance)
                    .findFirst();
            if (disagreement.isEmpty()) {
                throw e;
            }
            return score(
                    plan.onReference(
                            "on a row of this run " + disagreement.get().getMessage()),
                    earlierRuns);
        }
    }

    /** @param pieces set to how many there are, before any is read */
    private List<PieceResult> runJob(Plan plan, List<Long> earlierRuns, Meter.Counter counter, AtomicInteger pieces) {
        String sha256 = plan.spec().sha256();

        Piece.Inspector inspector = plan.table().pieces();
        JavaRDD<PieceResult> job = Split.map(
                plan.rows(),
                new ScoringJob(
                        folder,
                        Runs.directory(run),
                        earlierRuns,
                        ExecutorPreflight.prove(spark, folder, Runs.directory(run), inspector),
                        new ScoringJob.Model(
                                sha256, plan.scorer().request(), plan.scorer().isCompiled()),
                        ScoringJob.RowLayout.of(plan),
                        counter));
        pieces.set(job.getNumPartitions());
        return Tasks.collect(job, inspector.concurrency());
    }
}
