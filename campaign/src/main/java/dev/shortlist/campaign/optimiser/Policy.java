package dev.shortlist.campaign.optimiser;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import dev.shortlist.key.Keys;
import java.io.Serializable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Decides the offer of each customer or household, and is small enough to send to every executor. Each takes the offer whose
 * profit most exceeds the offer's price (its opportunity cost), unless listed as an exception.
 */
public final class Policy implements Serializable {

    /** The largest share by which a profit is raised to break ties. */
    private static final double NUDGE = 1e-5;

    private final double scale;
    private final boolean nudged;
    private final long[] prices;
    private final long[] exceptions;
    private final byte[] options;

    /** A quick filter, indexed by the top 22 bits of a customer's or household's hash. A clear bit means that their offer is not set by an exception. */
    private final BitSet filter = new BitSet();

    private Policy(double scale, boolean nudged, long[] prices, SortedMap<Long, Integer> exceptions) {
        this.scale = scale;
        this.nudged = nudged;
        this.prices = prices;
        this.exceptions = Longs.toArray(exceptions.keySet());
        options = Bytes.toArray(exceptions.values());
        exceptions.keySet().forEach(hash -> filter.set(slot(hash)));
    }

    /** @param nudged whether each profit is raised by a tiny hash-based share, since no price can separate customers who tie */
    static Policy of(double scale, boolean nudged, long[] prices) {
        return new Policy(scale, nudged, prices, new TreeMap<>());
    }

    /** @param changes by hash, the new offer of a customer or household; the number of offers stands for no offer */
    Policy with(Map<Long, Integer> changes) {
        SortedMap<Long, Integer> all = new TreeMap<>(changes);
        IntStream.range(0, exceptions.length).forEach(i -> all.putIfAbsent(exceptions[i], (int) options[i]));
        return new Policy(scale, nudged, prices, all);
    }

    /**
     * Returns the index of a customer's or household's offer, or the number of offers if they get none.
     *
     * @param profits an output array, filled with the profits, scaled to integers, that the choice is based on
     */
    public int choose(Units units, int unit, long[] profits) {
        long hash = units.hash(unit);
        int best = prices.length;
        long bestSurplus = 0;
        for (int offer = 0; offer < prices.length; offer++) {
            long profit = Population.whole(units.profit(unit, offer), scale);
            if (nudged) {
                profit += (long) ((double) profit * NUDGE * 0x1p-53 * (double) (Keys.mix(hash + offer) >>> 11));
            }
            profits[offer] = profit;
            if (profit - prices[offer] > bestSurplus) {
                best = offer;
                bestSurplus = profit - prices[offer];
            }
        }
        int exception = filter.get(slot(hash)) ? Arrays.binarySearch(exceptions, hash) : -1;
        return exception < 0 ? best : options[exception];
    }

    double scale() {
        return scale;
    }

    private static int slot(long hash) {
        return (int) (hash >>> 42);
    }
}
