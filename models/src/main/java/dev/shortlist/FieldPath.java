package dev.shortlist;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place in a user's document.
 *
 * @param parents the objects that hold it, outermost first
 * @param key null for the innermost of those as a whole
 */
public record FieldPath(List<Parent> parents, @Nullable String key) implements Serializable {
    public static final FieldPath DOCUMENT = new FieldPath(List.of(), null);

    /** @param item which one, from 1, if the key holds a list */
    public record Parent(String key, @Nullable Integer item) implements Serializable {}

    public FieldPath inside(Parent parent) {
        return new FieldPath(Stream.concat(parents.stream(), Stream.of(parent)).toList(), null);
    }

    public FieldPath at(@Nullable String field) {
        return new FieldPath(parents, field);
    }

    /** As a JSON pointer, such as {@code /exclude/0/where}; empty for the whole document. */
    public String pointer() {
        return parents.stream()
                        .map(parent -> "/" + parent.key + (parent.item == null ? "" : "/" + (parent.item - 1)))
                        .collect(joining())
                + (key == null ? "" : "/" + key.replace("~", "~0").replace("/", "~1"));
    }
}
