package dev.shortlist;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The location of a field in a JSON or YAML document that a user wrote.
 *
 * @param parents the objects that enclose the field, outermost first
 * @param key the field's key, or null if the path refers to the whole innermost parent
 */
public record FieldPath(List<Parent> parents, @Nullable String key) implements Serializable {
    public static final FieldPath DOCUMENT = new FieldPath(List.of(), null);

    /** @param item the position in the list, counted from 1, if the key holds a list; otherwise null */
    public record Parent(String key, @Nullable Integer item) implements Serializable {}

    public FieldPath inside(Parent parent) {
        return new FieldPath(Stream.concat(parents.stream(), Stream.of(parent)).toList(), null);
    }

    public FieldPath at(@Nullable String field) {
        return new FieldPath(parents, field);
    }

    /** Returns the path as a JSON pointer, such as {@code /exclude/0/where}. The pointer to the whole document is empty. */
    public String pointer() {
        return parents.stream()
                        .map(parent -> "/" + parent.key + (parent.item == null ? "" : "/" + (parent.item - 1)))
                        .collect(joining())
                + (key == null ? "" : "/" + key.replace("~", "~0").replace("/", "~1"));
    }
}
