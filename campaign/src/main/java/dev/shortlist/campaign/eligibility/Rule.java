package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.candidates.Candidates;
import org.apache.spark.api.java.JavaRDD;

/** One step of the waterfall. */
public interface Rule {
    String name();

    /** Whether it is a step even if it removes nobody. One that the user did not write is not. */
    default boolean isShownWhenIdle() {
        return true;
    }

    /**
     * For each row, whether this rule removes it: a {@link Verdict}. What it says of
     * rows that are removed already does not count.
     */
    JavaRDD<byte[]> judge(Candidates candidates, JavaRDD<byte[]> codes, Findings findings);
}
