package dev.shortlist.campaign.measure;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.shortlist.campaign.definition.Variant;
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
 */
record ReleaseOutcomes(
        OutcomeTally tally, ArmTotals<Variant> responses, ArmTotals<Variant> worth, Multiset<Variant> addressees)
        implements Serializable {
    private static final int SELECTED = 1;
    private static final int NEVER_EXPORTED = 2;

    static ReleaseOutcomes of(ScoringEngine engine, Release release, Outcomes outcomes, List<String> warnings) {
        Assignments assignments = new Assignments(List.of(release));
        return outcomes.joinedTo(
                        List.of(assignments.records(engine), DecisionTable.keysOf(engine, release.neverExported())),
                        warnings)
                .map(bucket -> of(bucket, assignments))
                .reduce(ReleaseOutcomes::plus);
    }

    private static ReleaseOutcomes of(Bucket bucket, Assignments assignments) {
        ArmTotals<Variant> responses = new ArmTotals<>();
        ArmTotals<Variant> worth = new ArmTotals<>();
        Multiset<Variant> addressees = HashMultiset.create();
        OutcomeTally tally = OutcomeTally.of(bucket, SELECTED, (key, outcome) -> {
            for (ByteBuffer record : bucket.records(SELECTED, key)) {
                Assignments.Assigned assigned = assignments.read(record);
                responses.add(assigned.variant(), outcome.responses, outcome.value);
                if (assigned.variant().offer() != null) {
                    Money earned = new Money();
                    earned.add(outcome.responses > 0 ? assigned.value() : 0);
                    worth.add(assigned.variant(), outcome.responses, earned);
                }
                addressees.add(assigned.variant(), assigned.isControl() || bucket.has(NEVER_EXPORTED, key) ? 0 : 1);
            }
        });
        return new ReleaseOutcomes(tally, responses, worth, addressees);
    }

    private ReleaseOutcomes plus(ReleaseOutcomes other) {
        addressees.addAll(other.addressees);
        return new ReleaseOutcomes(
                tally.add(other.tally), responses.add(other.responses), worth.add(other.worth), addressees);
    }
}
