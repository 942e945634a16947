package dev.shortlist.cli;

import com.google.common.io.Resources;
import dev.shortlist.ShortlistException;
import dev.shortlist.demo.SyntheticCustomers;
import dev.shortlist.export.OutFile;
import dev.shortlist.ranking.Portion;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.RunSpec;
import dev.shortlist.service.DefinitionsFile;
import dev.shortlist.workspace.Folder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        sortOptions = false,
        description =
                "Make up retail customers, score women aged 30 to 40 by their bakery share of spend, and select the top 30%%.",
        footerHeading = "%nExamples:%n",
        footer = {"  shortlist demo", "  shortlist demo --customers 20000000"})
final class DemoCommand extends Subcommand {
    private static final int FEWEST = 100;

    @Option(names = "--customers", paramLabel = "N", description = "How many synthetic customers. Default: a million.")
    private long customers = 1_000_000;

    @Override
    public Integer call() {
        if (customers < FEWEST) {
            throw ShortlistException.invalid(
                    "The demo needs at least " + FEWEST + " customers, so that some are in its segment.");
        }
        main().warmUp();
        Folder demo = engine().folder().resolve("demo");
        Path directory = demo.local()
                .orElseThrow(() -> ShortlistException.invalid(
                        "The demo needs a workspace on this machine. Name one with --workspace."));
        main().err()
                .println(
                        "Making " + TextTable.cell(customers) + " synthetic customers in " + demo.resolve("customers"));
        SyntheticCustomers.write(demo.resolve("customers"), customers);
        for (String file : List.of("demo.yaml", "bakery.pmml")) {
            demo.write(file, out -> Resources.copy(Resources.getResource(DemoCommand.class, "/examples/" + file), out));
        }
        DefinitionsFile.apply(main().services(), CALLER, directory.resolve("demo.yaml"));
        RunSpec spec = engine().resolve(
                        RunRequest.of("demo-women-30-40", "demo-bakery", RunSpec.Options.DEFAULT.loosened(null, true)));
        return new Delivery(
                        Portion.parse("30%"),
                        Map.of("out", OutFile.at(directory.resolve("top.csv").toString(), List.of())))
                .deliver(main(), progress -> main().services().runs().run(CALLER, spec, progress));
    }
}
