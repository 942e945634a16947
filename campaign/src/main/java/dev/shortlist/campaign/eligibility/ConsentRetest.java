package dev.shortlist.campaign.eligibility;

import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.CodeCounts;
import dev.shortlist.campaign.candidates.SelectionState;
import dev.shortlist.campaign.candidates.StateCode;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.history.Recipients;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.storage.Folder;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/**
 * A release's recipients, tested against consent as that is now.
 *
 * @param reasons for each who must be withheld, the place of their rule in {@code rules}, from 1; else 0
 */
public record ConsentRetest(JavaRDD<byte[]> reasons, List<String> rules, long count) {
    public static ConsentRetest of(
            Eligibility eligibility,
            List<Exclusion> consents,
            Candidates candidates,
            Recipients recipients,
            Folder folder) {
        SelectionState now = eligibility.afterExclusions(SelectionState.allEligible(candidates), consents);
        Candidates.Layout layout = candidates.layout();
        JavaRDD<byte[]> reasons =
                candidates.keep(candidates.partitions().zip(now.codes()).map(part -> {
                    byte[] codes = part._2();
                    long firstRank = layout.firstRank(part._1());
                    byte[] rules = new byte[codes.length];
                    recipients.forRanks(folder, firstRank, firstRank + codes.length - 1, recipient -> {
                        int row = (int) (requireNonNull(recipient.rank()) - firstRank);
                        rules[row] = (byte) (codes[row] == StateCode.ELIGIBLE ? 0 : StateCode.stepOf(codes[row]) + 1);
                    });
                    return rules;
                }));
        return new ConsentRetest(
                reasons, now.steps().stream().map(Waterfall.Step::step).toList(), CodeCounts.ofAnswers(reasons));
    }
}
