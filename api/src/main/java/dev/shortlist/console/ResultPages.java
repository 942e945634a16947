package dev.shortlist.console;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.http.Jobs;
import dev.shortlist.request.Requests;
import dev.shortlist.service.MeasurementService;
import dev.shortlist.service.Services;
import java.util.Map;
import java.util.function.Function;

/** Evaluations and reports. */
final class ResultPages {
    private ResultPages() {}

    static void add(Console console, Services services, Jobs jobs) {
        console.get(
                "/results",
                view -> view.show(
                        "results",
                        Map.of(
                                "evaluations",
                                view.page(services.evaluations()),
                                "reports",
                                view.page(services.reports()))));
        add(console, "/runs/{id}/evaluations", services.evaluations(), new Requests(services)::evaluation, jobs);
        add(console, "/releases/{id}/reports", services.reports(), new Requests(services)::report, jobs);
    }

    private static <R> void add(
            Console console, String path, MeasurementService<R, ?> kind, Function<JsonNode, R> reader, Jobs jobs) {
        console.get(
                "/" + kind.plural() + "/{id}",
                view -> view.show(kind.name(), Map.of("stored", kind.show(view.caller(), view.path("id")))));
        console.post(
                path,
                view -> view.go("/" + kind.plural() + "/"
                        + jobs.await(kind.order(view.caller(), view.path("id"), reader.apply(view.form())))
                                .id()));
    }
}
