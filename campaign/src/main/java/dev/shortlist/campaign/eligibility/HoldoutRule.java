package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.StateCode;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Holdout;
import java.util.Arrays;
import java.util.PrimitiveIterator;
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
        return codes.zip(candidates.hashes(holdout.hashSalt(), codes)).map(part -> {
            PrimitiveIterator.OfLong hashes = Arrays.stream(part._2()).iterator();
            return Verdict.removeIf(
                    part._1().length, row -> part._1()[row] == StateCode.ELIGIBLE && test.holds(hashes.nextLong()));
        });
    }
}
