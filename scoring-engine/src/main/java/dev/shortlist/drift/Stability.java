package dev.shortlist.drift;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.math3.stat.inference.ChiSquareTest;
import org.apache.commons.math3.stat.inference.GTest;

/** The population stability index (PSI) of a column between two runs, with bins taken from the earlier run. */
final class Stability {
    private static final int MAX_CATEGORIES = 20;

    /** The share that is assumed for an empty bin, since the logarithm of zero is infinite. */
    private static final double EMPTY = 1e-4;

    private Stability() {}

    static double between(Histogram reference, Histogram now) {
        return of(binned(reference, reference, now));
    }

    /**
     * Returns the p-value of the difference between two histograms. The bins come from both samples together, because
     * the commonest categories of one sample are partly so by luck.
     */
    static double chance(Histogram reference, Histogram now) {
        Histogram.Builder both =
                new Histogram.Builder(Integer.highestOneBit(reference.buckets().length + now.buckets().length + 1) * 2);
        both.add(reference);
        both.add(now);
        return chance(binned(both.build(), reference, now));
    }

    /** Returns the p-value for two rows of counts: the larger of the chi-square test's and the G-test's, which err on different sparse tables. */
    static double chance(long[][] bins) {
        int[] used = IntStream.range(0, bins[0].length)
                .filter(bin -> bins[0][bin] + bins[1][bin] > 0)
                .toArray();
        long[][] table = Arrays.stream(bins)
                .map(counts -> Arrays.stream(used).mapToLong(bin -> counts[bin]).toArray())
                .toArray(long[][]::new);
        return used.length < 2
                        || Arrays.stream(table)
                                .anyMatch(counts -> Arrays.stream(counts).sum() == 0)
                ? 1
                : Math.max(
                        new ChiSquareTest().chiSquareTest(table),
                        new GTest().gTestDataSetsComparison(table[0], table[1]));
    }

    /** The counts of two histograms in the same bins, which are the deciles or commonest categories of {@code basis}. */
    private static long[][] binned(Histogram basis, Histogram reference, Histogram now) {
        int shift = Math.max(reference.shift(), now.shift());
        // Each value is rounded up to the top of its bucket in the coarser of the two histograms.
        long low = (1L << shift) - 1;
        if (!basis.text()) {
            return binned(reference, now, deciles(basis, low));
        }
        List<Long> commonest = IntStream.range(0, basis.buckets().length)
                .boxed()
                .sorted(Comparator.comparingLong(i -> -basis.counts()[i]))
                .map(i -> basis.buckets()[i] << basis.shift() | low)
                .distinct()
                .limit(MAX_CATEGORIES)
                .toList();
        return binned(reference, now, commonest.size() + 1, code -> commonest.indexOf(code | low) + 1);
    }

    /** @param ends the highest encoded value of each bin but the last, which is open */
    static long[][] binned(Histogram reference, Histogram now, long[] ends) {
        return binned(reference, now, ends.length + 1, code -> {
            int found = Arrays.binarySearch(ends, code);
            return found < 0 ? -found - 1 : found;
        });
    }

    /** Returns the upper ends of the decile bins. A value with over a tenth of the rows gets its own bin, so that a shift to either side shows. */
    private static long[] deciles(Histogram reference, long low) {
        long total = Arrays.stream(reference.counts()).sum();
        LongStream.Builder ends = LongStream.builder();
        long before = 0;
        for (int i = 0; i < reference.buckets().length; i++) {
            long code = reference.buckets()[i] << reference.shift();
            long through = before + reference.counts()[i];
            boolean heavy = 10 * reference.counts()[i] > total;
            if (heavy) {
                ends.add((code & ~low) - 1);
            }
            if (heavy || (through < total && 10 * through / total > 10 * before / total)) {
                ends.add(code | low);
            }
            before = through;
        }
        return ends.build().sorted().distinct().toArray();
    }

    private static long[][] binned(Histogram reference, Histogram now, int bins, LongToIntFunction binOfCode) {
        return new long[][] {reference.binned(bins, binOfCode), now.binned(bins, binOfCode)};
    }

    static double of(long[][] bins) {
        double[] expected = shares(bins[0]);
        double[] actual = shares(bins[1]);
        return IntStream.range(0, expected.length)
                .mapToDouble(bin -> (actual[bin] - expected[bin]) * Math.log(actual[bin] / expected[bin]))
                .sum();
    }

    private static double[] shares(long[] counts) {
        double total = (double) Arrays.stream(counts).sum();
        return Arrays.stream(counts)
                .mapToDouble(count -> count == 0 ? EMPTY : count / total)
                .toArray();
    }
}
