package dev.shortlist.campaign.release;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a customer got a release's offer, or did not.
 *
 * @param standing null if they have no score, or the release has been pruned
 * @param details null for those who were outside the segment, or whose reason has been pruned
 * @param choice null unless the campaign has offers, and some model scored them
 */
public record Explanation(
        long release,
        String key,
        long run,
        String model,
        @JsonInclude(ALWAYS) @Nullable Integer modelVersion,
        @JsonUnwrapped @Nullable Standing standing,
        @JsonUnwrapped @Nullable Details details,
        String outcome,
        String sentence,
        @JsonUnwrapped @Nullable Choice choice) {
    /** Where they are in the run. */
    public record Standing(double score, long rank) {}

    /**
     * How the offers compared.
     *
     * @param offer the one that they were selected for
     */
    public record Choice(@JsonInclude(ALWAYS) @Nullable String offer, List<Prospect> offers) {}

    /**
     * One offer for this customer.
     *
     * @param status {@code given}, {@code open}, {@code limited} by a capacity or the budget, {@code unprofitable},
     *     {@code excluded}, {@code unscored} or {@code unvalued}
     * @param reason what kept it from them, in words; null if nothing did
     */
    public record Prospect(
            String offer,
            @JsonInclude(ALWAYS) @Nullable Double score,
            @JsonInclude(ALWAYS) @Nullable Double expectedProfit,
            String status,
            @Nullable String reason) {}

    /** What there is to say of each outcome. */
    public sealed interface Details {}

    /** They got no score. */
    public record Rejected(String field, String reason) implements Details {}

    /** @param unknown whether the rule could not judge them */
    public record Removed(String rule, boolean unknown) implements Details {}

    /** @param cutoff null if nobody was selected */
    public record BelowCut(@JsonInclude(ALWAYS) @Nullable Double cutoff) implements Details {}

    /** They are in a cell or in the control. */
    public record Selected(String cell) implements Details {}

    /** @param exported whether an export had them before they were withheld */
    public record Withheld(String cell, String rule, boolean exported) implements Details {}
}
