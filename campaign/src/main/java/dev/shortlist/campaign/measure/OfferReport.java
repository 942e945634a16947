package dev.shortlist.campaign.measure;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One offer of a release, against its own control. A response is worth the offer's value, as it was in the plan.
 *
 * @param grossProfit the worth of all the contacted customers' responses, less the spend; this is what a probability model predicts
 * @param realisedProfit the worth of the incremental responses, less the spend, as an uplift model predicts; without a control, the gross profit
 * @param profitBasis which responses the realised profit counts: {@code incremental} or {@code all responses}
 */
public record OfferReport(
        @JsonProperty("offer") String offer,
        @JsonProperty("summary") String summary,
        @JsonProperty("cells") List<ArmFigures> cells,
        @JsonProperty("treated") ArmFigures treated,
        @JsonProperty("control") @Nullable ArmFigures control,
        @JsonProperty("spend") BigDecimal spend,
        @JsonProperty("expected_profit") double expectedProfit,
        @JsonProperty("gross_profit") double grossProfit,
        @JsonProperty("realised_profit") double realisedProfit,
        @JsonProperty("realised_profit_interval") @Nullable List<Double> realisedProfitInterval,
        @JsonProperty("profit_basis") String profitBasis) {}
