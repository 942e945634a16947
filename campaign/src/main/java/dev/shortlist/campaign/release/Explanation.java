package dev.shortlist.campaign.release;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a customer got a release's offer, or did not.
 *
 * @param standing null if the customer has no score, or the release has been pruned down to its contact history
 * @param details null if the customer was outside the segment, or the reason has been pruned
 * @param choice null unless the campaign has offers, and some model scored the customer
 */
public record Explanation(
        long release,
        String key,
        long run,
        @JsonInclude(ALWAYS) @Nullable String model,
        @JsonInclude(ALWAYS) @Nullable Integer modelVersion,
        @JsonUnwrapped @Nullable Standing standing,
        @JsonUnwrapped @Nullable Details details,
        String outcome,
        String sentence,
        @JsonUnwrapped @Nullable Choice choice) {
    /** The customer's score and rank in the run. */
    public record Standing(double score, long rank) {}

    /**
     * How the offers compared.
     *
     * @param offer the offer that the customer was selected for; null if they were not selected
     */
    public record Choice(@JsonInclude(ALWAYS) @Nullable String offer, List<Prospect> offers) {}

    /**
     * One offer for this customer.
     *
     * @param status {@code given}, {@code open}, {@code limited} by a capacity or the budget, {@code unprofitable},
     *     {@code excluded}, {@code unscored} or {@code unvalued}
     * @param reason why the customer did not get the offer, in words; null if the offer was given or open
     */
    public record Prospect(
            String offer,
            @JsonInclude(ALWAYS) @Nullable Double score,
            @JsonInclude(ALWAYS) @Nullable Double expectedProfit,
            String status,
            @Nullable String reason) {}

    /** The extra fields that each kind of outcome has. */
    public sealed interface Details {}

    /** The customer's row was rejected in scoring, and so has no score. */
    public record Rejected(String field, String reason) implements Details {}

    /** @param unknown whether the rule could not be evaluated for the customer */
    public record Removed(String rule, boolean unknown) implements Details {}

    /** @param cutoff null if nobody was selected */
    public record BelowCut(@JsonInclude(ALWAYS) @Nullable Double cutoff) implements Details {}

    /** The customer was selected, and is in a test cell (a variant of the message) or in the control group. */
    public record Selected(String cell) implements Details {}

    /** @param exported whether an export included the customer before they were withheld */
    public record Withheld(String cell, String rule, boolean exported) implements Details {}
}
