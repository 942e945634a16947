package dev.shortlist.console;

import com.google.common.base.CaseFormat;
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
                                view.page(services.reports()),
                                "holdoutReports",
                                view.page(services.holdoutReports()),
                                "choices",
                                Choices.of(services))));
        for (Kind<?> kind : List.of(services.evaluations(), services.reports(), services.holdoutReports())) {
            console.removes(kind, "/results");
            console.get(
                    "/" + kind.plural() + "/{id}",
                    view -> view.show(
                            CaseFormat.LOWER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, kind.name()),
                            Map.of("stored", kind.show(view.caller(), view.path("id")))));
        }
        console.post(
                "/holdout_reports",
                view -> view.goAfter(services.jobs(), new Work.ReportHoldout(requests.holdoutReport(view.form()))));
        console.post(
                "/runs/{id}/evaluations",
                view -> view.goAfter(
                        services.jobs(), new Work.Evaluate(view.path("id"), requests.evaluation(view.form()))));
        console.post(
                "/releases/{id}/reports",
                view -> view.goAfter(services.jobs(), new Work.Report(view.path("id"), requests.report(view.form()))));
    }
}
