package dev.shortlist.campaign.measure;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.run.rank.Portion;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The profit and return on investment of some contacts. The intervals come from the incremental revenue alone, since margin and cost are taken as exact.
 *
 * @param cost the total cost of the contacts; null if it is not known
 * @param incrementalMargin the margin on the revenue that the contacts added; null without a margin or a control
 * @param netProfit the incremental margin less the cost; {@code roi} is the net profit divided by the cost
 */
public record Payoff(
        @JsonProperty("cost") @Nullable BigDecimal cost,
        @JsonProperty("incremental_margin") @Nullable Double incrementalMargin,

        @JsonProperty("incremental_margin_interval") @Nullable
        List<Double> incrementalMarginInterval,

        @JsonProperty("net_profit") @Nullable Double netProfit,
        @JsonProperty("net_profit_interval") @Nullable List<Double> netProfitInterval,
        @JsonProperty("roi") @Nullable Double roi,
        @JsonProperty("roi_interval") @Nullable List<Double> roiInterval,
        @JsonProperty("assumptions") Assumptions assumptions) {

    /**
     * @param contacts how many contacts are paid for: every customer who was or will be exported, delivered or not
     * @param costPerContact the mean cost of those contacts
     * @param costFrom {@code campaign} or {@code request}
     */
    public record Assumptions(
            @JsonProperty("margin") @JsonInclude(ALWAYS) @Nullable
            Portion margin,

            @JsonProperty("contacts") long contacts,

            @JsonProperty("cost_per_contact") @JsonInclude(ALWAYS) @Nullable
            BigDecimal costPerContact,

            @JsonProperty("cost_from") @JsonInclude(ALWAYS) @Nullable
            String costFrom) {}

    /** @param added the incremental revenue; null if no uplift is claimed */
    static Payoff of(ArmFigures.@Nullable RevenueUplift added, ContactCost paid, OutcomeRequest request) {
        Portion share = request.margin();
        BigDecimal cost = paid.cost();
        Arm.Estimate margin = added == null || share == null
                ? null
                : new Arm.Estimate(
                                added.total(),
                                added.totalInterval().get(0),
                                added.totalInterval().get(1))
                        .times(share.amount().doubleValue() / 100);
        Arm.Estimate profit = margin == null || cost == null ? null : margin.minus(cost.doubleValue());
        Arm.Estimate roi =
                profit == null || cost == null || cost.signum() == 0 ? null : profit.times(1 / cost.doubleValue());
        return new Payoff(
                cost,
                margin == null ? null : margin.value(),
                margin == null ? null : margin.interval(),
                profit == null ? null : profit.value(),
                profit == null ? null : profit.interval(),
                roi == null ? null : roi.value(),
                roi == null ? null : roi.interval(),
                new Assumptions(
                        share,
                        paid.contacts(),
                        cost == null || paid.contacts() == 0
                                ? null
                                : cost.divide(BigDecimal.valueOf(paid.contacts()), MathContext.DECIMAL32),
                        cost == null ? null : request.cost() != null ? "request" : "campaign"));
    }
}
