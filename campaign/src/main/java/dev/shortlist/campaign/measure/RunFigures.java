package dev.shortlist.campaign.measure;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How well one run ranked the customers who responded.
 *
 * @param trial null unless the outcomes have treated customers and controls
 */
public record RunFigures(
        @JsonProperty("run") long run,
        @JsonProperty("model") String model,

        @JsonProperty("segment") @JsonInclude(ALWAYS) @Nullable
        String segment,

        @JsonUnwrapped Responses totals,
        @JsonProperty("deciles") List<Bin> deciles,
        @JsonUnwrapped Curves curves,
        @JsonUnwrapped @Nullable Trial trial) {
    private static final int SMALLEST_GROUP = 10;

    /** The responses of a group of customers. The mean score is given as {@code predictedRate} if all scores are from 0 to 1, or else as {@code meanScore}. */
    public record Responses(
            @JsonProperty("customers") long customers,
            @JsonProperty("responders") long responders,
            @JsonProperty("response_rate") double responseRate,
            @JsonProperty("predicted_rate") @Nullable Double predictedRate,
            @JsonProperty("mean_score") @Nullable Double meanScore,
            @JsonProperty("value") @Nullable Double value) {}

    /** The cumulative figures of all customers from the best rank down to a depth. */
    public record Cumulative(
            @JsonProperty("depth") double depth,
            @JsonProperty("gain") double gain,

            @JsonProperty("cumulative_lift") @JsonInclude(ALWAYS) @Nullable
            Double cumulativeLift,

            @JsonProperty("profit") @Nullable Double profit) {}

    /** A decile or a percentile of the ranks, counted from the best. */
    public record Bin(
            @JsonProperty("decile") @Nullable Integer decile,
            @JsonProperty("percentile") @Nullable Integer percentile,
            @JsonUnwrapped Responses own,
            @JsonProperty("lift") double lift,
            @JsonUnwrapped Cumulative through,
            @JsonUnwrapped @Nullable BinArms arms) {
        public Bin {
            arms = Json.ifPresent(arms, BinArms::treated);
        }
    }

    /** The sizes of the treated and control groups in a decile or percentile, and the uplift between them. An uplift is null if either group is empty. */
    public record BinArms(
            @JsonProperty("treated") Long treated,
            @JsonProperty("control") long control,

            @JsonProperty("uplift") @JsonInclude(ALWAYS) @Nullable
            Double uplift,

            @JsonProperty("cumulative_uplift") @JsonInclude(ALWAYS) @Nullable
            Double cumulativeUplift) {}

    /**
     * Compares the treated customers with the controls.
     *
     * @param unassigned how many customers are in neither arm
     */
    public record Trial(
            @JsonProperty("summary") String summary,
            @JsonProperty("unassigned") long unassigned,
            @JsonProperty("treated") ArmFigures treated,
            @JsonProperty("control") ArmFigures control) {}

    public RunFigures {
        trial = Json.ifPresent(trial, Trial::summary);
    }

    RunFigures withoutCustomerData() {
        boolean singlesOut = Math.min(totals.responders, totals.customers - totals.responders) < SMALLEST_GROUP;
        return with(singlesOut ? curves.emptied() : curves.withoutScores());
    }

    RunFigures brief() {
        return with(curves.brief());
    }

    private RunFigures with(Curves other) {
        return new RunFigures(run, model, segment, totals, deciles, other, trial);
    }
}
