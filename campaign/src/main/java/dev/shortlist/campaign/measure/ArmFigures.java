package dev.shortlist.campaign.measure;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a test cell (a variant of the message) or a control group did. Each interval is its two ends, at 95%.
 *
 * @param rate null if the arm has nobody
 * @param rateUplift null without a control to compare with
 * @param revenues null if the outcomes have no value column
 */
public record ArmFigures(
        @JsonProperty("cell") @Nullable String cell,
        @JsonProperty("customers") long customers,
        @JsonProperty("responders") long responders,
        @JsonProperty("responses") long responses,
        @JsonUnwrapped @Nullable Rate rate,
        @JsonUnwrapped @Nullable Uplift rateUplift,
        @JsonUnwrapped @Nullable Revenue revenues,
        @JsonUnwrapped @Nullable RevenueUplift revenueUplift) {
    /** The share of the arm's customers who responded. */
    public record Rate(
            @JsonProperty("response_rate") double value,
            @JsonProperty("response_rate_interval") List<Double> interval) {}

    /** The arm's response rate minus the control's, and the number of incremental responders that this difference implies. */
    public record Uplift(
            @JsonProperty("uplift") double value,
            @JsonProperty("uplift_interval") List<Double> interval,
            @JsonProperty("incremental_responders") double responders,
            @JsonProperty("incremental_responders_interval") List<Double> respondersInterval) {}

    /** The arm's revenue, in total and per customer. */
    public record Revenue(
            @JsonProperty("revenue") Double total,
            @JsonProperty("revenue_per_head") double perHead) {}

    /** The arm's revenue above the control's, per customer and in total. */
    public record RevenueUplift(
            @JsonProperty("revenue_uplift_per_head") double perHead,

            @JsonProperty("revenue_uplift_per_head_interval")
            List<Double> perHeadInterval,

            @JsonProperty("incremental_revenue") double total,
            @JsonProperty("incremental_revenue_interval") List<Double> totalInterval) {}

    public ArmFigures {
        rate = Json.ifPresent(rate, Rate::interval);
        rateUplift = Json.ifPresent(rateUplift, Uplift::interval);
        revenues = Json.ifPresent(revenues, Revenue::total);
        revenueUplift = Json.ifPresent(revenueUplift, RevenueUplift::totalInterval);
    }
}
