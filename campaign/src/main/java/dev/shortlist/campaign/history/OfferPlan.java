package dev.shortlist.campaign.history;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;

/**
 * How a campaign's offers were shared out, and how close that is to the best possible. Money counts only those who are
 * contacted.
 *
 * @param bound what no plan could beat. The plan is made before the controls are drawn, so with controls this, like
 *     {@code writtenOrderProfit}, is scaled by the share of the plan's profit that is sent.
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
     * One offer.
     *
     * @param count how many are to be contacted
     * @param bound its share of the campaign's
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
     * To how many of the eligible an offer was not open.
     *
     * @param unscored those whom its model rejected
     * @param unvalued those whose value could not be told
     */
    public record Closed(
            @JsonProperty("exclusions") List<Waterfall.Step> exclusions,
            @JsonProperty("unscored") long unscored,
            @JsonProperty("unvalued") long unvalued) {}

    /**
     * A capacity or the budget.
     *
     * @param binding whether it holds any of its offers back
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

    /** Without the digits that come only from binary fractions. */
    public static double rounded(double money) {
        return BigDecimal.valueOf(money).setScale(6, RoundingMode.HALF_EVEN).doubleValue();
    }
}
