package dev.shortlist.drift;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The statistics of a run that a release stores as a baseline, to detect broken data in a later run.
 *
 * @param missingShares by input, the share of the rows that had no value
 */
public record RunSummary(
        @JsonProperty("run") long run,
        @JsonProperty("scores") Histogram scores,
        @JsonProperty("missing_shares") Map<String, Double> missingShares) {
    /** @param chance the p-value: the probability that two samples of these sizes from one population differ at least as much */
    public record Shift(double psi, double chance) {}

    public static RunSummary of(long run, Profile profile) {
        Map<String, Double> missingShares = new LinkedHashMap<>();
        profile.inputs().forEach((name, input) -> {
            long rows = input.missing() + Arrays.stream(input.counts()).sum();
            missingShares.put(name, (double) input.missing() / Math.max(1, rows));
        });
        return new RunSummary(run, profile.score(), missingShares);
    }

    public Shift scoreShiftSince(RunSummary before) {
        return new Shift(Stability.between(before.scores, scores), Stability.chance(before.scores, scores));
    }
}
