package dev.shortlist.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.service.Figure;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A preview or a release in words, for the terminal. */
final class CampaignText {
    private static final int MAX_GROUPS = 30;

    private CampaignText() {}

    static String of(ObjectNode json) {
        String model = json.path("model").asText()
                + (json.hasNonNull("model_version") ? "@" + json.path("model_version") : "");
        String title = !json.has("release")
                ? "Preview"
                : "Release " + json.path("release")
                        + (json.path("revision").asInt() > 1 ? ", revision " + json.path("revision") + "," : "")
                        + (json.path("status").asText().equals("cancelled") ? " (cancelled)" : "");
        TextTable table = new TextTable(List.of("step", "removed", "remaining", ""));
        table.add("scored", null, json.path("scored").asLong(), null);
        json.path("waterfall")
                .forEach(step -> table.add(
                        step.path("step").asText(),
                        step.path("removed").asLong(),
                        step.path("remaining").asLong(),
                        notes(step)));
        String cells = json.path("cells")
                .propertyStream()
                .map(cell -> TextTable.cell(cell.getValue().asLong()) + " "
                        + (json.path("cells").size() > 1 ? "in cell " : "") + cell.getKey())
                .collect(joining(", "));
        return title + " of " + json.path("campaign").asText() + " for "
                + json.path("date").asText() + ", from run " + json.path("run") + " with " + model + "\n" + table
                + "Selected " + TextTable.cell(json.path("selected").asLong()) + ": " + cells
                + (json.path("control").asLong() == 0
                        ? ""
                        : ", " + TextTable.cell(json.path("control").asLong()) + " control")
                + "."
                + (json.hasNonNull("cutoff")
                        ? " "
                                + RunText.cutoff(
                                        json.path("cutoff").asDouble(),
                                        json.at("/ties/at_cutoff").asLong(),
                                        json.at("/ties/selected").asLong())
                        : "")
                + "\n"
                + (json.has("spend")
                        ? "The contacts cost " + Figure.number(json.path("spend"), Figure.MONEY) + ".\n"
                        : "")
                + groups(json)
                + (json.has("preview")
                        ? "To release only this: --preview "
                                + json.path("preview").asText() + "\n"
                        : "")
                + (json.path("withheld").asLong() == 0
                        ? ""
                        : TextTable.cell(json.path("withheld").asLong()) + " have been withheld since.\n")
                + detectable(json)
                + json.path("warnings")
                        .valueStream()
                        .map(warning -> "Warning: " + warning.asText() + "\n")
                        .collect(joining());
    }

    private static String notes(JsonNode step) {
        return Stream.of(
                        Map.entry("unknown", " could not be judged"),
                        Map.entry("loose", " by a loose match of their keys"))
                .filter(note -> step.path(note.getKey()).asLong() > 0)
                .map(note -> TextTable.cell(step.path(note.getKey()).asLong()) + note.getValue())
                .collect(joining(", "));
    }

    private static String groups(JsonNode json) {
        if (!json.has("groups")) {
            return "";
        }
        TextTable table = new TextTable(List.of(
                "group",
                "eligible",
                "selected",
                "cutoff",
                "at the cutoff",
                "of them in",
                json.has("spend") ? "spend" : ""));
        json.path("groups")
                .valueStream()
                .limit(MAX_GROUPS)
                .forEach(group -> table.add(
                        group.path("group").asText(),
                        group.path("eligible").asLong(),
                        group.path("selected").asLong(),
                        group.hasNonNull("cutoff") ? group.path("cutoff").asDouble() : null,
                        group.at("/ties/at_cutoff").asLong(),
                        group.at("/ties/selected").asLong(),
                        Figure.number(group.path("spend"), Figure.MONEY)));
        long more = json.path("group_count").asLong() - MAX_GROUPS;
        return table + (more > 0 ? "  and " + TextTable.cell(more) + " smaller groups\n" : "");
    }

    private static String detectable(ObjectNode json) {
        if (!json.has("expected_rate")) {
            return "";
        }
        return json.hasNonNull("detectable_uplift")
                ? String.format(
                        Locale.ROOT,
                        "At a response rate of %s, this control can detect an uplift of %.2f points or more.%n",
                        json.path("expected_rate").asText(),
                        100 * json.path("detectable_uplift").asDouble())
                : "No uplift can be detected without both contacted customers and a control.\n";
    }
}
