package dev.shortlist.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.demo.Demo;
import dev.shortlist.export.FileDestination;
import dev.shortlist.run.store.Run;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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

    @Option(names = "--serve", description = "Then serve the console, and print a link that signs in to it.")
    private boolean serve;

    @Mixin
    private ServeOptions server;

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
        String exported = OutOptions.export(
                Map.of(
                        "out",
                        FileDestination.at(demo.directory().resolve("top.csv").toString(), List.of())),
                places -> main().services().releases().export(CALLER, released, List.of(), places),
                release);
        release.properties().forEach(entry -> json.putIfAbsent(entry.getKey(), entry.getValue()));
        ObjectNode report = demo.report(run, released.release());
        json.set("synthetic_report", report);
        String text = RunText.summary(run) + "\n" + CampaignText.of(release) + exported
                + "\nThe outcomes below are synthetic: they show how a report reads, and nothing about real customers.\n"
                + MeasurementText.report(report);
        if (!serve) {
            return main().print(json, () -> text);
        }
        demo.evaluate(run);
        server.serve(main(), url -> {
            String link = url + "/sign-in?token="
                    + main().services().tokens().tokens().lend(new Caller("demo", Role.ADMIN));
            main().print(
                            json.put("url", url).put("link", link),
                            () -> text + "\nThis link signs in to the console, until you stop the demo with Ctrl-C:\n"
                                    + link);
        });
        return 0;
    }
}
