package dev.shortlist.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.http.Jobs;
import dev.shortlist.json.Json;
import dev.shortlist.service.MeasurementService;
import dev.shortlist.service.Services;

/** Evaluations and reports. */
final class ResultPages {
    private ResultPages() {}

    static void add(Console console, Services services, Jobs jobs) {
        console.get("/results", view -> {
            ObjectNode json = Json.object().set("evaluations", view.page(services.evaluations()));
            view.show("results", json.set("reports", view.page(services.reports())));
        });
        add(console, "/runs/{id}/evaluations", services.evaluations(), jobs);
        add(console, "/releases/{id}/reports", services.reports(), jobs);
    }

    private static void add(Console console, String path, MeasurementService kind, Jobs jobs) {
        console.get(
                "/" + kind.plural() + "/{id}",
                view -> view.show(kind.name(), kind.show(view.caller(), view.path("id"))));
        console.post(
                path,
                view -> view.go("/" + kind.plural() + "/"
                        + jobs.await(kind.order(view.caller(), view.path("id"), view.form()))
                                .path(kind.name())));
    }
}
