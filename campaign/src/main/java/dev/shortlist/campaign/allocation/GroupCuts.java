package dev.shortlist.campaign.allocation;

import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.KeyTexts;
import dev.shortlist.campaign.candidates.Partitions;
import dev.shortlist.campaign.candidates.SelectionState;
import dev.shortlist.campaign.candidates.StateCode;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.history.Waterfall;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * The totals of each group, for a campaign that selects its top customers separately in each group, such as each region.
 *
 * @param largest the groups with the most eligible customers, up to {@link #MAX_LISTED}
 */
public record GroupCuts(List<Waterfall.Group> largest, long count) {
    private static final int MAX_LISTED = 1000;

    /** @param bestRank the group's best rank, which orders groups of equal size */
    private record Tally(
            String name,
            long bestRank,
            double cutoff,
            long eligible,
            long selected,
            long contacted,
            long tied,
            long tiedSelected)
            implements Serializable, Comparable<Tally> {
        Tally plus(Tally other) {
            return new Tally(
                    name,
                    Math.min(bestRank, other.bestRank),
                    cutoff,
                    eligible + other.eligible,
                    selected + other.selected,
                    contacted + other.contacted,
                    tied + other.tied,
                    tiedSelected + other.tiedSelected);
        }

        @Override
        public int compareTo(Tally other) {
            return eligible != other.eligible
                    ? Long.compare(other.eligible, eligible)
                    : Long.compare(bestRank, other.bestRank);
        }
    }

    public static GroupCuts of(Campaign campaign, SelectionState state, JavaRDD<double[]> cutoffs) {
        Candidates candidates = state.candidates();
        int cutStep = state.steps().size() - 1;

        Candidates.Layout layout = candidates.layout();
        JavaRDD<Tuple2<String, Tally>> parts = Partitions.flatMap(
                state.codes()
                        .zip(candidates
                                .texts("cut", requireNonNull(campaign.cut().per()))
                                .map(KeyTexts::groups)),
                candidates.scores().zip(cutoffs),
                (partition, rows, scored) ->
                        tally(layout.firstRank(partition), rows._1(), rows._2(), scored._1(), scored._2(), cutStep));
        JavaRDD<Tally> tallies =
                JavaPairRDD.fromJavaRDD(parts).reduceByKey(Tally::plus).values();
        List<Tally> largest = tallies.takeOrdered(MAX_LISTED);

        return new GroupCuts(
                largest.stream()
                        .map(group -> new Waterfall.Group(
                                group.name,
                                group.eligible,
                                group.selected,
                                Double.isNaN(group.cutoff) ? null : group.cutoff,
                                new Waterfall.Ties(group.tied, group.tiedSelected),
                                campaign.cut().costOf(group.contacted)))
                        .toList(),
                largest.size() < MAX_LISTED ? largest.size() : tallies.count());
    }

    private static Iterator<Tuple2<String, Tally>> tally(
            long firstRank, byte[] codes, KeyTexts.Groups names, double[] scores, double[] cutoffs, int cutStep) {
        Map<String, Tally> groups = new HashMap<>();
        for (int row : SelectionState.reachingCut(codes, cutStep)) {
            long selected = StateCode.isSelected(codes[row]) ? 1 : 0;
            int tied = scores[row] == cutoffs[row] ? 1 : 0;
            int contacted = StateCode.isContacted(codes[row]) ? 1 : 0;
            Tally one = new Tally(
                    names.names().get(names.ofRow()[row]),
                    firstRank + row,
                    cutoffs[row],
                    1,
                    selected,
                    contacted,
                    tied,
                    tied * selected);
            groups.merge(one.name, one, Tally::plus);
        }
        return groups.entrySet().stream()
                .map(group -> new Tuple2<>(group.getKey(), group.getValue()))
                .iterator();
    }
}
