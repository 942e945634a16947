package dev.shortlist.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.json.Json;
import dev.shortlist.service.Kind;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        sortOptions = false,
        description = "Show one thing in full.",
        footerHeading = "%nExamples:%n",
        footer = {"  shortlist show model bakery@2", "  shortlist show run 12"})
final class ShowCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "KIND", description = ListCommand.KINDS)
    private String kindName;

    @Parameters(index = "1", paramLabel = "NAME", description = "Its name or number.")
    private String name;

    @Override
    public Integer call() {
        Kind kind = main().services().kind(kindName);
        ObjectNode json = kind.show(CALLER, name);
        return main().print(json, () -> switch (kind.name()) {
            case "model" -> ModelText.of(json);
            case "run" -> RunText.summary(engine().runs().get(name)) + pieces(json.path("slowest_pieces"));
            case "release" -> CampaignText.of(json);
            case "evaluation" -> MeasurementText.evaluation(json, "decile");
            case "report" -> MeasurementText.report(json);
            default -> Json.yaml(json);
        });
    }

    private static String pieces(JsonNode pieces) {
        TextTable table = new TextTable(List.of("slowest pieces", "rows", "seconds", "attempts"));
        pieces.forEach(piece -> table.add(
                piece.path("piece").asText(),
                piece.path("rows").asLong(),
                piece.path("seconds").asText(),
                piece.path("attempts").asInt()));
        return pieces.isEmpty() ? "" : "\n" + table;
    }
}
