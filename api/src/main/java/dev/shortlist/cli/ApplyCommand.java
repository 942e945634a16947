package dev.shortlist.cli;

import static java.util.stream.Collectors.joining;

import dev.shortlist.request.DefinitionsFile;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "apply",
        description = "Define sources, segments, models and campaigns from a YAML file. Repeating it changes nothing.",
        footer = {
            "  shortlist apply shortlist.yaml, where that file holds:",
            "    sources:",
            "      customers: {location: data/customers, key: customer_id}",
            "    segments:",
            "      women: {source: customers, where: \"gender = 'F'\", keep: [email]}",
            "    models:",
            "      bakery: {file: bakery.ubj, alias: champion}"
        })
final class ApplyCommand extends Subcommand {
    @Parameters(paramLabel = "FILE.yaml", description = "Relative paths in it start at the file.")
    private Path file;

    @Option(names = "--dry-run", description = "Check everything and print what would change, but store nothing.")
    private boolean dryRun;

    @Option(names = "--prune", description = "Also remove what this file defined earlier, and no longer does.")
    private boolean prune;

    @Option(
            names = "--confirm",
            description = "Move an alias even if its new version cannot score the segments that use it.")
    private boolean confirm;

    private record Output(List<DefinitionsFile.Applied> applied, boolean dryRun) {}

    @Override
    public Integer call() {
        Set<DefinitionsFile.Mode> modes = EnumSet.noneOf(DefinitionsFile.Mode.class);
        if (dryRun) {
            modes.add(DefinitionsFile.Mode.DRY_RUN);
        }
        if (prune) {
            modes.add(DefinitionsFile.Mode.PRUNE);
        }
        if (confirm) {
            modes.add(DefinitionsFile.Mode.CONFIRM);
        }
        List<DefinitionsFile.Applied> applied = DefinitionsFile.apply(main().services(), CALLER, file, modes);
        return print(
                new Output(applied, dryRun),
                () -> applied.stream()
                                .map(each -> each.kind() + " " + each.name()
                                        + (each.version() == null ? "" : "@" + each.version()) + ": " + each.change()
                                        + (each.note() == null ? "" : ". " + each.note()))
                                .collect(joining("\n"))
                        + (dryRun ? "\nThis was a dry run, so nothing was stored." : ""));
    }
}
