package dev.shortlist.run;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.shortlist.ShortlistException;
import dev.shortlist.commit.Committer;
import dev.shortlist.erasure.Copies;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.erasure.ErasedText;
import dev.shortlist.model.Scorer;
import dev.shortlist.run.incremental.IncrementalScoring;
import dev.shortlist.run.plan.Pass;
import dev.shortlist.run.rank.Ranker;
import dev.shortlist.run.retention.RunCleanup;
import dev.shortlist.run.score.PieceResult;
import dev.shortlist.run.score.ScoredPieces;
import dev.shortlist.run.score.Scoring;
import dev.shortlist.run.store.RankedScores;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunLease;
import dev.shortlist.run.store.RunOutcome;
import dev.shortlist.run.store.RunResult;
import dev.shortlist.run.store.Runs;
import dev.shortlist.source.Origin;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.StoredRows;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The steps that each run takes by itself, once the scan that it may share with other runs has scored its rows. {@link Runner} takes them in order. */
final class RunSteps {
    private final Scoring scoring;
    private final RunLease lease;
    private final Runs runs;

    private final Instant start;

    private final Committer committer;
    private final Run run;
    private @Nullable RunResult resultSoFar;

    RunSteps(Scoring scoring, RunLease lease, Runs runs, Committer committer, Instant start) {
        this.committer = committer;
        this.scoring = scoring;
        this.lease = lease;
        this.runs = runs;

        this.start = start;
        run = runs.get(lease.run());
    }

    long runId() {
        return run.id();
    }

    /** Records the source's snapshot ids before any row is read, so that a resumed run reads the same snapshots. */
    void noteSnapshots(Pass pass) {
        Optional.of(pass.table().snapshot().ids()).filter(ids -> !ids.isEmpty()).ifPresent(lease::noteSnapshots);
    }

    /** Accounts for the rows, and throws if they may not be published. */
    RunResult check(IncrementalScoring.Scored scored) {
        if (!lease.renew(null)) {
            throw new CancellationException();
        }
        ScoredPieces pieces = scored.pieces();
        lease.recordPieces(Stream.concat(
                        pieces.pieces().stream()
                                .map(piece -> new Runs.PieceTiming(
                                        labelOf(piece), piece.read(), piece.seconds(), piece.attempts())),
                        Stream.ofNullable(scored.lineage().increment())
                                .filter(unused -> pieces.carried().count() > 0)
                                .map(increment -> new Runs.PieceTiming(
                                        "kept from run " + increment.base(),
                                        pieces.carried().count(),
                                        0,
                                        1)))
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
                        meter -> (double) meter.rows() / input.total(),
                        counter -> Ranker.rank(scoring.spark(), scoring.folder(), input, directory, counter));
    }

    void publish(IncrementalScoring.Scored scored, RunResult result, Ranker.Ranked ranked) {
        RunProfile profile = RunProfile.of(run, lease, scored, ranked.histogram(), runs, scoring.folder());
        StoredRows sample = scored.pieces()
                .writeSample(scoring.folder(), Runs.directory(run.id()) + "/sample/" + lease.token() + ".parquet");
        publishWithoutErased(new RunOutcome(
                result.withSeconds(seconds()),
                new RankedScores(ranked.rows(), ranked.distribution(), profile.file(), profile.drift(), sample)));
        Run ended = runs.get(run.id());
        if (ended.status() == Run.Status.SUCCEEDED) {
            new RunCleanup(scoring.folder(), runs).tidy(ended, scored);
        }
    }

    /** Publishes the run, first removing any customers who were erased after it began to read its source. */
    private void publishWithoutErased(RunOutcome found) {
        AtomicReference<RunOutcome> latest = new AtomicReference<>(found);
        committer.run(attempt -> {
            RunOutcome before = requireNonNull(latest.get());
            RunOutcome outcome = lastErasure() == scoring.erased().version() ? before : withoutErased(before);
            latest.set(outcome);
            return attempt.commit(() -> {
                lease.publish(outcome);
                return outcome;
            });
        });
    }

    private RunOutcome withoutErased(RunOutcome outcome) {
        ErasedKeys erased =
                committer.erasures().of(run.spec().keyedEntity().orElseThrow()).keys();
        Copies copies = new Copies(scoring.spark(), scoring.folder(), erased);
        copies.make(outcome.files(run.id()));
        outcome.files(run.id()).stream()
                .map(target -> target.part().file())
                .filter(file ->
                        file.contains("/" + Copies.PREFIX) && copies.of(file).isPresent())
                .forEach(scoring.folder()::delete);
        return outcome.in(copies);
    }

    void fail(Throwable cause) {
        boolean overtaken = lastErasure() != scoring.erased().version();
        if (overtaken && lease.renew(null)) {
            scoring.folder().delete(Runs.directory(run.id()));
        }
        if (scoring.heartbeat().isStopped()
                || Spark.isShuttingDown()
                || Throwables.getRootCause(cause) instanceof CancellationException) {
            lease.interrupt();
        } else if (overtaken) {
            ShortlistException failure = Spark.explain(cause);
            lease.fail(
                    null,
                    ShortlistException.of(failure.code(), List.of(ErasedText.withoutValues(failure.message())), null));
        } else {
            LoggerFactory.getLogger(RunSteps.class).warn("Run {} failed", run.id(), cause);
            lease.fail(resultSoFar, Spark.explain(cause));
        }
    }

    private long lastErasure() {
        return run.spec().keyedEntity().map(committer.erasures()::version).orElse(0L);
    }

    /** Returns the label of a piece (a partition of the source). A database piece is labelled with its first and last keys, so erased keys are masked. */
    private String labelOf(PieceResult piece) {
        return run.spec().source().definition().origin() instanceof Origin.Jdbc
                ? new ErasedText(scoring.erased().keys()).fromLabel(piece.label())
                : piece.label();
    }

    private double seconds() {
        return Duration.between(start, Instant.now()).toMillis() / 1e3;
    }
}
