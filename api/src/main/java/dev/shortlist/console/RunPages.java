package dev.shortlist.console;

import com.google.common.base.Strings;
import dev.shortlist.campaign.profile.AudienceProfile;
import dev.shortlist.json.Fields;
import dev.shortlist.request.Requests;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.store.Run;
import dev.shortlist.service.Page;
import dev.shortlist.service.RunService;
import dev.shortlist.service.RunView;
import dev.shortlist.service.ScoreService;
import dev.shortlist.service.Services;
import dev.shortlist.service.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Runs: starting, watching and reading them. */
final class RunPages {
    private RunPages() {}

    static void add(Console console, Services services) {
        Requests requests = new Requests(services);
        RunService runs = services.runs();
        BiConsumer<PageContext, Run> watch = (view, run) -> view.go("/runs/" + run.id());
        console.get(
                "/runs",
                view -> view.with("runs", view.page(runs))
                        .with("choices", Choices.of(services))
                        .show("runs"));
        console.get("/runs/{id}", view -> show(view, services));
        console.removes(runs, "/runs");
        addScores(console, services);
        console.post("/runs/{id}/profile", view -> {
            Portion top = Fields.read(view.form(), "The form", Requests::top);
            showProfile(view, services, new Work.ProfileRun(view.path("id"), top));
        });
        console.post("/runs", view -> {
            List<Run> queued = runs.queue(view.caller(), requests.runs(view.form()));
            watch.accept(view, queued.get(0));
        });
        console.post("/runs/{id}/cancel", view -> watch.accept(view, runs.cancel(view.caller(), view.path("id"))));
        console.post(
                "/runs/{id}/resume",
                view -> watch.accept(view, runs.requeue(view.caller(), view.path("id"), requests.resume(view.form()))));
        console.post("/runs/{id}/customer", view -> {
            String id = view.path("id");
            view.with("found", services.scores().customer(view.caller(), id, view.field("key")))
                    .with("entity", services.engine().runs().get(id).entity())
                    .show("parts/customer");
        });
        console.download(
                "/runs/{id}/rejects",
                view -> view.call().replyCsv("rejects", services.scores().allRejects(view.caller(), view.path("id"))));
    }

    private static void show(PageContext view, Services services) {
        String id = view.path("id");
        RunService runs = services.runs();
        RunView run = runs.show(view.caller(), id);
        view.with("run", run)
                .with("removed", runs.removedParts(id))
                .with("showsCustomers", runs.showsCustomers(view.caller(), id))
                .with("choices", Choices.of(services));
        if (run.status() == Run.Status.SUCCEEDED && run.model() != null) {
            view.with("distribution", services.scores().distribution(id));
            view.with("evaluations", services.evaluations().of(view.caller(), id, new Page(0, PageContext.PAGE)));
            view.with(
                    "evaluable",
                    services.evaluations().choices(view.caller(), run.run(), runs.comparable(view.caller(), run)));
        } else if (run.status() != Run.Status.SUCCEEDED && !run.status().isActive()) {
            view.with("recovery", runs.recovery(id));
        }
        view.show("run");
    }

    /** Shows the profile of a run's top customers or of a release's audience. */
    static void showProfile(PageContext view, Services services, Work work) {
        AudienceProfile profile = view.await(work, AudienceProfile.class);
        view.with("profile", profile)
                .with(
                        "segment",
                        Strings.nullToEmpty(services.engine()
                                .runs()
                                .get(profile.run())
                                .spec()
                                .segmentName()))
                .show("parts/profile");
    }

    private static void addScores(Console console, Services services) {
        ScoreService scores = services.scores();
        Console.Action page = view -> {
            ScoreService.ScorePage found =
                    scores.page(view.caller(), view.path("id"), null, new Page(view.offset(), PageContext.PAGE));
            List<ScoreService.ScoredCustomer> customers = new ArrayList<>();
            found.scores().forEach(customers::add);
            view.with("run", found.run())
                    .with("total", found.position().total())
                    .with("customers", customers)
                    .with("entity", services.engine().runs().get(found.run()).entity())
                    .show("scores");
        };
        console.get("/runs/{id}/scores", page);
        Console.Action download = view -> {
            Portion top = Fields.read(view.query(), "The form", fields -> fields.parsed("top", Portion::parsePositive));
            view.call().replyCsv("scores", scores.download(view.caller(), view.path("id"), top));
        };
        console.download("/runs/{id}/scores/download", view -> view.orShowRefusal(download, page));
    }
}
