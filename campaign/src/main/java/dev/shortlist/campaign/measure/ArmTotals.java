package dev.shortlist.campaign.measure;

import com.google.common.collect.Maps;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** Adds up what the customers of several groups did, such as a release's test cells and its control. */
final class ArmTotals<G> implements Serializable {
    private final Map<G, Arm.Builder> groups = new HashMap<>();

    void add(G group, long responses, Money value) {
        groups.computeIfAbsent(group, unused -> new Arm.Builder()).add(responses, value);
    }

    ArmTotals<G> add(ArmTotals<G> other) {
        other.groups.forEach((group, arm) -> groups.merge(group, arm, Arm.Builder::add));
        return this;
    }

    /** Returns the groups that pass a test, taken together. */
    Arm of(Predicate<G> wanted) {
        return Maps.filterKeys(groups, wanted::test).values().stream()
                .reduce(new Arm.Builder(), Arm.Builder::add)
                .build();
    }
}
