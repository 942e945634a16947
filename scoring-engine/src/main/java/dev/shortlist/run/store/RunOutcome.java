package dev.shortlist.run.store;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Streams;
import dev.shortlist.erasure.Copies;
import dev.shortlist.erasure.RowEraser;
import dev.shortlist.storage.StoredRows;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored outcome of a run that got as far as counting its rows.
 *
 * @param ranking the ranked scores; null unless the run is published
 */
public record RunOutcome(
        @JsonUnwrapped RunResult result,
        @JsonUnwrapped @Nullable RankedScores ranking) {

    /** The files of a run that hold customer rows, which an erasure must search. */
    public List<RowEraser.Target> files(long run) {
        String home = Runs.directory(run);
        return Streams.concat(
                        RowEraser.Target.of(home, result.rejects(), RowEraser.Kind.PLAIN),
                        Stream.ofNullable(ranking)
                                .flatMap(ranked -> RowEraser.Target.of(home, ranked.scores(), RowEraser.Kind.RANKED)),
                        Stream.ofNullable(ranking)
                                .flatMap(ranked -> Stream.ofNullable(ranked.sample()))
                                .flatMap(sample -> RowEraser.Target.of(home, sample, RowEraser.Kind.PLAIN)))
                .toList();
    }

    /** Returns this outcome with erased customers removed from its files and reject examples. The row totals do not change. */
    public RunOutcome in(Copies copies) {
        List<RejectReason> reasons = result.rejectReasons().stream()
                .map(reason -> reason.without(example -> copies.keys().contains(example.key())))
                .toList();
        StoredRows sample = ranking == null ? null : ranking.sample();
        return new RunOutcome(
                result.withRejectReasons(reasons).withRejects(copies.of(result.rejects(), RowEraser.Kind.PLAIN)),
                ranking == null
                        ? null
                        : ranking.withScores(copies.of(ranking.scores(), RowEraser.Kind.RANKED))
                                .withSample(sample == null ? null : copies.of(sample, RowEraser.Kind.PLAIN)));
    }
}
