package dev.shortlist.demo;

import com.google.common.io.Resources;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.measure.Evaluation;
import dev.shortlist.campaign.measure.EvaluationRequest;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.campaign.measure.Report;
import dev.shortlist.campaign.measure.Reporter;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Json;
import dev.shortlist.request.DefinitionsFile;
import dev.shortlist.request.Requests;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.store.Progress;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.service.FeedService;
import dev.shortlist.service.Services;
import dev.shortlist.storage.Folder;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The steps of the demo, which keeps its synthetic data and its definitions in a folder of the workspace. */
public final class Demo {
    private static final int FEWEST = 100;
    private static final int MOST = 1_000_000_000;

    /** The demo's release is dated this many days ago, so that the report's 30-day window has ended. */
    private static final int DAYS_SINCE_SENDING = 31;

    private static final String OUTCOMES = "demo-synthetic-outcomes";

    private final Services services;
    private final Caller caller;
    private final Folder folder;
    private final Path directory;

    public Demo(Services services, Caller caller) {
        this.services = services;
        this.caller = caller;
        folder = services.engine().folder().resolve("demo");
        directory = folder.local()
                .orElseThrow(() -> ShortlistException.invalid(
                        "The demo needs a workspace on this machine. Name one with --workspace."));
        if (services.settings().current().approval()) {
            throw ShortlistException.invalid(
                    "This workspace's releases need approval, which the demo cannot give. Name another with --workspace.");
        }
    }

    public static void checkSize(long customers) {
        if (customers < FEWEST || customers > MOST) {
            throw ShortlistException.invalid("The demo needs at least " + FEWEST
                    + " customers, so that some are in its segment, and at most a billion.");
        }
    }

    public Path directory() {
        return directory;
    }

    /** Generates the customers and scores them with three models in one pass. The first run returned is the bakery model's. */
    public List<Run> score(long customers, Consumer<Progress> listener) {
        SyntheticCustomers.write(folder.resolve("customers"), customers);
        for (String file : List.of("demo.yaml", "bakery.pmml", "meat.pmml", "wine.pmml")) {
            folder.write(file, out -> Resources.copy(Resources.getResource(Demo.class, "/examples/" + file), out));
        }
        DefinitionsFile.apply(services, caller, directory.resolve("demo.yaml"), Set.of());
        RunSpec.Options options = RunSpec.Options.DEFAULT.loosened(null, true);
        List<RunSpec> specs = Stream.of("demo-bakery", "demo-meat", "demo-wine")
                .map(model -> services.engine().resolve(RunRequest.of("demo-women-30-40", model, options)))
                .toList();
        return services.runs().run(caller, specs, listener);
    }

    /** Releases the bakery campaign. First resets the opt-out list's expected size, so that a demo with fewer customers does not look like a broken load. */
    public Releaser.Released release() {
        FeedService.Accepted unused =
                services.feeds().accept(caller, Ref.segment("demo-opted-out")).get();
        return release("demo-bakery-offer", DAYS_SINCE_SENDING);
    }

    /** Releases today's multi-offer campaign, which allocates the same customers among three offers. */
    public Release releaseWeek() {
        return release("demo-week", 0).release();
    }

    private Releaser.Released release(String campaign, int daysAgo) {
        LocalDate date = services.engine().catalog().today().minusDays(daysAgo);
        Releaser.Order order = new Releaser.Order(campaign, date, true, Confirmation.GIVEN, List.of(), null);
        return services.releases().order(caller, order).get();
    }

    /** Makes up the outcomes of the release, and reports on them. */
    public Measurements.Stored<Report> report(Run run, Release release) {
        SyntheticOutcomes.write(
                folder.resolve("outcomes"), run.scores(services.engine().folder()), release);
        Reporter.Request request = new Requests(services).report(Json.object().put("outcomes", OUTCOMES));
        return services.reports()
                .order(caller, Long.toString(release.id()), request)
                .get();
    }

    /** Compares the run with the outcomes that {@link #report} made up. */
    public Measurements.Stored<Evaluation> evaluate(Run run) {
        EvaluationRequest request = new Requests(services)
                .evaluation(Json.object()
                        .put("outcomes", OUTCOMES)
                        .put("response", "amount > 0")
                        .put("treated", "mailed")
                        .put("value", "amount")
                        .put("cost", 1.5));
        return services.evaluations()
                .order(caller, Long.toString(run.id()), request)
                .get();
    }
}
