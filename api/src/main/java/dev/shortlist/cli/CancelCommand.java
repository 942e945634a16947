package dev.shortlist.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Json;
import dev.shortlist.service.Services;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "cancel",
        sortOptions = false,
        description = "Stop a run; or mark a release as unsent, so that it is no contact.",
        footerHeading = "%nExamples:%n",
        footer = {"  shortlist cancel run 12", "  shortlist cancel release 3"})
final class CancelCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "run|release")
    private String kind;

    @Parameters(index = "1", paramLabel = "NUMBER")
    private String id;

    @Option(names = "--confirm", description = "The release was exported, but nobody was sent it.")
    private boolean confirm;

    @Override
    public Integer call() {
        main().requireWorkspace();
        Services services = main().services();
        ObjectNode json = switch (kind) {
            case "run" -> services.runs().describe(CALLER, services.runs().cancel(CALLER, id));
            case "release" ->
                services.releases()
                        .cancel(CALLER, id, () -> Json.object().put("confirm", confirm))
                        .toJson();
            default ->
                throw ShortlistException.invalid(
                        "Only a run or a release can be cancelled. Write it like: shortlist cancel release 3");
        };
        return main().print(
                        json,
                        () -> kind + " " + id + ": "
                                + (json.path("status").asText().equals("running") ? "stopping" : "cancelled"));
    }
}
