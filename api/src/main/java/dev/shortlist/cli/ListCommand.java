package dev.shortlist.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import dev.shortlist.json.Json;
import dev.shortlist.service.Kind;
import dev.shortlist.service.Page;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "list",
        description = "List the workspace's items of one kind, such as segments or runs.",
        footer = {"  shortlist list segments", "  shortlist list runs --json"})
final class ListCommand extends Subcommand {
    static final String KINDS =
            "sources, segments, models, runs, campaigns, releases, schedules, evaluations, reports, holdout_reports, erasures, settings, tokens or sessions.";

    /** For each kind, the JSON paths of the fields that {@code shortlist list} prints as columns. */
    private static final Map<String, List<String>> COLUMNS = ImmutableMap.<String, List<String>>builder()
            .put("source", List.of("name", "location", "table", "key"))
            .put("segment", List.of("name", "source", "where"))
            .put("model", List.of("name", "version", "ranks_by", "engine", "aliases"))
            .put(
                    "run",
                    List.of(
                            "run",
                            "status",
                            "segment",
                            "model",
                            "model_version",
                            "rows/scored",
                            "rows/rejected",
                            "as_of"))
            .put("campaign", List.of("name", "segment", "model", "run", "channel", "top", "control"))
            .put("release", List.of("release", "campaign", "date", "revision", "status", "run", "selected", "control"))
            .put(
                    "evaluation",
                    List.of("evaluation", "run", "model", "outcomes/source", "response", "responders", "created_at"))
            .put(
                    "report",
                    List.of(
                            "report",
                            "release",
                            "campaign",
                            "date",
                            "days",
                            "outcomes/source",
                            "provisional",
                            "cancelled",
                            "created_at"))
            .put("settings", List.of("name", "holdout", "contact_cap"))
            .put("token", List.of("name", "role", "added_at", "expires_at", "last_used_at"))
            .put("session", List.of("session", "actor", "role", "started_at", "last_used_at", "ends_at"))
            .put("schedule", List.of("campaign", "cron", "zone", "next", "firings/0/due", "firings/0/status"))
            .put(
                    "holdout_report",
                    List.of("holdout_report", "segment", "from", "to", "outcomes/source", "provisional", "created_at"))
            .put("erasure", List.of("erasure", "entity", "status", "keys", "found", "erased_at"))
            .buildOrThrow();

    @Parameters(paramLabel = "KIND", description = KINDS)
    private String name;

    @Override
    public Integer call() {
        Kind<?> kind = existingServices().kind(name);
        JsonNode items = Json.tree(kind.list(CALLER, Page.ALL));
        List<String> columns = requireNonNull(COLUMNS.get(kind.name()));
        return print(items, () -> {
            TextTable table = new TextTable(columns.stream()
                    .map(column -> column.substring(column.lastIndexOf('/') + 1))
                    .toList());
            items.forEach(item -> table.add(
                    columns.stream().map(column -> cell(item.at("/" + column))).toArray()));
            return items.isEmpty() ? "There are no " + kind.plural() + " in this workspace yet." : table.toString();
        });
    }

    private static String cell(JsonNode value) {
        if (value.isArray()) {
            return value.valueStream()
                    .map(ListCommand::cell)
                    .collect(joining(value.path(0).isObject() ? ", " : " "));
        }
        return value.isObject()
                ? value.propertyStream()
                        .map(entry -> entry.getKey() + "=" + entry.getValue().asText())
                        .collect(joining(" "))
                : value.isNull() ? "" : value.asText();
    }
}
