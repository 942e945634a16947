package dev.shortlist.campaign.candidates;

import dev.shortlist.campaign.history.Waterfall;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * What has been decided so far about the customers of a run. Each stage of a selection takes this and gives the next.
 *
 * @param codes a {@link StateCode} for each customer
 * @param steps the rules that have been applied
 */
public record SelectionState(Candidates candidates, JavaRDD<byte[]> codes, List<Waterfall.Step> steps) {
    public static SelectionState allEligible(Candidates candidates) {
        return new SelectionState(candidates, candidates.filled(StateCode.ELIGIBLE), List.of());
    }

    /** Returns how many customers no rule has removed. */
    public long remaining() {
        return steps.isEmpty()
                ? candidates.count()
                : steps.get(steps.size() - 1).remaining();
    }

    /** Returns the state after one more rule, which removes each remaining customer whose verdict is not KEEP. */
    public SelectionState after(String rule, JavaRDD<byte[]> verdicts) {
        int step = steps.size();
        JavaRDD<Tuple2<byte[], long[]>> applied =
                candidates.keep(codes.zip(verdicts).map(part -> {
                    byte[] after = part._1().clone();
                    long[] counts = new long[Verdict.LOOSE + 1];
                    for (int row = 0; row < after.length; row++) {
                        byte verdict = part._2()[row];
                        if (after[row] == StateCode.ELIGIBLE) {
                            counts[verdict]++;
                            after[row] = verdict == Verdict.KEEP ? after[row] : StateCode.removed(step, verdict);
                        }
                    }
                    return new Tuple2<>(after, counts);
                }));
        long[] counts = CodeCounts.sum(applied.map(Tuple2::_2));
        long passed = counts[Verdict.KEEP];
        Waterfall.Step added =
                new Waterfall.Step(rule, remaining() - passed, passed, counts[Verdict.UNKNOWN], counts[Verdict.LOOSE]);
        return new SelectionState(
                candidates,
                applied.map(Tuple2::_1),
                Stream.concat(steps.stream(), Stream.of(added)).toList());
    }

    /** The rows of one partition that had passed every rule before the last step, which selects the top customers. */
    public static int[] reachingCut(byte[] codes, int cutStep) {
        return IntStream.range(0, codes.length)
                .filter(row -> StateCode.isSelected(codes[row]) || StateCode.stepOf(codes[row]) == cutStep)
                .toArray();
    }
}
