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
        BiConsumer<PageContext, Run> watch = (visit, run) -> {
            queued.run();
            visit.go("/runs/" + run.id());
        };
        console.get("/runs", visit -> {
            ObjectNode json = Json.object().set("runs", visit.page(runs));
            json.set("segments", visit.all(services.segments()));
            visit.show("runs", json.set("models", visit.all(services.models())));
        });
        console.get("/runs/{id}", visit -> {
            ObjectNode json = runs.show(visit.caller(), visit.path("id"))
                    .put("shows_customers", runs.showsCustomers(visit.caller(), visit.path("id")));
            if (json.path("status").asText().equals(Run.Status.SUCCEEDED.toString())) {
                json.set("distribution", services.scores().distribution(visit.path("id")));
                json.set(
                        "evaluations",
                        Json.tree(services.evaluations()
                                .of(visit.caller(), visit.path("id"), new Page(0, PageContext.PAGE))));
                json.set("sources", visit.all(services.sources()));
            }
            visit.show("run", json);
        });
        console.post("/runs", visit -> watch.accept(visit, runs.queue(visit.caller(), visit.form())));
        console.post("/runs/{id}/cancel", visit -> watch.accept(visit, runs.cancel(visit.caller(), visit.path("id"))));
        console.post(
                "/runs/{id}/resume",
                visit -> watch.accept(visit, runs.requeue(visit.caller(), visit.path("id"), visit.form())));
        console.post(
                "/runs/{id}/customer",
                visit -> visit.show(
                        "parts/customer",
                        Json.tree(services.scores()
                                .customer(
                                        visit.caller(),
                                        visit.path("id"),
                                        visit.form().path("key").asText()))));
        console.get(
                "/runs/{id}/rejects",
                visit -> visit.call()
                        .replyCsv("rejects", services.scores().allRejects(visit.caller(), visit.path("id"))));
    }
}
