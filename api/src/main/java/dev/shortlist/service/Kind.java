package dev.shortlist.service;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.workspace.Definitions;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A kind of thing in a workspace, as every way in lists, shows and removes it.
 *
 * @param columns the JSON paths that say most about one, for a table
 */
public record Kind(
        String name,
        List<String> columns,
        Function<Page, List<ObjectNode>> list,
        Function<String, ObjectNode> show,
        Consumer<String> remove) {
    /** A stretch of a list. */
    public record Page(long offset, int limit) {
        public static final Page ALL = new Page(0, Integer.MAX_VALUE);

        public <T> List<T> of(List<T> all) {
            return all.stream().skip(offset).limit(limit).toList();
        }
    }

    static Kind of(String name, List<String> columns, Definitions<?> definitions) {
        return new Kind(
                name,
                columns,
                page -> page.of(definitions.list()).stream()
                        .map(Definitions.Entry::toJson)
                        .toList(),
                found -> definitions.entry(found).toJson(),
                definitions::remove);
    }

    public String plural() {
        return name + "s";
    }
}
