package dev.shortlist.console;

import dev.shortlist.request.Requests;
import dev.shortlist.run.store.Run;
import dev.shortlist.service.Page;
import dev.shortlist.service.RunService;
import dev.shortlist.service.RunView;
import dev.shortlist.service.Services;
import java.util.HashMap;
import java.util.Map;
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
                view -> view.show(
                        "runs",
                        Map.of(
                                "runs",
                                view.page(runs),
                                "segments",
                                services.segments().names(),
                                "models",
                                services.models().names())));
        console.get("/runs/{id}", view -> {
            String id = view.path("id");
            RunView run = runs.show(view.caller(), id);
            Map<String, Object> page =
                    new HashMap<>(Map.of("run", run, "showsCustomers", runs.showsCustomers(view.caller(), id)));
            if (run.status() == Run.Status.SUCCEEDED) {
                page.put("distribution", services.scores().distribution(id));
                page.put("evaluations", services.evaluations().of(view.caller(), id, new Page(0, PageContext.PAGE)));
                page.put("sources", services.sources().names());
            }
            view.show("run", page);
        });
        console.post(
                "/runs",
                view -> watch.accept(
                        view,
                        runs.queue(view.caller(), requests.runs(view.form())).get(0)));
        console.post("/runs/{id}/cancel", view -> watch.accept(view, runs.cancel(view.caller(), view.path("id"))));
        console.post(
                "/runs/{id}/resume",
                view -> watch.accept(view, runs.requeue(view.caller(), view.path("id"), requests.resume(view.form()))));
        console.post(
                "/runs/{id}/customer",
                view -> view.show(
                        "parts/customer",
                        Map.of(
                                "found",
                                services.scores()
                                        .customer(
                                                view.caller(),
                                                view.path("id"),
                                                view.form().path("key").asText()))));
        console.get(
                "/runs/{id}/rejects",
                view -> view.call().replyCsv("rejects", services.scores().allRejects(view.caller(), view.path("id"))));
    }
}
