package dev.shortlist.console;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.service.Figure;
import java.util.List;
import java.util.stream.Stream;

/** How templates write the values of a document. What is absent is empty. */
public final class Display {
    private Display() {}

    /** @param path keys with slashes between them */
    public static String text(JsonNode json, String path) {
        return json.at("/" + path).asText("");
    }

    public static String count(JsonNode json, String path) {
        return Figure.number(json.at("/" + path), Figure.COUNT);
    }

    public static String percent(JsonNode json, String path) {
        return Figure.number(json.at("/" + path), Figure.PERCENT);
    }

    public static String number(JsonNode json, String path, String format) {
        return Figure.number(json.at("/" + path), format);
    }

    public static String score(JsonNode json, String path) {
        return json.at("/" + path).isNumber() ? Figure.score(json.at("/" + path).asDouble()) : "";
    }

    public static String time(JsonNode json, String path) {
        return text(json, path).replaceFirst("T(\\d\\d:\\d\\d).*", " $1 UTC");
    }

    /** The model of a run or a release, with its version. */
    public static String model(JsonNode json) {
        return text(json, "model") + (json.hasNonNull("model_version") ? "@" + text(json, "model_version") : "");
    }

    public static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }

    public static List<String> names(JsonNode list) {
        return list.valueStream().map(item -> text(item, "name")).toList();
    }

    /** Both lists, each entry once. A form offers what is chosen now as well as the usual choices, so that saving loses nothing. */
    public static List<String> including(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream())
                .filter(choice -> !choice.isEmpty())
                .distinct()
                .toList();
    }

    /** As {@link Form} reads them back. */
    public static String lines(JsonNode pairs) {
        return pairs.propertyStream()
                .map(pair -> pair.getKey() + " = " + pair.getValue().asText())
                .collect(joining("\n"));
    }
}
