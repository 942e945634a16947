package dev.shortlist.campaign.release;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.campaign.allocation.Allocation;
import dev.shortlist.campaign.allocation.GroupCuts;
import dev.shortlist.campaign.allocation.OfferAllocation;
import dev.shortlist.campaign.assignment.Assignment;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.SelectionState;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.CampaignRuns;
import dev.shortlist.campaign.eligibility.Eligibility;
import dev.shortlist.campaign.eligibility.Findings;
import dev.shortlist.campaign.eligibility.SelectionRequest;
import dev.shortlist.campaign.history.OfferPlan;
import dev.shortlist.campaign.history.Waterfall;
import java.math.BigDecimal;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/**
 * A campaign applied to its runs: a decision on each customer, held on the executors, and how many each rule removed.
 *
 * @param groupCutoffs by customer, the cutoff of their group; empty arrays if customers are not selected per group
 * @param offers null unless the campaign has offers
 */
public record Selection(
        SelectionState state,
        JavaRDD<double[]> groupCutoffs,
        @Nullable OfferAllocation offers,
        Waterfall waterfall) {
    static Selection of(SelectionRequest request, CampaignRuns runs, Candidates candidates, Eligibility eligibility) {
        Eligibility.Eligible eligible = eligibility.decide(candidates, request);
        return request.campaign().offers().isEmpty()
                ? byCut(request, eligible.state(), eligibility.findings())
                : byOffers(request, runs, eligible, eligibility);
    }

    private static Selection byCut(SelectionRequest request, SelectionState eligible, Findings findings) {
        Campaign campaign = request.campaign();
        Allocation allocation = Allocation.of(request, eligible);
        Assignment assignment = Assignment.of(request.name(), campaign, request.date(), allocation.state());
        return new Selection(
                assignment.state(),
                allocation.groupCutoffs(),
                null,
                waterfall(campaign, allocation, assignment, findings));
    }

    private static Selection byOffers(
            SelectionRequest request, CampaignRuns runs, Eligibility.Eligible eligible, Eligibility eligibility) {
        Findings findings = eligibility.findings();
        if (!runs.areOfOneState()) {
            findings.warn(
                    "The offers' models were not scored in one pass, so they may have seen the source at different times. Run "
                            + runs.lead().id() + ", the newest, decides who is in the segment.");
        }
        OfferAllocation allocation = new OfferAllocation(
                request.campaign(), runs, eligible.state(), eligible.byOffer(), eligibility.engine());
        Assignment assignment = Assignment.withinOffers(
                request.name(), request.campaign(), request.date(), allocation.state(), allocation.offers());
        return new Selection(
                assignment.state(),
                eligible.state().candidates().partitions().map(unused -> new double[0]),
                allocation,
                waterfall(allocation.plan(assignment.state().codes()), assignment, findings));
    }

    private static Waterfall waterfall(
            Campaign campaign, Allocation allocation, Assignment assignment, Findings findings) {
        SelectionState state = assignment.state();
        if (allocation.shortfall() > 0) {
            findings.warn(formatted(
                    "Too few customers are eligible: the campaign asked for %,d more.", allocation.shortfall()));
        } else if (state.remaining() == 0) {
            findings.warn("Too few customers are eligible: nobody is selected.");
        }
        GroupCuts groups =
                campaign.cut().per() == null ? null : GroupCuts.of(campaign, state, allocation.groupCutoffs());
        return new Waterfall(
                state.candidates().count(),
                state.steps(),
                groups == null ? allocation.cutoff() : null,
                groups == null ? allocation.ties() : null,
                groups == null ? null : groups.largest(),
                groups == null ? null : groups.count(),
                state.remaining(),
                assignment.control(),
                campaign.cut().costOf(state.remaining() - assignment.control()),
                assignment.cells(),
                findings.segmentSizes(),
                findings.warnings(),
                null);
    }

    private static Waterfall waterfall(OfferPlan plan, Assignment assignment, Findings findings) {
        SelectionState state = assignment.state();
        plan.offers().forEach((name, offer) -> {
            if (offer.count() == 0) {
                findings.warn(
                        "Offer " + name + " goes to nobody. If that is a surprise, check its value and its cost.");
            }
            if (offer.closed().unvalued() > 0) {
                findings.warn(formatted(
                        "The value of offer %s is missing or cannot be read for %,d customers, so it is not open to them.",
                        name, offer.closed().unvalued()));
            }
        });
        if (state.remaining() == 0) {
            findings.warn("Nobody is selected.");
        }
        if (plan.gap() > 0.001) {
            findings.warn(formatted(
                    "The search ended before it proved the offer plan optimal:"
                            + " the expected profit may be up to %.2f%% below the best possible.",
                    100 * plan.gap()));
        }
        return new Waterfall(
                state.candidates().count(),
                state.steps(),
                null,
                null,
                null,
                null,
                state.remaining(),
                assignment.control(),
                plan.offers().values().stream()
                        .map(OfferPlan.OfferTotals::spend)
                        .reduce(BigDecimal.ZERO, BigDecimal::add),
                assignment.cells(),
                findings.segmentSizes(),
                findings.warnings(),
                plan);
    }
}
