package dev.shortlist.cli;

import static dev.shortlist.service.Figure.COUNT;
import static dev.shortlist.service.Figure.MONEY;
import static dev.shortlist.service.Figure.PERCENT;
import static dev.shortlist.service.Figure.number;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.Names;
import dev.shortlist.service.Figure;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** An evaluation or a report in words, for the terminal. */
final class MeasurementText {
    private MeasurementText() {}

    /** @param unit {@code decile} or {@code percentile} */
    static String evaluation(JsonNode json, String unit) {
        StringBuilder text = new StringBuilder("Evaluation " + json.path("evaluation") + ", against source "
                + json.at("/outcomes/source").asText() + "\n" + run(json, unit));
        if (json.has("against")) {
            JsonNode overlap = json.path("overlap");
            text.append('\n')
                    .append(run(json.path("against"), unit))
                    .append(String.format(
                            Locale.ROOT,
                            "%nTheir top %s lists share %s customers (%s). That of run %s holds %s responders, and that of run %s holds %s.%n",
                            overlap.path("top").asText(),
                            number(overlap.path("both"), COUNT),
                            number(overlap.path("share"), PERCENT),
                            json.path("run"),
                            number(overlap.path("responders"), COUNT),
                            json.at("/against/run"),
                            number(overlap.path("responders_against"), COUNT)));
        }
        if (json.has("treated")) {
            text.append('\n')
                    .append(arms(json))
                    .append("The Qini curve ends at ")
                    .append(number(
                            json.path("qini").path(json.path("qini").size() - 1).path("qini"), "%,.3f"))
                    .append(" responders.\n");
        }
        return text + closing(json);
    }

    static String report(JsonNode json) {
        return "Report " + json.path("report") + " on release " + json.path("release") + " of "
                + json.path("campaign").asText() + ": source "
                + json.at("/outcomes/source").asText() + " from "
                + json.path("from").asText() + " to " + json.path("to").asText() + "\n"
                + arms(json) + closing(json);
    }

    private static String run(JsonNode json, String unit) {
        String text = String.format(
                Locale.ROOT,
                "Run %s with %s: %s of %s responded (%s)%s%n%s",
                json.path("run"),
                Names.shorten(json.path("model").asText()),
                number(json.path("responders"), COUNT),
                number(json.path("customers"), COUNT),
                number(json.path("response_rate"), PERCENT),
                json.has("auc")
                        ? ". AUC " + number(json.path("auc"), "%.4f") + ", KS " + number(json.path("ks"), "%.4f")
                        : "",
                table(unit, Figure.binsOf(json, unit), Figure.BIN));
        JsonNode best = json.path("best_depth");
        if (best.isMissingNode()) {
            return text;
        }
        return text
                + (best.path("customers").asLong() == 0
                        ? "No depth pays for its contacts.\n"
                        : "The best depth is the top " + number(best.path("depth"), PERCENT) + ": "
                                + number(best.path("customers"), COUNT) + " customers, down to a score of "
                                + TextTable.cell(best.path("score").asDouble())
                                + (json.path("profit_basis").asText().equals("incremental")
                                        ? ", for an incremental profit of "
                                        : ", for a profit of ")
                                + number(best.path("profit"), MONEY) + ".\n");
    }

    private static String arms(JsonNode json) {
        TextTable effects = new TextTable(List.of("cell", "against the control", "estimate", "95% from", "to"));
        Figure.cellsOf(json)
                .forEach((name, cell) -> Figure.in(List.of(cell), Figure.EFFECT)
                        .forEach(effect -> effects.add(
                                name,
                                effect.heading(),
                                effect.of(cell),
                                effect.endOf(cell, 0),
                                effect.endOf(cell, 1))));
        return table("cell", Figure.armsOf(json), Figure.ARM)
                + (json.at("/treated/uplift").isNumber() ? "\n" + effects : "")
                + json.path("summary").asText() + "\n";
    }

    private static String closing(JsonNode json) {
        JsonNode outcomes = json.path("outcomes");
        return (outcomes.path("unmatched").asLong() == 0
                        ? ""
                        : number(outcomes.path("unmatched"), COUNT) + " of the " + number(outcomes.path("keys"), COUNT)
                                + " keys in the outcomes match nobody here, such as "
                                + outcomes.path("unmatched_examples")
                                        .valueStream()
                                        .map(key -> Names.quote(key.asText()))
                                        .collect(joining(" and "))
                                + ".\n")
                + (outcomes.path("rows_without_key").asLong() == 0
                        ? ""
                        : number(outcomes.path("rows_without_key"), COUNT) + " rows of the outcomes have no key.\n")
                + json.path("warnings")
                        .valueStream()
                        .map(warning -> "Warning: " + warning.asText() + "\n")
                        .collect(joining());
    }

    private static TextTable table(String heading, Map<String, JsonNode> rows, List<Figure> figures) {
        List<Figure> shown = Figure.in(rows.values(), figures);
        TextTable table =
                new TextTable(Stream.concat(Stream.of(heading), shown.stream().map(Figure::heading))
                        .toList());
        rows.forEach((name, row) ->
                table.add(Stream.concat(Stream.of(name), shown.stream().map(figure -> figure.of(row)))
                        .toArray()));
        return table;
    }
}
