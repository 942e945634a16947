package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.run.rank.Portion;
import org.apache.spark.api.java.JavaRDD;

/** Removes the workspace's holdout. Each key is tested alone, so adding customers moves nobody in or out. */
public record HoldoutRule(Portion share, String salt) implements Rule {
    private static final long SCALE = 1L << 53;

    @Override
    public String name() {
        return "global holdout";
    }

    @Override
    public JavaRDD<byte[]> judge(Candidates candidates, JavaRDD<byte[]> codes, Findings findings) {
        long threshold = share.of(SCALE);
        return candidates.hashes("holdout:" + salt).map(hashes -> {
            byte[] answers = new byte[hashes.length];
            for (int row = 0; row < answers.length; row++) {
                answers[row] = hashes[row] >>> 11 < threshold ? Verdict.REMOVE : 0;
            }
            return answers;
        });
    }
}
