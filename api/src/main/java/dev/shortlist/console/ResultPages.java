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
        console.get("/results", visit -> {
            ObjectNode json = Json.object().set("evaluations", visit.page(services.evaluations()));
            visit.show("results", json.set("reports", visit.page(services.reports())));
        });
        add(console, "/runs/{id}/evaluations", services.evaluations(), jobs);
        add(console, "/releases/{id}/reports", services.reports(), jobs);
    }

    private static void add(Console console, String path, MeasurementService kind, Jobs jobs) {
        console.get(
                "/" + kind.plural() + "/{id}",
                visit -> visit.show(kind.name(), kind.show(visit.caller(), visit.path("id"))));
        console.post(
                path,
                visit -> visit.go("/" + kind.plural() + "/"
                        + jobs.await(kind.order(visit.caller(), visit.path("id"), visit.form()))
                                .path(kind.name())));
    }
}
