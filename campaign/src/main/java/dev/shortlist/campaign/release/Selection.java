package dev.shortlist.campaign.release;

import dev.shortlist.campaign.allocation.Allocation;
import dev.shortlist.campaign.allocation.GroupCuts;
import dev.shortlist.campaign.assignment.Assignment;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.SelectionState;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.eligibility.Eligibility;
import dev.shortlist.campaign.eligibility.Findings;
import dev.shortlist.campaign.eligibility.SelectionRequest;
import dev.shortlist.campaign.history.Waterfall;
import java.util.Locale;
import org.apache.spark.api.java.JavaRDD;

/**
 * A campaign applied to a run: a decision on each customer, held on the executors, and the waterfall.
 *
 * @param groupCutoffs by customer, the cutoff of their group; empty arrays if the cut has no groups
 */
public record Selection(SelectionState state, JavaRDD<double[]> groupCutoffs, Waterfall waterfall) {
    static Selection of(SelectionRequest request, Candidates candidates, Eligibility eligibility) {
        Campaign campaign = request.campaign();
        SelectionState eligible = eligibility.decide(candidates, request);
        Allocation allocation = Allocation.of(campaign, eligible);
        Assignment assignment = Assignment.of(request.name(), campaign, request.date(), allocation.state());
        return new Selection(
                assignment.state(),
                allocation.groupCutoffs(),
                waterfall(campaign, allocation, assignment, eligibility.findings()));
    }

    private static Waterfall waterfall(
            Campaign campaign, Allocation allocation, Assignment assignment, Findings findings) {
        SelectionState state = assignment.state();
        if (allocation.shortfall() > 0) {
            findings.warn(String.format(
                    Locale.ROOT, "Too few are eligible: the cut asked for %,d more.", allocation.shortfall()));
        } else if (state.remaining() == 0) {
            findings.warn("Too few are eligible: nobody is selected.");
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
                findings.warnings());
    }
}
