package dev.shortlist.run.rank;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Gathers a {@link Distribution} from scores that arrive in rank order, in parts that can be added together. */
final class DistributionBuilder implements Serializable {
    private static final int BINS = 20;

    private final long total;
    private final double lowest;
    private final double highest;
    private final double[] edges = new double[BINS + 1];
    private final long[] bins = new long[BINS];

    /** For each percentile: the first score, the last score, and the contribution to the mean. A partial builder fills in only its own ranks. */
    private final double[] first = new double[101];

    private final double[] last = new double[101];
    private final double[] shares = new double[101];
    private int percentile = 1;
    private long percentileEnd;
    private int bin;

    DistributionBuilder(long total, double lowest, double highest) {
        this.total = total;
        this.lowest = lowest;
        this.highest = highest;
        Arrays.setAll(edges, index -> edge(lowest, highest, index));
    }

    DistributionBuilder emptyCopy() {
        return new DistributionBuilder(total, lowest, highest);
    }

    void add(long rank, double score) {
        if (rank > percentileEnd) {
            while (end(percentile) < rank) {
                percentile++;
            }
            percentileEnd = end(percentile);
            first[percentile] = rank == end(percentile - 1) + 1 ? score : 0;
        }
        for (int same = percentile; rank == percentileEnd && same <= 100 && end(same) == rank; same++) {
            last[same] = score;
        }
        shares[percentile] += score / total;
        while (bin > 0 && score < edges[bin]) {
            bin--;
        }
        while (bin < BINS - 1 && score >= edges[bin + 1] && lowest < highest) {
            bin++;
        }
        bins[bin]++;
    }

    void add(DistributionBuilder other) {
        Arrays.setAll(bins, i -> bins[i] + other.bins[i]);
        Arrays.setAll(first, i -> first[i] + other.first[i]);
        Arrays.setAll(last, i -> last[i] + other.last[i]);
        Arrays.setAll(shares, i -> shares[i] + other.shares[i]);
    }

    Distribution distribution() {
        List<Distribution.Decile> deciles = new ArrayList<>();
        for (int decile = 1; decile <= 10; decile++) {
            long before = end(10 * decile - 10);
            long count = end(10 * decile) - before;
            if (count > 0) {
                int opening = IntStream.rangeClosed(1, 100)
                        .filter(each -> end(each) > before)
                        .findFirst()
                        .orElseThrow();
                double mean =
                        Arrays.stream(shares, 10 * decile - 9, 10 * decile + 1).sum() * ((double) total / count);
                deciles.add(new Distribution.Decile(decile, count, first[opening], last[10 * decile], mean));
            }
        }
        return new Distribution(
                total,
                lowest,
                highest,
                Arrays.stream(shares).sum(),
                IntStream.range(0, lowest < highest ? BINS : 1)
                        .mapToObj(each -> new Distribution.Bin(edges[each], edges[each + 1], bins[each]))
                        .toList(),
                deciles,
                IntStream.rangeClosed(1, 100)
                        .mapToObj(each -> new Distribution.Percentile(each, end(each), last[each]))
                        .toList());
    }

    private long end(int percent) {
        return (total * percent + 99) / 100;
    }

    /** Returns where a bin starts. It is worked out in decimals, so that a score of 0.3 is in the bin from 0.3. */
    private static double edge(double lowest, double highest, int index) {
        BigDecimal share = BigDecimal.valueOf(index).divide(BigDecimal.valueOf(BINS));
        return BigDecimal.valueOf(highest)
                .subtract(BigDecimal.valueOf(lowest))
                .multiply(share)
                .add(BigDecimal.valueOf(lowest))
                .doubleValue();
    }
}
