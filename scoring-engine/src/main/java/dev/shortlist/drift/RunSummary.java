package dev.shortlist.drift;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Maps;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.inference.ChiSquareTest;

/**
 * What a release needs to know of a run to tell whether a later run's data is broken.
 *
 * @param missingShares by input, the share of the rows that had no value
 */
public record RunSummary(
        @JsonProperty("run") long run,
        @JsonProperty("scores") Histogram scores,
        @JsonProperty("missing_shares") Map<String, Double> missingShares) {
    /** @param chance how often two samples of these sizes from one population would differ at least as much */
    public record Shift(double psi, double chance) {}

    public static RunSummary of(long run, Profile profile) {
        return new RunSummary(
                run,
                profile.score(),
                new LinkedHashMap<>(Maps.transformValues(
                        profile.inputs(),
                        input -> (double) input.missing()
                                / Math.max(
                                        1,
                                        input.missing()
                                                + Arrays.stream(input.counts()).sum()))));
    }

    /** Compares the scores in the bins of the PSI, by the chi-square test of homogeneity. */
    public Shift scoreShiftSince(RunSummary before) {
        long[][] bins = Stability.binned(before.scores, scores);
        int[] used = IntStream.range(0, bins[0].length)
                .filter(bin -> bins[0][bin] + bins[1][bin] > 0)
                .toArray();
        long[][] table = Arrays.stream(bins)
                .map(counts -> Arrays.stream(used).mapToLong(bin -> counts[bin]).toArray())
                .toArray(long[][]::new);
        return new Shift(Stability.of(bins), used.length < 2 ? 1 : new ChiSquareTest().chiSquareTest(table));
    }
}
