package dev.shortlist.campaign.history;

import dev.shortlist.storage.Folder;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Those of a release who are to be contacted: the selected, but for the controls and the withheld. */
public record Recipients(DecisionTable selected, List<DecisionTable> withheld) implements Serializable {
    /** Those of the ranks from {@code first} to {@code last}, in order. */
    public List<Decision> between(Folder folder, long first, long last) {
        Set<Object> leftOut = withheld.stream()
                .flatMap(table -> table.between(folder, first, last).stream())
                .map(Decision::key)
                .collect(Collectors.toSet());
        return selected.between(folder, first, last).stream()
                .filter(decision ->
                        decision.outcome() == Decision.Outcome.SELECTED && !leftOut.contains(decision.key()))
                .toList();
    }
}
