package dev.shortlist.campaign.layout;

import dev.shortlist.Problems;
import dev.shortlist.campaign.definition.Layout;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.source.Table;
import java.util.List;
import java.util.Optional;

/** Finds the faults in a campaign's file layout that would stop an export and can be seen without reading any row, such as an unknown column. */
public record LayoutCheck(ScoringEngine engine, Layout layout) {

    /** @param own the columns of the list */
    public void requireUsable(List<String> own, String entity) {
        Problems problems = new Problems();
        layout.ownColumns().forEach(column -> problems.attempt(() -> column.among(own)));
        layout.lookups()
                .forEach((source, columns) -> problems.attempt(() ->
                        Lookup.using(engine, source, table -> Lookup.resolve(engine, source, table, columns, entity))));
        Optional.ofNullable(layout.seeds())
                .ifPresent(seeds -> problems.attempt(() -> Lookup.using(engine, seeds, Table::columns)));
        problems.throwIfAny();
    }
}
