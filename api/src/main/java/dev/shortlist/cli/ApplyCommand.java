package dev.shortlist.cli;

import static java.util.stream.Collectors.joining;

import dev.shortlist.request.DefinitionsFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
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
            "      bakery: {file: bakery.pmml}"
        })
final class ApplyCommand extends Subcommand {
    @Parameters(paramLabel = "FILE.yaml", description = "Relative paths in it start at the file.")
    private Path file;

    @Override
    public Integer call() {
        List<DefinitionsFile.Applied> applied = DefinitionsFile.apply(main().services(), CALLER, file);
        return print(
                Map.of("applied", applied),
                () -> applied.stream()
                        .map(each -> each.kind() + " " + each.name()
                                + (each.version() == null ? "" : "@" + each.version()) + ": " + each.change()
                                + (each.note() == null ? "" : ". " + each.note()))
                        .collect(joining("\n")));
    }
}
