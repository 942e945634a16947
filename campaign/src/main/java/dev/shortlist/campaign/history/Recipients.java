package dev.shortlist.campaign.history;

import dev.shortlist.storage.Folder;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Those of a release who are to be contacted: the selected, but for the controls and the withheld. */
public record Recipients(DecisionTable selected, List<DecisionTable> withheld) implements Serializable {
    /** Those of the ranks from {@code first} to {@code last}, in order. */
    public void forRanks(Folder folder, long first, long last, Consumer<Decision> action) {
        Set<Object> leftOut = withheld.stream()
                .flatMap(table -> table.between(folder, first, last).stream())
                .map(Decision::key)
                .collect(Collectors.toSet());
        selected.forRanks(folder, first, last, decision -> {
            if (decision.outcome() == Decision.Outcome.SELECTED && !leftOut.contains(decision.key())) {
                action.accept(decision);
            }
        });
    }
}
