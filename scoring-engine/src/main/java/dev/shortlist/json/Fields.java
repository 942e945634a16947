package dev.shortlist.json;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import dev.shortlist.FieldPath;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Problem;
import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.text.TextFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the keys of a user's document and notes every mistake in it, unknown keys included. */
public final class Fields {
    private final JsonNode node;
    private final String subject;
    private final FieldPath path;
    private final Problems problems;
    private final Set<String> known = new LinkedHashSet<>();

    private Fields(JsonNode node, String subject, FieldPath path, Problems problems) {
        this.path = path;
        this.node = node;
        this.subject = subject;
        this.problems = problems;
    }

    /**
     * @param subject the name of the document that starts each message, such as "Segment women"
     * @throws ShortlistException with every mistake
     */
    public static <T> T read(JsonNode node, String subject, Function<Fields, T> reader) {
        return read(node, subject, FieldPath.DOCUMENT, reader);
    }

    private static <T> T read(JsonNode node, String subject, FieldPath path, Function<Fields, T> reader) {
        if (!node.isObject()) {
            throw ShortlistException.invalid(subject + " must be a set of keys and values.");
        }
        Problems problems = new Problems();
        Fields fields = new Fields(node, subject, path, problems);
        T value = reader.apply(fields);
        node.fieldNames().forEachRemaining(key -> {
            if (!fields.known.contains(key)) {
                String complaint = " has an unknown key " + Names.quote(key) + ". " + Names.hint(key, fields.known);
                problems.add(new Problem(
                        Message.of(subject + complaint), path.at(Names.shorten(key)), Message.of("It" + complaint)));
            }
        });
        problems.throwIfAny();
        return value;
    }

    /** Notes a mistake of the document as a whole. */
    public void problem(String message) {
        problem(null, message);
    }

    /** Records a mistake at a key. The key is not added to the text, so {@code message} must name it. */
    public void problem(@Nullable String key, String message) {
        problems.add(Problem.of(Message.of(message)).at(path.at(key), subject + ": "));
    }

    /** Returns a key's raw JSON value, or null if the key is absent or null. */
    public @Nullable JsonNode node(String key) {
        known.add(key);
        return node.hasNonNull(key) ? node.get(key) : null;
    }

    public @Nullable String text(String key) {
        JsonNode value = node(key);
        return value == null ? null : text(key, value);
    }

    /** Returns the document's keys, for a document in which the user chooses the key names. */
    public List<String> keys() {
        return ImmutableList.copyOf(node.fieldNames());
    }

    public boolean isObject(String key) {
        return node.path(key).isObject();
    }

    /** Returns a required text exactly as typed. An unquoted number is recorded as a mistake, since 007 would lose its zeros. */
    public String verbatim(String key) {
        if (node.path(key).isNumber()) {
            problem(key, "put " + Names.shorten(key) + "'s value in quotes, so that it stays as you typed it.");
        }
        return required(key);
    }

    /** Returns a key's text. If the key is absent, this records a mistake and returns an empty string. */
    public String required(String key) {
        if (node(key) == null) {
            problem(key, key + " is required.");
        }
        return requireNonNullElse(text(key), "");
    }

    /** Parses a key's text. Returns null if the key is absent, or if the parser refuses the text, which is recorded as a mistake. */
    public <T> @Nullable T parsed(String key, Function<String, T> parser) {
        String text = text(key);
        return text == null ? null : attempt(key, () -> parser.apply(text));
    }

    /** Returns a key's text, or null if the key is absent or {@code check} refuses the text, which is recorded as a mistake. */
    public @Nullable String checked(String key, Consumer<String> check) {
        return parsed(key, text -> {
            check.accept(text);
            return text;
        });
    }

    public @Nullable Boolean flag(String key) {
        return parsed(
                key,
                text -> Optional.ofNullable(TextFormat.flag(text))
                        .orElseThrow(() -> ShortlistException.invalid(Names.quote(text) + " is not true or false.")));
    }

    public boolean isSet(String key) {
        return Boolean.TRUE.equals(flag(key));
    }

    public @Nullable Integer integer(String key, int least, int most) {
        return parsed(key, text -> {
            Integer number = Ints.tryParse(text);
            if (number == null || number < least || number > most) {
                throw ShortlistException.invalid(
                        Names.quote(text) + " is not a whole number from " + least + " to " + most + ".");
            }
            return number;
        });
    }

    /** Returns a key's list of texts, or null if the key is absent. A single value counts as a list of one. */
    public @Nullable List<String> texts(String key) {
        JsonNode value = node(key);
        return value == null
                ? null
                : items(value).stream()
                        .map(item -> text(key, item))
                        .filter(Objects::nonNull)
                        .toList();
    }

    public Map<String, JsonNode> nodes(String key) {
        Map<String, JsonNode> entries = new LinkedHashMap<>();
        JsonNode value = node(key);
        if (value != null && !value.isObject()) {
            problem(key, key + " must be a set of names and values.");
        } else if (value != null) {
            value.properties().forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
        }
        return entries;
    }

    public Map<String, String> textsByName(String key) {
        Map<String, String> entries = new LinkedHashMap<>();
        nodes(key).forEach((name, value) -> entries.put(name, requireNonNullElse(text(key + "." + name, value), "")));
        return entries;
    }

    public <T> @Nullable T object(String key, Function<Fields, T> reader) {
        JsonNode value = node(key);
        return value == null ? null : nested(value, key, path.inside(new FieldPath.Parent(key, null)), reader);
    }

    /** Reads a key whose value maps names to objects, applying {@code reader} to each object. */
    public <T> Map<String, T> objectsByName(String key, Function<Fields, T> reader) {
        Map<String, T> entries = new LinkedHashMap<>();
        FieldPath inside = path.inside(new FieldPath.Parent(key, null));
        nodes(key).forEach((name, value) -> {
            FieldPath at = inside.inside(new FieldPath.Parent(name, null));
            Optional.ofNullable(nested(value, key + ", " + Names.shorten(name), at, reader))
                    .ifPresent(entry -> entries.put(name, entry));
        });
        return entries;
    }

    public <T> List<T> objects(String key, Function<Fields, T> reader) {
        JsonNode value = node(key);
        List<JsonNode> items = value == null ? List.of() : items(value);
        return IntStream.rangeClosed(1, items.size())
                .mapToObj(
                        n -> nested(items.get(n - 1), key + " " + n, path.inside(new FieldPath.Parent(key, n)), reader))
                .filter(Objects::nonNull)
                .toList();
    }

    private <T> @Nullable T nested(JsonNode value, String label, FieldPath at, Function<Fields, T> reader) {
        return problems.attempt(() -> read(value, subject + ", " + label, at, reader));
    }

    /** Runs a step. If the step throws a ShortlistException, this records it as a mistake in the document and returns null. */
    public <T> @Nullable T attempt(Supplier<T> step) {
        return attempt(path, subject + ": ", step);
    }

    /** Runs a step. If the step throws a ShortlistException, this records it as a mistake at {@code key} and returns null. */
    public <T> @Nullable T attempt(String key, Supplier<T> step) {
        return attempt(path.at(key), subject + ": " + key + ": ", step);
    }

    private <T> @Nullable T attempt(FieldPath field, String place, Supplier<T> step) {
        return problems.attempt(() -> {
            try {
                return step.get();
            } catch (ShortlistException e) {
                throw e.at(field, place);
            }
        });
    }

    private static List<JsonNode> items(JsonNode value) {
        return value.isArray() ? ImmutableList.copyOf(value) : List.of(value);
    }

    private @Nullable String text(String key, JsonNode value) {
        if (value.isContainerNode() || value.isNull() || value.asText().indexOf(0) >= 0) {
            problem(key, key + " must be a single value of plain text.");
            return null;
        }
        return value.asText();
    }
}
