package dev.shortlist.campaign.optimiser;

import java.io.Serializable;
import java.util.Arrays;

/** An array of exact sums of {@link Population#whole profits scaled to integers}. Each sum is split over two longs, so billions of terms cannot overflow it. */
public final class ExactSums implements Serializable {
    private static final int LOW_BITS = 21;

    private final long[] halves;

    public ExactSums(int count) {
        halves = new long[2 * count];
    }

    public void add(int sum, long profit) {
        halves[2 * sum] += profit >> LOW_BITS;
        halves[2 * sum + 1] += profit & ((1 << LOW_BITS) - 1);
    }

    public ExactSums merge(ExactSums other) {
        Arrays.setAll(halves, half -> halves[half] + other.halves[half]);
        return this;
    }

    public double get(int sum) {
        return Math.scalb((double) halves[2 * sum], LOW_BITS) + (double) halves[2 * sum + 1];
    }
}
