package dev.shortlist.service;

import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.source.Table;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which entity, such as customer or household, a user's key refers to. */
record EntityChoice(ScoringEngine engine, Releases releases) {
    private static final String USUAL = "customer";

    /** @param named the entity that the user named; null means "customer", or the workspace's only entity */
    String resolve(@Nullable String named) {
        List<String> known = Stream.concat(
                        engine.sources().definitions().list().stream()
                                .map(source -> source.definition().entity()),
                        releases.entities().stream())
                .filter(entity -> !Table.isRowEntity(entity))
                .distinct()
                .sorted()
                .toList();
        if (named == null && known.size() > 1 && !known.contains(USUAL)) {
            throw ShortlistException.invalid(
                    Message.of("Name the key's entity (" + Names.list(known) + "): ", Remedy.option("entity")));
        } else if (named == null) {
            return known.size() == 1 ? known.get(0) : USUAL;
        } else if (!known.contains(named)
                && !named.equals(USUAL)
                && engine.runs().ofEntity(named).isEmpty()) {
            throw ShortlistException.invalid(
                    "No source or run has keys of entity " + Names.quote(named) + ". " + Names.hint(named, known));
        }
        return named;
    }
}
