package dev.shortlist.campaign.measure;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.shortlist.campaign.definition.Variant;
import dev.shortlist.campaign.history.Decision;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.join.Bucket;
import dev.shortlist.engine.ScoringEngine;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * What the customers of a release did, by offer and test cell, from one join with a source of outcomes.
 *
 * @param responses the customers' responses and revenue
 * @param worth the same, but a responder earns what a response to their offer is worth; empty without offers
 * @param addressees by offer, how many customers were or will be exported, and so cost a contact
 * @param leftOut how many of the customers were withheld, and how many undelivered
 */
record ReleaseOutcomes(
        OutcomeTally tally,
        ArmTotals<Variant> responses,
        ArmTotals<Variant> worth,
        Multiset<Variant> addressees,
        Multiset<Decision.Outcome> leftOut)
        implements Serializable {
    private static final int SELECTED = 1;
    private static final int LEFT_OUT = 2;

    static ReleaseOutcomes of(ScoringEngine engine, Release release, Outcomes outcomes, List<String> warnings) {
        Assignments assignments = new Assignments(List.of(release));
        int neverExported = release.neverExported().size();
        int withholdings = release.withholdings().size();
        return outcomes.joinedTo(
                        List.of(
                                assignments.records(engine),
                                DecisionTable.keysOf(
                                        engine, release.recipients().leftOut())),
                        warnings)
                .map(bucket -> of(bucket, assignments, neverExported, withholdings))
                .reduce(ReleaseOutcomes::plus);
    }

    /** @param withholdings how many of the tables of left-out customers are of withheld ones; the first {@code neverExported} were in no export */
    private static ReleaseOutcomes of(Bucket bucket, Assignments assignments, int neverExported, int withholdings) {
        Multiset<Decision.Outcome> leftOut = HashMultiset.create();
        ArmTotals<Variant> responses = new ArmTotals<>();
        ArmTotals<Variant> worth = new ArmTotals<>();
        Multiset<Variant> addressees = HashMultiset.create();
        OutcomeTally tally = OutcomeTally.of(bucket, SELECTED, (key, outcome) -> {
            boolean exported = true;
            for (ByteBuffer record : bucket.records(LEFT_OUT, key)) {
                int table = record.getInt();
                exported &= table >= neverExported;
                leftOut.add(table < withholdings ? Decision.Outcome.WITHHELD : Decision.Outcome.UNDELIVERED);
            }
            for (ByteBuffer record : bucket.records(SELECTED, key)) {
                Assignments.Assigned assigned = assignments.read(record);
                responses.add(assigned.variant(), outcome.responses, outcome.value);
                if (assigned.variant().offer() != null) {
                    Money earned = new Money();
                    earned.add(outcome.responses > 0 ? assigned.value() : 0);
                    worth.add(assigned.variant(), outcome.responses, earned);
                }
                addressees.add(assigned.variant(), exported && !assigned.isControl() ? 1 : 0);
            }
        });
        return new ReleaseOutcomes(tally, responses, worth, addressees, leftOut);
    }

    private ReleaseOutcomes plus(ReleaseOutcomes other) {
        addressees.addAll(other.addressees);
        leftOut.addAll(other.leftOut);
        return new ReleaseOutcomes(
                tally.add(other.tally), responses.add(other.responses), worth.add(other.worth), addressees, leftOut);
    }
}
