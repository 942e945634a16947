package dev.shortlist.campaign.measure;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.Replies;
import dev.shortlist.campaign.candidates.Verdict;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * The customers of one partition of a run, in rank order, with their outcomes.
 *
 * @param scores NaN in the place of an erased customer
 * @param outcomes null for a customer who has no row in the source
 */
record RankedOutcomes(
        int partition,
        long firstRank,
        double[] scores,
        @Nullable Outcome[] outcomes) {
    /**
     * What a {@link CurveWalk} needs to know of a partition to start after it.
     *
     * @param percentiles the counts by percentile of the run's ranks, from 0 to 99
     * @param beforeLastTie the counts of the customers who score better than the partition's last
     * @param scores how many different scores the partition has, the best of which is {@code first}
     */
    record Totals(
            SortedMap<Integer, Counts.Running> percentiles,
            Counts.Running all,
            Counts.Running beforeLastTie,
            long scores,
            double first,
            double last)
            implements Serializable {}

    /** @param replies each customer's packed {@link Outcome} */
    static JavaRDD<RankedOutcomes> of(Candidates candidates, JavaRDD<byte[]> replies) {
        Candidates.Layout layout = candidates.layout();
        return candidates
                .partitions()
                .zip(candidates.scores().zip(candidates.gaps()))
                .zipPartitions(replies, (only, blocks) -> {
                    Tuple2<Integer, Tuple2<double[], byte[]>> part = only.next();
                    double[] scores = part._2()._1().clone();
                    Arrays.setAll(scores, row -> part._2()._2()[row] == Verdict.KEEP ? scores[row] : Double.NaN);
                    @Nullable Outcome[] outcomes = new Outcome[scores.length];
                    Replies.forEach(blocks, (reply, row) -> outcomes[row] = new Outcome().add(reply));
                    return List.of(new RankedOutcomes(part._1(), layout.firstRank(part._1()), scores, outcomes))
                            .iterator();
                });
    }

    /** @param ranks how many ranks the run has */
    Totals totals(long ranks) {
        double[] present =
                Arrays.stream(scores).filter(score -> !Double.isNaN(score)).toArray();
        double last = present.length == 0 ? Double.NaN : present[present.length - 1];
        SortedMap<Integer, Counts.Running> percentiles = new TreeMap<>();
        Counts.Running beforeLastTie = new Counts.Running();
        for (int row = 0; row < scores.length; row++) {
            if (!Double.isNaN(scores[row])) {
                percentiles
                        .computeIfAbsent((int) ((firstRank + row - 1) * 100 / ranks), unused -> new Counts.Running())
                        .add(scores[row], outcomes[row]);
                if (scores[row] != last) {
                    beforeLastTie.add(scores[row], outcomes[row]);
                }
            }
        }
        return new Totals(
                percentiles,
                percentiles.values().stream().reduce(new Counts.Running(), Counts.Running::add),
                beforeLastTie,
                IntStream.range(0, present.length)
                        .filter(i -> i == 0 || present[i] != present[i - 1])
                        .count(),
                present.length == 0 ? Double.NaN : present[0],
                last);
    }
}
