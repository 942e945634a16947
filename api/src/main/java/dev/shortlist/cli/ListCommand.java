package dev.shortlist.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.service.Kind;
import dev.shortlist.service.Page;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "list",
        sortOptions = false,
        description = "List the things of one kind.",
        footerHeading = "%nExamples:%n",
        footer = {"  shortlist list segments", "  shortlist list runs --json"})
final class ListCommand extends Subcommand {
    static final String KINDS =
            "sources, segments, models, runs, campaigns, releases, evaluations, reports, settings or tokens.";

    @Parameters(paramLabel = "KIND", description = KINDS)
    private String name;

    @Override
    public Integer call() {
        Kind kind = main().services().kind(name);
        List<ObjectNode> items = kind.list(CALLER, Page.ALL);
        return main().print(items, () -> {
            TextTable table = new TextTable(kind.columns().stream()
                    .map(column -> column.substring(column.indexOf('/') + 1))
                    .toList());
            items.forEach(item -> table.add(kind.columns().stream()
                    .map(column -> cell(item.at("/" + column)))
                    .toArray()));
            return items.isEmpty() ? "There are no " + kind.plural() + " in this workspace yet." : table.toString();
        });
    }

    private static String cell(JsonNode value) {
        if (value.isArray()) {
            return value.valueStream().map(JsonNode::asText).collect(joining(" "));
        }
        return value.isObject()
                ? value.propertyStream()
                        .map(entry -> entry.getKey() + "=" + entry.getValue().asText())
                        .collect(joining(" "))
                : value.isNull() ? "" : value.asText();
    }
}
