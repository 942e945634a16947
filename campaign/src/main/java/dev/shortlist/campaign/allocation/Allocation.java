package dev.shortlist.campaign.allocation;

import dev.shortlist.campaign.candidates.SelectionState;
import dev.shortlist.campaign.eligibility.SelectionRequest;
import dev.shortlist.campaign.history.Waterfall;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/**
 * The second stage of a selection, which decides which eligible customers get the offer. It runs after every rule, or the list would be under-filled.
 *
 * @param cutoff the worst selected score; null if nobody is selected. Like {@code ties}, it is null without a model.
 * @param groupCutoffs by customer, the cutoff of their group; empty arrays if customers are not selected per group
 * @param shortfall how many more customers the campaign asked for than are eligible
 */
public record Allocation(
        SelectionState state,
        @Nullable Double cutoff,
        Waterfall.@Nullable Ties ties,
        JavaRDD<double[]> groupCutoffs,
        long shortfall) {
    public static Allocation of(SelectionRequest request, SelectionState eligible) {
        if (!request.campaign().hasModel()) {
            return RandomSample.of(request, eligible);
        }
        TopCut cut = TopCut.of(request.campaign(), eligible.candidates(), eligible.codes());
        SelectionState state = eligible.after("cut", cut.verdicts());
        TopCut.Totals totals = cut.totals();
        double worst = (eligible.candidates().run().spec().ascending() ? -totals.worst() : totals.worst()) + 0.0;
        return new Allocation(
                state,
                state.remaining() == 0 ? null : worst,
                new Waterfall.Ties(totals.tied(), totals.tiedSelected()),
                cut.groupCutoffs(),
                totals.shortfall());
    }
}
