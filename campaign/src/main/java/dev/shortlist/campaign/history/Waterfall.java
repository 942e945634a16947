package dev.shortlist.campaign.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.json.Json;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a campaign's rules did to a run.
 *
 * @param selected how many customers passed every rule, including the controls
 * @param cutoff the worst selected score; null if nobody is selected. Like {@code ties}, it is also null if customers are selected per
 *     group, such as per region.
 * @param groups the largest groups of such a selection; {@code groupCount} counts all the groups
 * @param spend what the contacts cost; null if the campaign does not say
 * @param segmentSizes how many keys each excluded segment had
 * @param plan null unless the campaign has offers
 */
@RecordBuilder
public record Waterfall(
        @JsonProperty("scored") long scored,
        @JsonProperty("waterfall") List<Step> steps,

        @JsonProperty("cutoff") @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
        Double cutoff,

        @JsonProperty("ties") @Nullable Ties ties,
        @JsonProperty("groups") @Nullable List<Group> groups,
        @JsonProperty("group_count") @Nullable Long groupCount,
        @JsonProperty("selected") long selected,
        @JsonProperty("control") long control,
        @JsonProperty("spend") @Nullable BigDecimal spend,
        @JsonProperty("cells") Map<String, Long> cells,
        @JsonProperty("segment_sizes") Map<String, Long> segmentSizes,
        @JsonProperty("warnings") List<String> warnings,
        @JsonUnwrapped @Nullable OfferPlan plan)
        implements WaterfallBuilder.With {
    public Waterfall {
        plan = Json.ifPresent(plan, OfferPlan::offers);
    }

    /** @param unknown how many removed customers the rule could not be evaluated for; {@code loose} counts removals by another spelling of the key, such as 123 for 00123 */
    public record Step(
            @JsonProperty("step") String step,
            @JsonProperty("removed") long removed,
            @JsonProperty("remaining") long remaining,
            @JsonProperty("unknown") long unknown,
            @JsonProperty("loose") long loose) {}

    /** The selection within one group of customers who share a column's value, such as one region. */
    @RecordBuilder
    public record Group(
            @JsonProperty("group") String group,
            @JsonProperty("eligible") long eligible,
            @JsonProperty("selected") long selected,

            @JsonProperty("cutoff") @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            Double cutoff,

            @JsonProperty("ties") Ties ties,
            @JsonProperty("spend") @Nullable BigDecimal spend)
            implements WaterfallGroupBuilder.With {}

    /** How many eligible customers have exactly the cutoff score, and how many of them are selected. */
    public record Ties(
            @JsonProperty("at_cutoff") long atCutoff,
            @JsonProperty("selected") long selected) {}

    public Waterfall withGroupsNamed(UnaryOperator<String> name) {
        return groups == null
                ? this
                : withGroups(groups.stream()
                        .map(each -> each.withGroup(name.apply(each.group)))
                        .toList());
    }
}
