package dev.shortlist.service;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.campaign.allocation.Depth;
import dev.shortlist.campaign.history.SelectionSummary;
import dev.shortlist.json.Json;
import dev.shortlist.run.rank.Portion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A preview, as a caller is shown it.
 *
 * @param evaluation the ID of the evaluation that supplied the depths' gain and profit estimates
 * @param draft whether the rules that were tried differ from the saved ones; null if none were sent
 */
public record PreviewView(
        @JsonUnwrapped SelectionSummary summary,
        @JsonProperty("preview") String fingerprint,
        @Nullable List<EstimatedDepth> depths,
        @Nullable Long evaluation,
        @Nullable Boolean draft,
        @JsonUnwrapped @Nullable Power power) {
    /** A top percentage of the customers to select, with the cumulative gain and profit that the run's newest evaluation found at that rank. */
    public record EstimatedDepth(
            @JsonUnwrapped Depth depth,
            @Nullable Double gain,
            @Nullable Double profit) {}

    /** @param detectableUplift null if there are too few contacted customers or controls to detect any */
    public record Power(
            Portion expectedRate,
            @JsonInclude(ALWAYS) @Nullable Double detectableUplift) {}

    public PreviewView {
        power = Json.ifPresent(power, Power::expectedRate);
    }
}
