package dev.shortlist.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.demo.Demo;
import dev.shortlist.export.OutFile;
import dev.shortlist.run.Run;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        sortOptions = false,
        description =
                "Make up retail customers, score women aged 30 to 40 by their bakery share of spend, release the top 30%% as a campaign, and report on it.",
        footerHeading = "%nExamples:%n",
        footer = {"  shortlist demo", "  shortlist demo --serve", "  shortlist demo --customers 20000000"})
final class DemoCommand extends Subcommand {
    @Option(names = "--customers", paramLabel = "N", description = "How many synthetic customers. Default: a million.")
    private long customers = 1_000_000;

    @Override
    public Integer call() {
        Demo.checkSize(customers);
        main().warmUp();
        Demo demo = new Demo(main().services(), CALLER);
        main().err()
                .println("Making " + TextTable.cell(customers) + " synthetic customers in "
                        + demo.directory().resolve("customers"));
        Run run;
        try (ProgressBar bar = new ProgressBar(main().err())) {
            run = demo.score(customers, bar::show);
        }
        if (run.status() != Run.Status.SUCCEEDED) {
            return Delivery.reportFailure(main(), run);
        }
        Releaser.Released released = demo.release();
        ObjectNode json = main().services().runs().describe(CALLER, run);
        ObjectNode release = released.release().toJson();
        String exported = CampaignText.export(
                Map.of("out", OutFile.at(demo.directory().resolve("top.csv").toString(), List.of())),
                places -> main().services().releases().export(CALLER, released, List.of(), places),
                release);
        release.properties().forEach(entry -> json.putIfAbsent(entry.getKey(), entry.getValue()));
        ObjectNode report = demo.report(run, released.release());
        json.set("synthetic_report", report);
        String text = RunText.summary(run) + "\n" + CampaignText.of(release) + exported
                + "\nThe outcomes below are synthetic: they show how a report reads, and nothing about real customers.\n"
                + MeasurementText.report(report);
        return main().print(json, () -> text);
    }
}
