package dev.shortlist.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.google.common.hash.Hashing;
import dev.shortlist.ShortlistException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** JSON and YAML, read strictly and written with snake_case keys. */
public final class Json {
    private interface Parsing {
        JsonNode run() throws IOException;
    }

    private static final int MAX_DEPTH = 50;
    private static final String NOT_JSON = "The request is not valid JSON";
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .addModule(new JavaTimeModule())
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(com.fasterxml.jackson.databind.cfg.JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    static {
        MAPPER.getFactory()
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(MAX_DEPTH)
                        .build());
    }

    private Json() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static JsonNode tree(@Nullable Object value) {
        return MAPPER.valueToTree(value);
    }

    public static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Writes JSON to a stream. After a failure the brackets are left unclosed, so that no reader mistakes the document for a complete one. */
    public static void write(Object value, OutputStream out) throws IOException {
        MAPPER.writer()
                .withoutFeatures(
                        JsonGenerator.Feature.AUTO_CLOSE_TARGET,
                        JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT,
                        JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM)
                .writeValue(out, value);
    }

    /** Returns the first 16 hex digits of the SHA-256 of the value's JSON. */
    public static String digest(Object value) {
        return Hashing.sha256().hashString(write(value), UTF_8).toString().substring(0, 16);
    }

    public static String yaml(Object document) {
        try {
            return YAMLMapper.builder()
                    .disable(com.fasterxml.jackson.dataformat.yaml.YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
                    .build()
                    .writeValueAsString(tree(document));
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Reads what Shortlist itself stored. */
    public static <T> T read(String stored, Class<T> type) {
        try {
            return MAPPER.readValue(stored, type);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("A stored " + type.getSimpleName() + " cannot be read", e);
        }
    }

    /**
     * Returns null for an unwrapped record whose required key is absent, since Jackson creates the record even if none
     * of its keys is present. The component that holds the record must not be named like one of those keys.
     */
    public static <T> @Nullable T ifPresent(@Nullable T unwrapped, Function<T, @Nullable Object> requiredKey) {
        return unwrapped == null || requiredKey.apply(unwrapped) == null ? null : unwrapped;
    }

    /** Reads what a user sent. */
    public static JsonNode parse(byte[] json) {
        return parse(() -> MAPPER.readTree(json), NOT_JSON);
    }

    /**
     * Parses a user's JSON, passing the items of the list at {@code listKey} to {@code eachItem} so that only one is in memory at a time.
     *
     * @return the document, in which that list is empty
     */
    public static JsonNode parse(byte[] json, String listKey, Consumer<JsonNode> eachItem) {
        return parse(
                () -> {
                    try (ItemParser parser = new ItemParser(MAPPER.reader(), json)) {
                        return parser.readDocument(listKey, eachItem);
                    }
                },
                NOT_JSON);
    }

    private static JsonNode parse(Parsing parsing, String complaint) {
        try {
            return parsing.run();
        } catch (StreamConstraintsException e) {
            throw ShortlistException.invalid(
                    complaint + ": it nests deeper than " + MAX_DEPTH + " levels, or holds a value that is too long.",
                    e);
        } catch (JsonProcessingException e) {
            String line = e.getLocation() == null
                    ? ""
                    : " near line " + e.getLocation().getLineNr();
            // The parsers quote the text around the fault, which may hold a password.
            String cause = e.getOriginalMessage()
                    .lines()
                    .filter(part -> !part.startsWith(" "))
                    .collect(joining(", "))
                    .replaceAll("(?s) \\((start marker|for \\w+ starting|of type).*", "");
            throw ShortlistException.invalid(complaint + line + ": " + cause + ".", e);
        } catch (IOException e) {
            throw ShortlistException.invalid(complaint + ": " + e.getMessage(), e);
        }
    }

    public static JsonNode parseYaml(byte[] yaml, String name) {
        ObjectMapper mapper = YAMLMapper.builder()
                .enable(YAMLParser.Feature.PARSE_BOOLEAN_LIKE_WORDS_AS_STRINGS)
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .build();
        return parse(() -> mapper.readTree(yaml), name + " is not valid YAML");
    }

    /** A key of a document whose value has changed. The values are JSON, and null where there was or is none. */
    public record Difference(
            String key, @Nullable String before, @Nullable String after) {}

    /** Lists the keys whose values differ. Nested keys are joined by dots, and a list is compared as one value. */
    public static List<Difference> differences(Object before, Object after) {
        return differences("", tree(before), tree(after));
    }

    private static List<Difference> differences(String path, JsonNode before, JsonNode after) {
        if (before.isObject() && after.isObject()) {
            return Stream.concat(after.propertyStream(), before.propertyStream())
                    .map(Map.Entry::getKey)
                    .distinct()
                    .flatMap(key ->
                            differences(path.isEmpty() ? key : path + "." + key, before.path(key), after.path(key))
                                    .stream())
                    .toList();
        }
        String was = before.isMissingNode() ? null : before.toString();
        String is = after.isMissingNode() ? null : after.toString();
        return Objects.equals(was, is) ? List.of() : List.of(new Difference(path, was, is));
    }
}
