package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.candidates.SelectionState;
import dev.shortlist.campaign.candidates.StateCode;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.history.Waterfall;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/**
 * The customers to whom one offer is closed, by its own exclusions or by the exclusions and caps of its channel.
 *
 * @param codes for each customer, a {@link StateCode} whose step is a 1-based index into {@code steps}; step 0 marks customers who were already ineligible
 */
public record OfferExclusions(JavaRDD<byte[]> codes, List<Waterfall.Step> steps) {
    static OfferExclusions of(Eligibility eligibility, SelectionState eligible, List<Rule> rules) {
        JavaRDD<byte[]> codes = eligible.codes().map(part -> {
            byte[] merged = new byte[part.length];
            for (int row = 0; row < part.length; row++) {
                merged[row] =
                        part[row] == StateCode.ELIGIBLE ? StateCode.ELIGIBLE : StateCode.removed(0, Verdict.REMOVE);
            }
            return merged;
        });
        List<Waterfall.Step> start = List.of(new Waterfall.Step("eligible", 0, eligible.remaining(), 0, 0));
        SelectionState after = eligibility.applyToOffer(new SelectionState(eligible.candidates(), codes, start), rules);
        return new OfferExclusions(
                after.codes(),
                List.copyOf(after.steps().subList(1, after.steps().size())));
    }
}
