package dev.shortlist.campaign.optimiser;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A linear constraint: the sum of each offer's contacts times its weight may not exceed {@code most}. Weights are never negative.
 *
 * @param step how much {@code most} grows if the user's limit grows by one contact or one unit of money
 */
public record Limit(double[] weights, double most, double step) {
    double usedBy(long[] counts) {
        return IntStream.range(0, weights.length)
                .mapToDouble(offer -> weights[offer] * counts[offer])
                .sum();
    }

    Limit withMost(double other) {
        return new Limit(weights, other, step);
    }

    static boolean allAllow(List<Limit> limits, long[] counts) {
        return limits.stream().allMatch(limit -> limit.usedBy(counts) <= limit.most);
    }
}
