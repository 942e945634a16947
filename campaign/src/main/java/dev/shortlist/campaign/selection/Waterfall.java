package dev.shortlist.campaign.selection;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a campaign's rules did to a run.
 *
 * @param selected those who passed every rule, the controls among them
 * @param cutoff the worst score that is in; null if nobody is
 * @param segmentSizes how many rows each excluded segment had
 */
public record Waterfall(
        @JsonProperty("scored") long scored,
        @JsonProperty("waterfall") List<Step> steps,

        @JsonProperty("cutoff") @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
        Double cutoff,

        @JsonProperty("ties") Ties ties,
        @JsonProperty("selected") long selected,
        @JsonProperty("control") long control,
        @JsonProperty("cells") Map<String, Long> cells,
        @JsonProperty("segment_sizes") Map<String, Long> segmentSizes,
        @JsonProperty("warnings") List<String> warnings) {

    /** @param unknown those of the removed whom the rule could not judge */
    public record Step(
            @JsonProperty("step") String step,
            @JsonProperty("removed") long removed,
            @JsonProperty("remaining") long remaining,
            @JsonProperty("unknown") long unknown) {}

    /** How many eligible customers have the cutoff's score, and how many of them are in. */
    public record Ties(
            @JsonProperty("at_cutoff") long atCutoff,
            @JsonProperty("selected") long selected) {}
}
