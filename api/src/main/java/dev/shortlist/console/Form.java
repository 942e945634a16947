package dev.shortlist.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.shortlist.FieldPath;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Json;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Converts a posted form to the JSON document that REST accepts. It remembers which control each value came from, so
 * that a validation error can be shown beside that control.
 *
 * <p>A control named {@code a.b} is key b of object a, to any depth. In {@code a.3.b}, a is a list. In {@code a.n3.b},
 * a is a map of objects, each keyed by the value of its control {@code a.n3.name}. {@code a[]} is an item of a list,
 * {@code a[*]} a list with an item on each line, and <code>a{}</code> a set of lines like {@code name = value}. Blank
 * controls are left out.
 */
final class Form {
    private static final Pattern NAME = Pattern.compile("(\\w{1,40}(?:\\.\\w{1,40}){0,6})(\\[]|\\[\\*]|\\{}|)");

    /** The controls whose values are not trimmed, because a single space is a valid value for them. */
    private static final Set<String> VERBATIM = Set.of("separator", "constant");

    /** The controls whose names share a prefix, such as {@code layout.columns}. */
    private record Group(Map<String, Group> parts, List<String> values, String suffix) {
        Group(String suffix) {
            this(new LinkedHashMap<>(), new ArrayList<>(), suffix);
        }

        boolean hasOnly(String keys) {
            return !parts.isEmpty() && parts.keySet().stream().allMatch(key -> key.matches(keys));
        }
    }

    private final Map<List<String>, String> controls = new HashMap<>();

    ObjectNode parse(String encoded) {
        Group all = new Group("");
        for (String pair : Splitter.on('&').omitEmptyStrings().split(encoded)) {
            String[] parts = pair.split("=", 2);
            Matcher name = NAME.matcher(decode(parts[0]));
            if (!name.matches()) {
                throw malformed();
            }
            List<String> keys = Splitter.on('.').splitToList(name.group(1));
            String typed = parts.length < 2 ? "" : decode(parts[1]).replace("\r\n", "\n");
            String value = VERBATIM.contains(Iterables.getLast(keys)) ? typed : typed.strip();
            if (!value.isEmpty()) {
                Group group = all;
                for (String key : keys) {
                    group = group.parts.computeIfAbsent(key, unused -> new Group(name.group(2)));
                }
                group.values.add(value);
            }
        }
        return object(all, List.of(), "");
    }

    /** Removes a field that is no part of the document, and returns it. */
    static String removeField(ObjectNode form, String key) {
        JsonNode value = form.remove(key);
        return value == null ? "" : value.asText();
    }

    /** Returns the name of the control, or enclosing group of controls, for a field of the document. The root gives an empty string. */
    String controlOf(FieldPath field) {
        // A preview request nests the form under "definition", which is not part of any control's name.
        List<String> path = Stream.concat(
                        field.parents().stream()
                                .dropWhile(parent -> parent.key().equals("definition"))
                                .flatMap(parent -> Stream.concat(
                                        Stream.of(parent.key()),
                                        Stream.ofNullable(parent.item()).map(String::valueOf))),
                        Stream.ofNullable(field.key()))
                .toList();
        int known = path.size();
        while (known > 0 && !controls.containsKey(path.subList(0, known))) {
            known--;
        }
        return Stream.concat(
                        Stream.ofNullable(controls.get(path.subList(0, known))),
                        path.stream().skip(known))
                .collect(joining("."));
    }

    private JsonNode node(Group group, List<String> path, String control) {
        controls.put(path, control);
        if (group.hasOnly("\\d+")) {
            ArrayNode list = Json.object().arrayNode();
            group.parts.forEach((key, item) ->
                    list.add(node(item, childOf(path, Integer.toString(list.size() + 1)), control + "." + key)));
            return list;
        } else if (group.hasOnly("n\\d+")) {
            return byName(group, path, control);
        } else if (!group.parts.isEmpty()) {
            return object(group, path, control + ".");
        }
        String text = String.join("\n", group.values);
        return switch (group.suffix) {
            case "[]" -> Json.tree(group.values);
            case "[*]" -> Json.tree(Lines.readList(text));
            case "{}" -> Json.tree(Lines.readPairs(text, control));
            default -> Json.tree(Iterables.getLast(group.values));
        };
    }

    private ObjectNode object(Group group, List<String> path, String prefix) {
        ObjectNode object = Json.object();
        group.parts.forEach((key, part) -> object.set(key, node(part, childOf(path, key), prefix + key)));
        return object;
    }

    private ObjectNode byName(Group group, List<String> path, String control) {
        ObjectNode named = Json.object();
        group.parts.forEach((key, item) -> {
            Group given = item.parts.remove("name");
            String name = given == null ? "" : String.join("", given.values);
            if (name.isEmpty() || named.has(name)) {
                throw ShortlistException.invalid("Give each entry a unique name.")
                        .at(FieldPath.DOCUMENT.at(control + "." + key + ".name"), "");
            }
            controls.put(childOf(path, name), control + "." + key);
            named.set(name, object(item, childOf(path, name), control + "." + key + "."));
        });
        return named;
    }

    private static List<String> childOf(List<String> path, String key) {
        return Stream.concat(path.stream(), Stream.of(key)).toList();
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            throw malformed();
        }
    }

    private static ShortlistException malformed() {
        return ShortlistException.invalid("The form cannot be read. Load the page again.");
    }
}
