package dev.shortlist.campaign.optimiser;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.List;

/** Computes the profit of a greedy baseline: the offers are filled in written order, each with the best remaining customers that the limits allow. */
public final class WrittenOrder {
    private static final int DIGIT_BITS = 16;
    private static final int HASH_BITS = 32;

    private WrittenOrder() {}

    public static double profit(Population population, List<Limit> limits, ContactedShare contacted) {
        long[] counts = new long[population.offers()];
        long[] cutoffs = new long[0];
        double profit = 0;
        for (int offer = 0; offer < counts.length; offer++) {
            long most = contacted.contactsForAll(population.paying()[offer]);
            long left = contacted.selectedFor(room(contacted.contactsAmong(counts), offer, most, limits));
            long cutoff = 0;
            // The cutoff sort key is found one digit at a time. Every customer at or above it gets the offer.
            for (int known = 0; known < Long.SIZE; known += DIGIT_BITS) {
                Digits digits = count(population, cutoffs, cutoff, known);
                int digit = digits.counts.length - 1;
                for (; digit >= 0 && digits.counts[digit] <= left; digit--) {
                    left -= digits.counts[digit];
                    counts[offer] += digits.counts[digit];
                    profit += digits.profits.get(digit);
                }
                int shift = Long.SIZE - DIGIT_BITS - known;
                if (digit < 0 || left == 0 || shift == 0) {
                    cutoff += (digit + 1L) << shift;
                    break;
                }
                cutoff += (long) digit << shift;
            }
            cutoffs = Longs.concat(cutoffs, new long[] {cutoff});
        }
        return profit / population.scale();
    }

    private static Digits count(Population population, long[] cutoffs, long prefix, int known) {
        double scale = population.scale();
        return population.tally(() -> new Digits(scale, cutoffs, prefix, known));
    }

    /** Returns the most contacts that the limits allow an offer, given the counts of the earlier offers. */
    private static long room(long[] counts, int offer, long most, List<Limit> limits) {
        long[] tried = counts.clone();
        long low = 0;
        for (long high = most; low < high; ) {
            tried[offer] = (low + high + 1) / 2;
            if (Limit.allAllow(limits, tried)) {
                low = tried[offer];
            } else {
                high = tried[offer] - 1;
            }
        }
        return low;
    }

    /**
     * Counts, by the next digit of their sort keys (profit, then hash), the customers or households that no earlier offer has taken and whose keys start with a prefix.
     *
     * @param cutoffs the lowest sort key (profit, then hash) that each earlier offer takes
     */
    private record Digits(double scale, long[] cutoffs, long prefix, int known, long[] counts, ExactSums profits)
            implements Population.Tally<Digits> {
        Digits(double scale, long[] cutoffs, long prefix, int known) {
            this(scale, cutoffs, prefix, known, new long[1 << DIGIT_BITS], new ExactSums(1 << DIGIT_BITS));
        }

        @Override
        public void add(Units units) {
            int offer = cutoffs.length;
            long mask = ~(-1L >>> known);
            for (int unit = units.count() - 1; unit >= 0; unit--) {
                long key = key(units, unit, offer);
                if (key >= 0 && (key & mask) == prefix && !isTaken(units, unit)) {
                    int digit = (int) (key << known >>> (Long.SIZE - DIGIT_BITS));
                    counts[digit]++;
                    profits.add(digit, Population.whole(units.profit(unit, offer), scale));
                }
            }
        }

        @Override
        public Digits merge(Digits other) {
            Arrays.setAll(counts, digit -> counts[digit] + other.counts[digit]);
            profits.merge(other.profits);
            return this;
        }

        private boolean isTaken(Units units, int unit) {
            for (int offer = 0; offer < cutoffs.length; offer++) {
                if (key(units, unit, offer) >= cutoffs[offer]) {
                    return true;
                }
            }
            return false;
        }

        /** A customer's sort key for an offer: the leading bits of the profit, and then some of the hash to break ties; -1 if the offer does not pay. */
        private long key(Units units, int unit, int offer) {
            long profit = Population.whole(units.profit(unit, offer), scale);
            return profit == 0
                    ? -1
                    : profit >>> (Population.PROFIT_BITS - 30) << HASH_BITS | ~units.hash(unit) >>> HASH_BITS;
        }
    }
}
