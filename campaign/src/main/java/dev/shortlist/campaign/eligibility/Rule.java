package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.KeyMatch;
import dev.shortlist.campaign.definition.Channel;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.source.Table;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/** One eligibility rule, which removes some customers from a campaign's list. */
public interface Rule {
    String name();

    /** Returns the channel that the rule applies to, or null if it applies to every channel. */
    default @Nullable Channel channel() {
        return null;
    }

    /** Returns the name that the waterfall and {@code explain} show, which includes the channel. */
    default String title() {
        return Channel.title(name(), channel());
    }

    /** Whether the table of removals by rule (the waterfall) lists this rule when it removes nobody. False for rules that Shortlist adds itself. */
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

    /** Returns the judge's verdict on each customer whose key matches a record's, exactly or loosely (123 for 00123). */
    static KeyMatch matchKeys(Candidates candidates, List<KeyedRecords> records, KeyMatch.Judge judge) {
        return KeyMatch.of(candidates, candidates.keys(), records, KeyMatch.Match.EXACT_OR_LOOSE, judge);
    }

    /** Returns whether the run has a key. A run without a key stops the list, since the same row number is a different person each week. */
    static boolean isKeyed(Candidates candidates, String neededBy, Findings findings) {
        boolean keyed = !Table.isRowEntity(candidates.entity());
        if (!keyed) {
            findings.refuse("Run " + candidates.run().id() + " has no key, so " + neededBy
                    + " cannot tell who its customers are. Set the key of its source, and score again.");
        }
        return keyed;
    }
}
