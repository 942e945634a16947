package dev.shortlist.console;

import com.google.common.base.CaseFormat;
import dev.shortlist.request.Requests;
import dev.shortlist.service.Kind;
import dev.shortlist.service.Services;
import dev.shortlist.service.Work;
import java.util.List;

/** Evaluations and reports. */
final class ResultPages {
    private ResultPages() {}

    static void add(Console console, Services services) {
        Requests requests = new Requests(services);
        console.get(
                "/results",
                view -> view.with("evaluations", view.page(services.evaluations()))
                        .with("reports", view.page(services.reports()))
                        .with("holdoutReports", view.page(services.holdoutReports()))
                        .with("choices", Choices.of(services))
                        .show("results"));
        for (Kind<?> kind : List.of(services.evaluations(), services.reports(), services.holdoutReports())) {
            console.removes(kind, "/results");
            console.get(
                    "/" + kind.plural() + "/{id}",
                    view -> view.with("stored", kind.show(view.caller(), view.path("id")))
                            .show(CaseFormat.LOWER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, kind.name())));
        }
        console.post(
                "/holdout_reports", view -> view.goAfter(new Work.ReportHoldout(requests.holdoutReport(view.form()))));
        console.post(
                "/runs/{id}/evaluations",
                view -> view.goAfter(new Work.Evaluate(view.path("id"), requests.evaluation(view.form()))));
        console.post(
                "/releases/{id}/reports",
                view -> view.goAfter(new Work.Report(view.path("id"), requests.report(view.form()))));
    }
}
