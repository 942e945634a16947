package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.candidates.Candidates;
import org.apache.spark.api.java.JavaRDD;

/** One step of the waterfall. */
public interface Rule {
    String name();

    /** Whether the waterfall lists this rule when it removes nobody. False for rules that Shortlist adds itself. */
    default boolean isShownIfNoneRemoved() {
        return true;
    }

    /**
     * Gives an array for each partition, with a {@link Verdict} for each customer in rank order. The verdicts on customers
     * who are removed already are ignored.
     *
     * @param codes the {@code StateCode} of each customer so far
     */
    JavaRDD<byte[]> judge(Candidates candidates, JavaRDD<byte[]> codes, Findings findings);
}
