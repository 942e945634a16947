package dev.shortlist.cli;

import static dev.shortlist.display.Numbers.count;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.campaign.measure.Report;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.demo.Demo;
import dev.shortlist.export.FileDestination;
import dev.shortlist.json.Json;
import dev.shortlist.run.store.Run;
import dev.shortlist.service.ReleaseView;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        abbreviateSynopsis = true,
        description =
                "Make up retail customers, score women aged 30 to 40 by their bakery share of spend, release the top 30%% as a campaign, report on it, and plan a week of three offers.",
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
                .println("Making " + count(customers) + " synthetic customers in "
                        + demo.directory().resolve("customers"));
        List<Run> runs;
        try (ProgressBar bar = new ProgressBar(main().err())) {
            runs = demo.score(customers, bar::show);
        }
        if (runs.stream().anyMatch(each -> each.status() != Run.Status.SUCCEEDED)) {
            return new RunOutput(null, new Destinations(null, null)).deliver(main(), progress -> runs);
        }
        Run run = runs.get(0);
        Releaser.Released released = demo.release();
        ReleaseView release = ReleaseView.of(CALLER, released.release());
        Destinations top = new Destinations(
                FileDestination.at(demo.directory().resolve("top.csv").toString(), engine().folder(), List.of()), null);
        Destinations.Sent written =
                top.sent(main().services().exports().export(CALLER, released, List.of(), top.all()));
        Measurements.Stored<Report> report = demo.report(run, released.release());
        // The run and the release share some keys, so the two are merged and not nested.
        ObjectNode json = (ObjectNode) Json.tree(main().services().runs().describe(CALLER, run));
        Json.tree(new ReleaseCommand.Output(release, null, written)).forEachEntry(json::putIfAbsent);
        json.set("synthetic_report", Json.tree(report));
        ReleaseView week = ReleaseView.of(CALLER, demo.releaseWeek());
        json.set("week", Json.tree(week));
        String text = RunText.summary(run) + "\n" + CampaignText.of(release) + written.text()
                + "\nThe outcomes below are synthetic: they show how a report reads, and nothing about real customers.\n"
                + MeasurementText.of(report)
                + "\nA week in which three offers compete for the same customers:\n" + CampaignText.of(week);
        if (!serve) {
            return print(json, () -> text);
        }
        demo.evaluate(run);
        server.serve(main(), url -> {
            String link = url + "/sign-in?token="
                    + main().services().tokens().tokens().lend("demo", Role.ADMIN);
            main().printAlways(
                            json.put("url", url).put("link", link),
                            () -> text + "\nThis link signs in to the console, until you stop the demo with Ctrl-C:\n"
                                    + link);
        });
        return 0;
    }
}
