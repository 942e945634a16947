package dev.shortlist.drift;

import static dev.shortlist.Texts.formatted;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.inference.ChiSquareTest;
import org.jspecify.annotations.Nullable;

/**
 * How a run differs from the previous run of the same segment and model.
 *
 * @param rowsChange the change in the row count, as a share of the rows that the earlier run read
 * @param inputs the PSI of each input, highest first; empty if this run did not read every row
 * @param inputsAgainst the run with which the inputs are compared
 * @param moved a description of each change that is both large and statistically significant
 */
public record Drift(
        @JsonProperty("against") long against,
        @JsonProperty("rows_change") double rowsChange,
        @JsonProperty("reject_rate") double rejectRate,
        @JsonProperty("reject_rate_change") double rejectRateChange,
        @JsonProperty("score_psi") double score,
        @JsonProperty("input_psi") Map<String, Double> inputs,
        @JsonProperty("inputs_against") @Nullable Long inputsAgainst,
        @JsonProperty("moved") List<String> moved) {
    private static final double WORTH_A_LOOK = 0.1;
    private static final double SHIFTED = 0.25;
    private static final double ROWS_MOVED = 0.1;
    private static final double REJECTS_MOVED = 0.005;

    /** The significance level (1%) of each of the three tests: all PSIs together, the row count, and the reject rate. */
    private static final double MAX_CHANCE = 0.01;

    /** The row counts and histograms of one of the two runs that are compared. */
    public record Side(long run, long read, long rejected, Profile profile) {
        double rejectRate() {
            return (double) rejected / read;
        }

        long[] outcomes() {
            return new long[] {rejected, read - rejected};
        }
    }

    public static Drift between(Side before, Side now) {
        boolean readAll = now.profile.inputsOf() == now.run;
        Map<String, Double> inputs = new LinkedHashMap<>();
        now.profile.inputs().entrySet().stream()
                .filter(input -> readAll)
                .flatMap(input -> Stream.ofNullable(before.profile.inputs().get(input.getKey()))
                        .filter(reference ->
                                reference.text() == input.getValue().text())
                        .map(reference -> Map.entry(input.getKey(), Stability.between(reference, input.getValue()))))
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                .forEach(input -> inputs.put(input.getKey(), input.getValue()));
        double score = Stability.between(before.profile.score(), now.profile.score());
        double rowsChange = (double) (now.read - before.read) / before.read;
        double rejectRateChange = now.rejectRate() - before.rejectRate();

        List<String> moved = new ArrayList<>();
        double maxChance = MAX_CHANCE / (1 + inputs.size());
        BiPredicate<Histogram, Histogram> beyondChance = (then, later) -> Stability.chance(then, later) < maxChance;
        if (score >= WORTH_A_LOOK && beyondChance.test(before.profile.score(), now.profile.score())) {
            moved.add(describe("the score", score));
        }
        inputs.forEach((input, psi) -> {
            if (psi >= WORTH_A_LOOK
                    && beyondChance.test(
                            before.profile.inputs().get(input),
                            now.profile.inputs().get(input))) {
                moved.add(describe(Names.shorten(input), psi));
            }
        });
        if (Math.abs(rowsChange) >= ROWS_MOVED
                && new ChiSquareTest().chiSquareTest(new double[] {1, 1}, new long[] {before.read, now.read})
                        < MAX_CHANCE) {
            moved.add(formatted("the rows went from %,d to %,d", before.read, now.read));
        }
        if (Math.abs(rejectRateChange) >= REJECTS_MOVED
                && Stability.chance(new long[][] {before.outcomes(), now.outcomes()}) < MAX_CHANCE) {
            moved.add(formatted(
                    "the rejects went from %.2f%% to %.2f%%", 100 * before.rejectRate(), 100 * now.rejectRate()));
        }
        return new Drift(
                before.run,
                rowsChange,
                now.rejectRate(),
                rejectRateChange,
                score,
                inputs,
                readAll ? before.profile.inputsOf() : null,
                moved);
    }

    private static String describe(String subject, double psi) {
        return formatted("%s %s (PSI %.2f)", subject, psi >= SHIFTED ? "has shifted" : "is worth a look", psi);
    }
}
