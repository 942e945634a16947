package dev.shortlist.campaign.allocation;

import dev.shortlist.campaign.assignment.RandomDraw;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.SelectionState;
import dev.shortlist.campaign.candidates.StateCode;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.CutLimits;
import dev.shortlist.campaign.eligibility.SelectionRequest;
import org.apache.spark.api.java.JavaRDD;

/** The second stage of a selection with no model. It selects everyone eligible, or a simple random sample of the size that the limits allow. */
final class RandomSample {
    private static final byte DRAWN = StateCode.cell(0);

    private RandomSample() {}

    /** Draws the sample by a hash of each key, salted with the campaign's name and the send date, so each date has a fresh sample. The control group and the holdout use other salts. */
    static Allocation of(SelectionRequest request, SelectionState eligible) {
        Campaign campaign = request.campaign();
        Candidates candidates = eligible.candidates();
        long wanted = CutLimits.wanted(campaign.cut().top(), eligible.remaining());
        long size = Budget.affordable(campaign, Math.min(wanted, eligible.remaining()));
        JavaRDD<byte[]> verdicts = candidates.filled(Verdict.KEEP);
        if (size < eligible.remaining()) {
            String salt = "sample:" + request.name() + ":" + request.date();
            verdicts = RandomDraw.deal(candidates, eligible.codes(), salt, new long[] {size}, new byte[] {DRAWN})
                    .map(codes -> Verdict.removeIf(codes.length, row -> codes[row] != DRAWN));
        }
        long shortfall = campaign.cut().top().isEmpty() ? 0 : Math.max(0, wanted - eligible.remaining());
        return new Allocation(
                eligible.after(
                        campaign.cut().top().isEmpty() && campaign.cut().budget() == null
                                ? "everyone eligible"
                                : "random sample",
                        verdicts),
                null,
                null,
                candidates.partitions().map(unused -> new double[0]),
                shortfall);
    }
}
