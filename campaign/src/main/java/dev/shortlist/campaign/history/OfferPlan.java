package dev.shortlist.campaign.history;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;

/**
 * How a campaign's offers were allocated, and how close the plan is to the optimum. Amounts of money count contacted customers only.
 *
 * @param bound an upper bound on any plan's profit. The plan is made before the controls are drawn, so with controls the bound,
 *     like {@code writtenOrderProfit}, is scaled by the share of the plan's profit that comes from contacted customers.
 * @param gap the share of the bound by which the plan falls short of it
 * @param writtenOrderProfit what filling the offers in their written order would have earned
 */
public record OfferPlan(
        @JsonProperty("expected_profit") double expectedProfit,
        @JsonProperty("bound") double bound,
        @JsonProperty("gap") double gap,
        @JsonProperty("written_order_profit") double writtenOrderProfit,
        @JsonProperty("offers") Map<String, OfferTotals> offers,
        @JsonProperty("limits") List<LimitUse> limits) {
    /**
     * The plan's totals for one offer.
     *
     * @param count how many customers are to be contacted
     * @param bound the offer's share of the upper bound on the profit of any plan
     */
    public record OfferTotals(
            @JsonProperty("run") long run,
            @JsonProperty("model") String model,
            @JsonProperty("model_version") int modelVersion,
            @JsonProperty("count") long count,
            @JsonProperty("control") long control,
            @JsonProperty("cells") Map<String, Long> cells,
            @JsonProperty("spend") BigDecimal spend,
            @JsonProperty("expected_profit") double expectedProfit,
            @JsonProperty("bound") double bound,
            @JsonProperty("closed") Closed closed) {}

    /**
     * Counts of the eligible customers who could not get an offer, such as for lack of a score.
     *
     * @param unscored how many customers the offer's model rejected
     * @param unvalued how many customers had a missing or unreadable value
     */
    public record Closed(
            @JsonProperty("exclusions") List<Waterfall.Step> exclusions,
            @JsonProperty("unscored") long unscored,
            @JsonProperty("unvalued") long unvalued) {}

    /**
     * How much of a capacity or of the budget the plan uses.
     *
     * @param binding whether the limit holds back any of its offers
     * @param price what one more contact, or for the budget one more unit of money, would earn
     */
    public record LimitUse(
            @JsonProperty("name") String name,
            @JsonProperty("offers") List<String> offers,
            @JsonProperty("limit") BigDecimal limit,
            @JsonProperty("used") BigDecimal used,
            @JsonProperty("binding") boolean binding,
            @JsonProperty("price") double price) {
        public static final String BUDGET = "budget";
    }

    /** Rounds an amount to 6 decimals, which removes floating-point noise. */
    public static double rounded(double money) {
        return BigDecimal.valueOf(money).setScale(6, RoundingMode.HALF_EVEN).doubleValue();
    }
}
