package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Holdout;
import org.apache.spark.api.java.JavaRDD;

/** Removes the workspace's holdout.  */
public record HoldoutRule(Holdout holdout) implements Rule {

    @Override
    public String name() {
        return "global holdout";
    }

    @Override
    public JavaRDD<byte[]> judge(Candidates candidates, JavaRDD<byte[]> codes, Findings findings) {
        if (!Rule.isKeyed(candidates, "the holdout", findings)) {
            return candidates.filled(Verdict.KEEP);
        }
        Holdout.HashTest test = holdout.test();
        return candidates
                .hashes(holdout.hashSalt())
                .map(hashes -> Verdict.removeIf(hashes.length, row -> test.holds(hashes[row])));
    }
}
