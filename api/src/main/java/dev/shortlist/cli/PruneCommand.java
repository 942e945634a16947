package dev.shortlist.cli;

import dev.shortlist.run.Pruner;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "prune",
        sortOptions = false,
        description =
                "Remove old runs, and the files of abandoned ones. The newest run of each segment and model stays, as does any that is in progress or pinned.",
        footerHeading = "%nExamples:%n",
        footer = {"  shortlist prune", "  shortlist prune --older-than 7d --dry-run"})
final class PruneCommand extends Subcommand {
    @Option(
            names = "--older-than",
            paramLabel = "AGE",
            description = "When a run is old, like 12h or 7d. Default: 30d.")
    private String age = "30d";

    @Option(names = "--dry-run", description = "Only say what would go.")
    private boolean dryRun;

    @Override
    public Integer call() {
        Pruner.Pruned pruned = main().services()
                .runs()
                .prune(CALLER, Pruner.parseAge(age), dryRun ? Pruner.Mode.PREVIEW : Pruner.Mode.PRUNE);
        return main().print(
                        pruned,
                        () -> String.format(
                                        Locale.ROOT,
                                        "%s %,.1f MB: old runs %s; the files of abandoned runs %s.",
                                        dryRun ? "Would free" : "Freed",
                                        pruned.bytes() / 1e6,
                                        pruned.removed(),
                                        pruned.emptied())
                                .replace("[]", "(none)"));
    }
}
