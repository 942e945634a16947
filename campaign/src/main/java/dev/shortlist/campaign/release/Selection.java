package dev.shortlist.campaign.release;

import dev.shortlist.campaign.allocation.Allocation;
import dev.shortlist.campaign.allocation.GroupCuts;
import dev.shortlist.campaign.assignment.Assignment;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.Decisions;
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
public record Selection(Decisions decisions, JavaRDD<double[]> groupCutoffs, Waterfall waterfall) {
    static Selection of(SelectionRequest request, Candidates candidates, Eligibility eligibility) {
        Campaign campaign = request.campaign();
        Decisions eligible = eligibility.decide(candidates, request);
        Allocation allocation = Allocation.of(campaign, eligible);
        Assignment assignment = Assignment.of(request.name(), campaign, request.date(), allocation.decisions());
        return new Selection(
                assignment.decisions(),
                allocation.groupCutoffs(),
                waterfall(campaign, allocation, assignment, eligibility.findings()));
    }

    private static Waterfall waterfall(
            Campaign campaign, Allocation allocation, Assignment assignment, Findings findings) {
        Decisions decisions = assignment.decisions();
        if (allocation.shortfall() > 0) {
            findings.warn(String.format(
                    Locale.ROOT, "Too few are eligible: the cut asked for %,d more.", allocation.shortfall()));
        } else if (decisions.remaining() == 0) {
            findings.warn("Too few are eligible: nobody is selected.");
        }
        GroupCuts groups =
                campaign.cut().per() == null ? null : GroupCuts.of(campaign, decisions, allocation.groupCutoffs());
        return new Waterfall(
                decisions.candidates().count(),
                decisions.steps(),
                groups == null ? allocation.cutoff() : null,
                groups == null ? allocation.ties() : null,
                groups == null ? null : groups.largest(),
                groups == null ? null : groups.count(),
                decisions.remaining(),
                assignment.control(),
                campaign.cut().costOf(decisions.remaining() - assignment.control()),
                assignment.cells(),
                findings.segmentSizes(),
                findings.warnings());
    }
}
