package dev.shortlist.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.shortlist.FieldPath;
import dev.shortlist.Message;
import dev.shortlist.Problem;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Json;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns a form into a document, and a service's complaint about that document back into a field of the form.
 *
 * <p>A field named {@code a.b} is key b of object a, and {@code a.3.b} is that of an item of list a. {@code a[]} is an item
 * of a list, and <code>a{}</code> is a set of lines like {@code name = value}. Blank fields are left out.
 */
final class Form {
    private static final Pattern NAME = Pattern.compile("(\\w+)(?:(\\.\\d{1,3})?\\.(\\w+)|(\\[])|(\\{}))?");

    /**
     * A complaint, and where it belongs.
     *
     * @param group the object or list that holds the field, and {@code item} which of the list, from 1
     */
    record Mistake(
            @Nullable String group,
            @Nullable String item,
            @Nullable String field,
            String message) {}

    private Form() {}

    static ObjectNode parse(String encoded) {
        ObjectNode document = Json.object();
        Map<String, ObjectNode> items = new HashMap<>();
        for (String pair : Splitter.on('&').omitEmptyStrings().split(encoded)) {
            String[] parts = pair.split("=", 2);
            Matcher name = NAME.matcher(decode(parts[0]));
            String value = parts.length < 2
                    ? ""
                    : decode(parts[1]).replace("\r\n", "\n").strip();
            if (!name.matches()) {
                throw malformed();
            } else if (value.isEmpty()) {
                continue;
            }
            String key = name.group(1);
            if (name.group(2) != null) {
                items.computeIfAbsent(
                                key + name.group(2),
                                unused -> list(document, key).addObject())
                        .put(name.group(3), value);
            } else if (name.group(3) != null) {
                object(document, key).put(name.group(3), value);
            } else if (name.group(4) != null) {
                list(document, key).add(value);
            } else if (name.group(5) != null) {
                value.lines()
                        .filter(line -> !line.isBlank())
                        .forEach(line -> addLine(object(document, key), key, line));
            } else {
                document.put(key, value);
            }
        }
        return document;
    }

    /** Removes a field that is no part of the document, and returns it. */
    static String take(ObjectNode form, String key) {
        JsonNode value = form.remove(key);
        return value == null ? "" : value.asText();
    }

    static Mistake locate(Problem problem, Function<Message, String> wording) {
        // A preview sends the form as its definition, which is no group of the form.
        Optional<FieldPath.Parent> group = problem.field().parents().stream()
                .filter(parent -> !parent.key().equals("definition"))
                .findFirst();
        String message = wording.apply(problem.atField());
        boolean startsWithKey = message.matches("(?s)[a-z]+_.*");
        return new Mistake(
                group.map(FieldPath.Parent::key).orElse(null),
                group.map(FieldPath.Parent::item).map(String::valueOf).orElse(null),
                problem.field().key(),
                startsWithKey ? message : Ascii.toUpperCase(message.substring(0, 1)) + message.substring(1));
    }

    private static void addLine(ObjectNode pairs, String key, String line) {
        String[] parts = line.split("=", 2);
        if (parts.length < 2 || pairs.has(parts[0].strip())) {
            throw ShortlistException.invalid("Write each on a line of its own, once, as name = value.")
                    .at(FieldPath.DOCUMENT.at(key), "");
        }
        pairs.put(parts[0].strip(), parts[1].strip());
    }

    private static ArrayNode list(ObjectNode document, String key) {
        return document.get(key) instanceof ArrayNode list ? list : document.putArray(key);
    }

    private static ObjectNode object(ObjectNode document, String key) {
        return document.get(key) instanceof ObjectNode object ? object : document.putObject(key);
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
