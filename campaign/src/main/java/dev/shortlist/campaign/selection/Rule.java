package dev.shortlist.campaign.selection;

import org.apache.spark.api.java.JavaRDD;

/** One step of the waterfall. */
interface Rule {
    String name();

    /** Whether it is a step even if it removes nobody. One that the user did not write is not. */
    default boolean isShownWhenIdle() {
        return true;
    }

    /**
     * For each row, whether this rule removes it: {@link Verdict#HIT}, {@link Verdict#LOOSE}, {@link Verdict#UNKNOWN} or 0. What it says of
     * rows that are removed already does not count.
     */
    JavaRDD<byte[]> judge(Board board, JavaRDD<byte[]> verdicts, Findings findings);
}
