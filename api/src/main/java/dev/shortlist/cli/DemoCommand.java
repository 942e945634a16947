package dev.shortlist.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.demo.SyntheticCustomers;
import dev.shortlist.export.OutFile;
import dev.shortlist.json.Json;
import dev.shortlist.run.Run;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.RunSpec;
import dev.shortlist.service.DefinitionsFile;
import dev.shortlist.service.ReleaseService;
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
                "Make up retail customers, score women aged 30 to 40 by their bakery share of spend, and release the top 30%% as a campaign.",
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
        Run run;
        try (ProgressBar bar = new ProgressBar(main().err())) {
            run = main().services().runs().run(CALLER, spec, bar::show);
        }
        if (run.status() != Run.Status.SUCCEEDED) {
            return Delivery.reportFailure(main(), run);
        }
        ReleaseService releases = main().services().releases();
        // A demo of another size has another number of opt-outs, which is no broken feed.
        Releaser.Released released = releases.order(
                        CALLER,
                        "demo-bakery-offer",
                        () -> Json.object().put("revise", true).put("allow", "opted out"))
                .get();
        ObjectNode json = main().services().runs().describe(CALLER, run);
        ObjectNode release = released.release().toJson();
        String exported = CampaignText.export(
                Map.of("out", OutFile.at(directory.resolve("top.csv").toString(), List.of())),
                places -> releases.export(CALLER, released, List.of(), places),
                release);
        release.properties().forEach(entry -> json.putIfAbsent(entry.getKey(), entry.getValue()));
        return main().print(json, () -> RunText.summary(run) + "\n" + CampaignText.of(release) + exported);
    }
}
