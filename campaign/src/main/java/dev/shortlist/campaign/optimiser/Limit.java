package dev.shortlist.campaign.optimiser;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Each offer's contacts times its weight, added up, may be at most so much. Weights are never negative.
 *
 * @param step how much more would be allowed by one more unit of whatever the user limits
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
