package dev.shortlist.campaign.measure;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import dev.shortlist.campaign.definition.Holdout;
import dev.shortlist.campaign.definition.Variant;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.join.Bucket;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.engine.ScoringEngine;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * What the customers of a segment did, by their place in the holdout, from one join with a source of outcomes and a period's releases.
 *
 * @param contacts the contacts that the releases made with the segment's customers
 */
record HoldoutOutcomes(
        OutcomeTally tally, ArmTotals<HoldoutOutcomes.Group> arms, Multiset<HoldoutOutcomes.Contact> contacts)
        implements Serializable {
    /** Whether a customer was held out during the whole period, none of it, or a part. */
    enum Group {
        HELD,
        REST,
        SWITCHED
    }

    /** @param release the position of the release in the list */
    record Contact(int release, Variant variant, Group group) implements Serializable {}

    private static final int MEMBERS = 1;
    private static final int SELECTED = 2;
    private static final int NEVER_EXPORTED = 3;

    static HoldoutOutcomes of(
            ScoringEngine engine,
            KeyedRecords members,
            List<Holdout> holdouts,
            List<Release> sent,
            Outcomes outcomes,
            List<String> warnings) {
        Assignments assignments = new Assignments(sent);
        List<DecisionTable> withheld = sent.stream()
                .flatMap(release -> release.neverExported().stream())
                .toList();
        int[] releaseOf = IntStream.range(0, sent.size())
                .flatMap(release -> sent.get(release).neverExported().stream().mapToInt(table -> release))
                .toArray();
        return outcomes.joinedTo(
                        List.of(members, assignments.records(engine), DecisionTable.keysOf(engine, withheld)), warnings)
                .map(bucket -> of(bucket, holdouts.stream().map(Holdout::ofKeys).toList(), assignments, releaseOf))
                .reduce(HoldoutOutcomes::plus);
    }

    /** @param releaseOf for each table of customers who were never exported, the position of its release */
    private static HoldoutOutcomes of(
            Bucket bucket, List<Predicate<String>> holdouts, Assignments assignments, int[] releaseOf) {
        ArmTotals<Group> arms = new ArmTotals<>();
        Multiset<Contact> contacts = HashMultiset.create();
        OutcomeTally tally = OutcomeTally.of(bucket, MEMBERS, (key, outcome) -> {
            String text = bucket.text(key);
            long holding =
                    holdouts.stream().filter(holdout -> holdout.test(text)).count();
            Group group = holding == 0 ? Group.REST : holding == holdouts.size() ? Group.HELD : Group.SWITCHED;
            arms.add(group, outcome.responses, outcome.value);
            for (ByteBuffer record : bucket.records(SELECTED, key)) {
                Assignments.Assigned assigned = assignments.read(record);
                if (!assigned.isControl()
                        && !Iterables.any(
                                bucket.records(NEVER_EXPORTED, key),
                                table -> releaseOf[table.getInt()] == assigned.release())) {
                    contacts.add(new Contact(assigned.release(), assigned.variant(), group));
                }
            }
        });
        return new HoldoutOutcomes(tally, arms, contacts);
    }

    private HoldoutOutcomes plus(HoldoutOutcomes other) {
        contacts.addAll(other.contacts);
        return new HoldoutOutcomes(tally.add(other.tally), arms.add(other.arms), contacts);
    }
}
