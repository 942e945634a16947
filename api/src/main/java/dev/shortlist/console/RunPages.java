package dev.shortlist.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.json.Json;
import dev.shortlist.run.store.Run;
import dev.shortlist.service.Page;
import dev.shortlist.service.RunService;
import dev.shortlist.service.Services;
import java.util.function.BiConsumer;

/** Runs: starting, watching and reading them. */
final class RunPages {
    private RunPages() {}

    static void add(Console console, Services services, Runnable queued) {
        RunService runs = services.runs();
        BiConsumer<PageContext, Run> watch = (view, run) -> {
            queued.run();
            view.go("/runs/" + run.id());
        };
        console.get("/runs", view -> {
            ObjectNode json = Json.object().set("runs", view.page(runs));
            json.set("segments", view.all(services.segments()));
            view.show("runs", json.set("models", view.all(services.models())));
        });
        console.get("/runs/{id}", view -> {
            ObjectNode json = runs.show(view.caller(), view.path("id"))
                    .put("shows_customers", runs.showsCustomers(view.caller(), view.path("id")));
            if (json.path("status").asText().equals(Run.Status.SUCCEEDED.toString())) {
                json.set("distribution", services.scores().distribution(view.path("id")));
                json.set(
                        "evaluations",
                        Json.tree(services.evaluations()
                                .of(view.caller(), view.path("id"), new Page(0, PageContext.PAGE))));
                json.set("sources", view.all(services.sources()));
            }
            view.show("run", json);
        });
        console.post("/runs", view -> watch.accept(view, runs.queue(view.caller(), view.form())));
        console.post("/runs/{id}/cancel", view -> watch.accept(view, runs.cancel(view.caller(), view.path("id"))));
        console.post(
                "/runs/{id}/resume",
                view -> watch.accept(view, runs.requeue(view.caller(), view.path("id"), view.form())));
        console.post(
                "/runs/{id}/customer",
                view -> view.show(
                        "parts/customer",
                        Json.tree(services.scores()
                                .customer(
                                        view.caller(),
                                        view.path("id"),
                                        view.form().path("key").asText()))));
        console.get(
                "/runs/{id}/rejects",
                view -> view.call().replyCsv("rejects", services.scores().allRejects(view.caller(), view.path("id"))));
    }
}
