package dev.shortlist.campaign.measure;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.join.Bucket;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.campaign.join.TextTally;
import dev.shortlist.key.Keys;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Accounts for the rows of a source of outcomes as they are joined to customers, and refuses outcomes that would mislead. */
final class OutcomeTally implements Serializable {
    /** Sees one customer's key in a bucket, with the sum of their outcomes. */
    interface Visitor {
        void visit(int key, Outcome outcome);
    }

    private final TextTally unmatched = new TextTally();
    private long matched;
    private long unmatchedRows;

    /** How many keys match only loosely, such as 123 for 00123. Those responders would count as non-responders. */
    private long respelled;

    /** Visits the customers of a bucket, who are on the given side, and tallies its outcomes, which are on the first side. */
    static OutcomeTally of(Bucket bucket, int customers, Visitor visitor) {
        OutcomeTally tally = new OutcomeTally();
        Set<String> respelled = new HashSet<>();
        for (int key = 0; key < bucket.keys(); key++) {
            boolean listed = bucket.has(Outcomes.SIDE, key);
            if (bucket.has(customers, key)) {
                tally.matched += listed ? 1 : 0;
                visitor.visit(key, Outcome.of(bucket.records(Outcomes.SIDE, key)));
            } else if (listed) {
                tally.unmatched.add(bucket.text(key));
                tally.unmatchedRows += Outcome.of(bucket.records(Outcomes.SIDE, key)).rows;
                for (int other : bucket.otherSpellings(key)) {
                    if (bucket.has(customers, other) && !bucket.has(Outcomes.SIDE, other)) {
                        respelled.add(Keys.loose(bucket.text(key)));
                    }
                }
            }
        }
        tally.respelled = respelled.size();
        return tally;
    }

    OutcomeTally add(OutcomeTally other) {
        unmatched.add(other.unmatched);
        matched += other.matched;
        unmatchedRows += other.unmatchedRows;
        respelled += other.respelled;
        return this;
    }

    /** @param whom how a message refers to the customers */
    OutcomeCounts checked(Outcomes outcomes, String whom, List<String> warnings) {
        List<String> examples =
                unmatched.examples().stream().map(Names::shorten).toList();
        if (matched == 0) {
            throw ShortlistException.invalid(Message.of("No key of " + outcomes.title() + ", such as ")
                    .thenValue(examples.get(0))
                    .then(", is in " + whom
                            + ". Check the source's key; it may be spelled another way, as 00123 for 123."));
        }
        String trouble = formatted(
                "%,d keys of %s differ from those of %s only in letter case, leading zeros or the like, as 123 from 00123.",
                respelled, outcomes.title(), whom);
        if (100 * respelled > matched) {
            throw ShortlistException.invalid(trouble + " Their responses would be lost. Spell the keys alike.");
        } else if (respelled > 0) {
            warnings.add(trouble + " These keys match no customer, so their responses are not counted.");
        }
        KeyedRecords read = outcomes.records();
        return new OutcomeCounts(
                read.count() + read.keyless(),
                matched + unmatched.count(),
                matched,
                unmatched.count(),
                unmatchedRows,
                read.keyless(),
                read.errors().count(),
                examples,
                outcomes.source());
    }
}
