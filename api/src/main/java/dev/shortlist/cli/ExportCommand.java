package dev.shortlist.cli;

import dev.shortlist.ShortlistException;
import dev.shortlist.service.ReleaseService;
import dev.shortlist.service.ReleaseView;
import java.util.ArrayList;
import java.util.List;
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
        ReleaseView release = releases.show(CALLER, id);
        Destinations destinations = out.destinations(engine().sources(), List.of());
        if (destinations.isEmpty()) {
            throw ShortlistException.invalid("Say where the list goes, with --out or --out-table.");
        }
        Destinations.Written written = destinations.write(releases.export(CALLER, id, allow, destinations.toString()));
        return main().print(new ReleaseCommand.Output(release, null, written), written::text);
    }
}
