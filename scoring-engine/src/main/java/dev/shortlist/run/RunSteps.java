package dev.shortlist.run;

import dev.shortlist.model.Scorer;
import dev.shortlist.run.incremental.IncrementalScoring;
import dev.shortlist.run.rank.Ranker;
import dev.shortlist.run.retention.RunCleanup;
import dev.shortlist.run.score.ScoredPieces;
import dev.shortlist.run.score.Scoring;
import dev.shortlist.run.store.RankedScores;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunLease;
import dev.shortlist.run.store.RunResult;
import dev.shortlist.run.store.Runs;
import dev.shortlist.spark.Spark;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The steps that each run of a pass takes by itself, once its rows are scored. {@link Runner} takes them in order. */
final class RunSteps {
    private final Scoring scoring;
    private final RunLease lease;
    private final Runs runs;

    private final Instant start;
    private final Run run;
    private @Nullable RunResult resultSoFar;

    RunSteps(Scoring scoring, RunLease lease, Runs runs, Instant start) {
        this.scoring = scoring;
        this.lease = lease;
        this.runs = runs;

        this.start = start;
        run = runs.get(lease.run());
    }

    /** Accounts for the rows, and throws if they may not be published. */
    RunResult check(IncrementalScoring.Scored scored) {
        if (!lease.renew(null)) {
            throw new CancellationException();
        }
        ScoredPieces pieces = scored.pieces();
        lease.recordPieces(pieces.pieces().stream()
                .map(piece -> new Runs.PieceTiming(piece.label(), piece.read(), piece.seconds(), piece.attempts()))
                .toList());
        Scorer scorer = pieces.plan().scorer();
        RunResult result = new RunResult(
                scorer.engineName(),
                scorer.reason(),
                scorer.score().toString(),
                pieces.rows(),
                pieces.reasons(),
                pieces.warnings(),
                scored.source(),
                pieces.unseenInputs(),
                pieces.rejects(),
                pieces.plan().spelling(),
                scored.lineage(),
                seconds());
        resultSoFar = result;
        PublishChecks checks = new PublishChecks(pieces);
        checks.checkCounts(runs);
        return scoring.heartbeat().stage("checking", meter -> 0, counter -> {
            checks.checkKeys(scoring.spark(), scoring.folder());
            return result;
        });
    }

    Ranker.Ranked rank(IncrementalScoring.Scored scored) {
        Ranker.Input input = scored.pieces().toRank();
        String directory = Runs.directory(run.id()) + "/scores-" + lease.token();
        return scoring.heartbeat()
                .stage(
                        "ranking",
                        meter -> (double) meter.rows() / input.rows(),
                        counter -> Ranker.rank(scoring.spark(), scoring.folder(), input, directory, counter));
    }

    void publish(IncrementalScoring.Scored scored, RunResult result, Ranker.Ranked ranked) {
        RunProfile profile = RunProfile.of(run, lease, scored, ranked.histogram(), runs, scoring.folder());
        lease.publish(
                result.finishedAfter(seconds()),
                new RankedScores(ranked.rows(), ranked.distribution(), profile.file(), profile.drift()));
        Run ended = runs.get(run.id());
        if (ended.status() == Run.Status.SUCCEEDED) {
            new RunCleanup(scoring.folder(), runs).tidy(ended, scored);
        }
    }

    void fail(Throwable cause) {
        if (scoring.heartbeat().isStopped() || Spark.isShuttingDown() || cause instanceof CancellationException) {
            lease.interrupt();
        } else {
            LoggerFactory.getLogger(RunSteps.class).warn("Run {} failed", run.id(), cause);
            lease.fail(resultSoFar, Spark.explain(cause));
        }
    }

    private double seconds() {
        return Duration.between(start, Instant.now()).toMillis() / 1e3;
    }
}
