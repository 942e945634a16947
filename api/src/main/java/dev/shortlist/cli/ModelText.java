package dev.shortlist.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.Names;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** A model version in words, for the terminal. */
final class ModelText {
    private ModelText() {}

    static String of(ObjectNode model) {
        StringBuilder text = new StringBuilder(
                model.path("name").asText() + "@" + model.path("version").asText() + "\n");
        BiConsumer<String, String> line = (label, value) ->
                text.append(value.isEmpty() ? "" : String.format(Locale.ROOT, "  %-9s %s%n", label, value));
        Function<JsonNode, String> names =
                list -> Names.list(list.valueStream().map(JsonNode::asText).toList());
        line.accept("SHA-256", model.path("sha256").asText());
        line.accept(
                "Ranking",
                model.hasNonNull("ranks_by")
                        ? Names.shorten(model.path("ranks_by").asText())
                                + (model.path("ascending").asBoolean() ? ", lowest first" : ", highest first")
                        : "not chosen yet: pass --class or --output");
        line.accept("Classes", names.apply(model.path("classes")));
        line.accept("Outputs", names.apply(model.path("outputs")));
        line.accept(
                "Engine",
                model.has("engine")
                        ? model.path("engine").asText() + ": "
                                + model.path("engine_reason").asText()
                        : "");
        line.accept(
                "Verified",
                model.path("verified").asBoolean()
                        ? "yes, by the test rows in the file"
                        : "no: the file carries no test rows");
        line.accept(
                "Aliases",
                model.path("aliases")
                        .propertyStream()
                        .map(alias -> alias.getKey() + " is @" + alias.getValue())
                        .collect(joining(", ")));
        line.accept("Versions", Names.list(model.path("versions").findValuesAsText("version")));
        TextTable inputs = new TextTable(List.of("input", "type", "valid"));
        model.path("inputs")
                .forEach(input -> inputs.add(
                        input.path("name").asText(),
                        input.path("type").asText(),
                        input.path("valid_range").asText(names.apply(input.path("valid_values")))));
        return text + "\n" + inputs;
    }
}
