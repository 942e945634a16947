package dev.shortlist.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.ShortlistException;
import dev.shortlist.export.Destination;
import dev.shortlist.service.ReleaseService;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Write a release's list again, without those who have opted out since.",
        footerHeading = "%nExample:%n",
        footer = "  shortlist export 3 --out offer.csv")
final class ExportCommand extends Subcommand {
    @Parameters(paramLabel = "RELEASE", description = "The release's number.")
    private String id;

    @Option(names = "--allow", paramLabel = "NAME", order = 3, description = ReleaseCommand.ALLOW)
    private List<String> allow = new ArrayList<>();

    @Mixin
    private OutOptions out;

    @Override
    public Integer call() {
        main().requireWorkspace();
        ReleaseService releases = main().services().releases();
        ObjectNode json = releases.get(id).toJson();
        Map<String, Destination> destinations = out.destinations(engine().sources(), List.of());
        if (destinations.isEmpty()) {
            throw ShortlistException.invalid("Say where the list goes, with --out or --out-table.");
        }
        String exported = OutOptions.export(destinations, places -> releases.export(CALLER, id, allow, places), json);
        return main().print(json, () -> exported);
    }
}
