package dev.shortlist.console;

import dev.shortlist.request.Requests;
import dev.shortlist.service.Kind;
import dev.shortlist.service.Services;
import dev.shortlist.service.Work;
import java.util.List;
import java.util.Map;

/** Evaluations and reports. */
final class ResultPages {
    private ResultPages() {}

    static void add(Console console, Services services) {
        Requests requests = new Requests(services);
        console.get(
                "/results",
                view -> view.show(
                        "results",
                        Map.of(
                                "evaluations",
                                view.page(services.evaluations()),
                                "reports",
                                view.page(services.reports()))));
        for (Kind<?> kind : List.of(services.evaluations(), services.reports())) {
            console.get(
                    "/" + kind.plural() + "/{id}",
                    view -> view.show(kind.name(), Map.of("stored", kind.show(view.caller(), view.path("id")))));
        }
        console.post(
                "/runs/{id}/evaluations",
                view -> view.goAfter(
                        services.jobs(), new Work.Evaluate(view.path("id"), requests.evaluation(view.form()))));
        console.post(
                "/releases/{id}/reports",
                view -> view.goAfter(services.jobs(), new Work.Report(view.path("id"), requests.report(view.form()))));
    }
}
