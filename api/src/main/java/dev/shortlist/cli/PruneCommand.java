package dev.shortlist.cli;

import static dev.shortlist.Texts.formatted;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.run.retention.Pruner;
import dev.shortlist.text.Ages;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "prune",
        description =
                "Remove old runs, and the files of abandoned ones. The newest run of each segment and model stays, as does any that is in progress or pinned.",
        footer = {"  shortlist prune", "  shortlist prune --older-than 7d --dry-run"})
final class PruneCommand extends Subcommand {
    private record Output(@JsonUnwrapped Pruner.Pruned runs, List<Long> releases) {}

    @Option(
            names = "--older-than",
            paramLabel = "AGE",
            description = "Remove runs older than this, such as 12h or 7d. Default: 30d.")
    private String age = "30d";

    @Option(
            names = "--releases-older-than",
            paramLabel = "AGE",
            description = "Also prune releases older than this, keeping only their contact history.")
    private @Nullable String releaseAge;

    @Option(names = "--dry-run", description = "List what would be removed, and remove nothing.")
    private boolean dryRun;

    @Override
    public Integer call() {
        Pruner.Mode mode = dryRun ? Pruner.Mode.DRY_RUN : Pruner.Mode.PRUNE;
        Duration runAge = Ages.parse(age);
        List<Long> releases =
                existingServices().releases().prune(CALLER, releaseAge == null ? null : Ages.parse(releaseAge), mode);
        Pruner.Pruned pruned = existingServices().runs().prune(CALLER, runAge, mode);
        if (!dryRun) {
            existingServices().queue().sweep();
        }
        return print(
                new Output(pruned, releases),
                () -> formatted(
                                "%s %,.1f MB: old runs %s; the files of abandoned runs %s; all but the contact history of releases %s.",
                                dryRun ? "Would free" : "Freed",
                                pruned.bytes() / 1e6,
                                pruned.removed(),
                                pruned.emptied(),
                                releases)
                        .replace("[]", "(none)"));
    }
}
