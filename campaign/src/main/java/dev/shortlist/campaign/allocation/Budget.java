package dev.shortlist.campaign.allocation;

import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.StateCode;
import dev.shortlist.campaign.definition.Campaign;
import java.math.BigDecimal;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;

/** Keeps the selected top customers within the campaign's single budget, across all groups and ties. The best ranks are paid for first. */
final class Budget {
    private Budget() {}

    /**
     * Returns the worst rank that the budget can pay for, or empty if it can pay for everyone whom the other limits select.
     *
     * @param cut each eligible customer's verdict under the campaign's limits other than the budget, such as {@code top}
     */
    static OptionalLong lastRank(Campaign campaign, Candidates candidates, JavaRDD<byte[]> codes, JavaRDD<byte[]> cut) {
        if (campaign.cut().budget() == null) {
            return OptionalLong.empty();
        }
        JavaRDD<int[]> taken = codes.zip(cut)
                .map(part -> IntStream.range(0, part._1().length)
                        .filter(row -> part._1()[row] == StateCode.ELIGIBLE && part._2()[row] == 0)
                        .toArray());
        List<Integer> counts = taken.map(rows -> rows.length).collect();
        long left = affordable(campaign, candidates.count());
        for (int partition = 0; partition < counts.size(); partition++) {
            if (left < counts.get(partition)) {
                int firstUnpaid = (int) left;
                int row = taken.map(rows -> rows[firstUnpaid])
                        .collectPartitions(new int[] {partition})[0]
                        .get(0);
                return OptionalLong.of(candidates.layout().firstRank(partition) + row - 1);
            }
            left -= counts.get(partition);
        }
        return OptionalLong.empty();
    }

    /** Returns the largest number of customers that the budget allows to be selected, up to {@code most}. Controls cost nothing. */
    static long affordable(Campaign campaign, long most) {
        BigDecimal budget = campaign.cut().budget();
        if (budget == null) {
            return most;
        }
        long low = 0;
        long high = most;
        while (low < high) {
            long middle = (low + high + 1) / 2;
            if (requireNonNull(campaign.cut().costOf(middle - campaign.controlsAmong(middle)))
                            .compareTo(budget)
                    <= 0) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }
}
