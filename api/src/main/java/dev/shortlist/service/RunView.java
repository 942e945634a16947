package dev.shortlist.service;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Maps;
import dev.shortlist.Message;
import dev.shortlist.access.Frontend;
import dev.shortlist.drift.Drift;
import dev.shortlist.run.store.Lineage;
import dev.shortlist.run.store.Progress;
import dev.shortlist.run.store.RankedScores;
import dev.shortlist.run.store.RejectReason;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunResult;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.run.store.Runs;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A run, as a caller is shown it.
 *
 * @param snapshots the snapshot ID of each Delta or Iceberg source, as text because JavaScript would round it
 * @param result null until the run's rows have been counted
 * @param slowestPieces null in a list of runs
 */
public record RunView(
        long run,
        Run.Status status,
        @JsonInclude(ALWAYS) @Nullable String segment,
        String source,
        @Nullable Map<String, String> snapshots,
        @JsonInclude(ALWAYS) @Nullable String model,
        @JsonInclude(ALWAYS) @Nullable Integer modelVersion,
        @Nullable String modelSha256,
        @Nullable String author,
        boolean trial,
        String mode,
        boolean ascending,
        Instant asOf,
        @Nullable LocalDate asOfDate,
        @Nullable Instant finishedAt,
        @Nullable Progress progress,
        @JsonUnwrapped @Nullable Result result,
        @Nullable String error,
        @Nullable List<Runs.PieceTiming> slowestPieces) {
    /**
     * What the run found. A run with no model has no engine, ranking or drift.
     *
     * @param fullReason why the run read every row; an incremental run has {@code baseRun}, the run it built on,
     *     instead
     */
    public record Result(
            @Nullable String engine,
            @Nullable String engineReason,
            @Nullable String ranksBy,
            double seconds,
            Rows rows,
            @Nullable String fullReason,
            @Nullable Long baseRun,
            List<RejectReason> rejects,
            List<String> warnings,
            @Nullable Drift drift) {}

    /** @param changes null for a full run */
    public record Rows(
            @JsonUnwrapped RunResult.Rows totals,
            @JsonUnwrapped @Nullable Changes changes) {}

    /** The runs that share one pass over the data. */
    public record Several(List<RunView> runs) {}

    /** What an incremental run did. */
    public record Changes(long entered, long left, long rescored, long fetched) {}

    /** Keys and values are left out unless the clearance covers customer data. */
    static RunView of(
            Run run, Message.Clearance clearance, Frontend frontend, @Nullable List<Runs.PieceTiming> slowest) {
        RunSpec spec = run.spec();
        boolean cleared = clearance != Message.Clearance.EVERYONE;
        Result result = run.result() == null
                ? null
                : resultOf(run.result(), run, cleared ? reason -> reason : RejectReason::withoutExamples);
        return new RunView(
                run.id(),
                run.status(),
                spec.segmentName(),
                spec.source().label(),
                run.snapshots().isEmpty()
                        ? null
                        : new TreeMap<>(Maps.transformValues(run.snapshots(), id -> Long.toString(id.number()))),
                spec.shownModel(),
                spec.modelVersion(),
                spec.hasModel() ? spec.sha256() : null,
                run.author(),
                spec.trial(),
                result == null || result.baseRun == null ? "full" : "incremental",
                spec.ascending(),
                run.asOf(),
                spec.asOfDate(),
                run.finishedAt(),
                run.status() == Run.Status.RUNNING ? run.progress() : null,
                result,
                run.failure() == null ? null : run.failure().inParts().shownWith(clearance, frontend::word),
                slowest == null || cleared
                        ? slowest
                        : slowest.stream().map(RunView::unnamed).toList());
    }

    private static Result resultOf(RunResult found, Run run, UnaryOperator<RejectReason> shown) {
        boolean scored = run.spec().hasModel();
        RankedScores ranking = scored ? run.ranking() : null;
        Lineage.Increment increment = found.lineage().increment();
        Changes changes = increment == null
                ? null
                : new Changes(increment.entered(), increment.left(), increment.rescored(), increment.fetched());
        return new Result(
                scored ? found.engine() : null,
                scored ? found.engineReason() : null,
                scored ? found.ranksBy() : null,
                found.seconds(),
                new Rows(found.rows(), changes),
                found.lineage().fullReason(),
                increment == null ? null : increment.base(),
                found.rejectReasons().stream().map(shown).toList(),
                found.warnings(),
                ranking == null ? null : ranking.drift());
    }

    /** Redacts the name of a piece (one separately read part of the source), which can contain customer keys or partition values. */
    private static Runs.PieceTiming unnamed(Runs.PieceTiming piece) {
        return new Runs.PieceTiming(Message.WITHHELD, piece.rows(), piece.seconds(), piece.attempts());
    }

    /** The model with its version, as in {@code bakery@3}. */
    public String modelTitle() {
        return RunSpec.titleOf(model, modelVersion);
    }
}
