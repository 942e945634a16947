package dev.shortlist.campaign.selection;

import org.apache.spark.api.java.JavaRDD;

/** One step of the waterfall. */
interface Rule {
    String name();

    /**
     * For each row, whether this rule removes it: {@link Verdict#HIT}, {@link Verdict#UNKNOWN} or 0. What it says of
     * rows that are removed already does not count.
     */
    JavaRDD<byte[]> judge(Board board, JavaRDD<byte[]> verdicts, Findings findings);
}
