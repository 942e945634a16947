package dev.shortlist.rest;

import static dev.shortlist.rest.Routes.Reads.BODY;
import static dev.shortlist.rest.Routes.Reads.QUERY;
import static dev.shortlist.rest.Routes.ok;

import dev.shortlist.request.Requests;
import dev.shortlist.service.MeasurementService;
import dev.shortlist.service.Page;
import dev.shortlist.service.Services;
import dev.shortlist.service.Work;

/** The evaluations of runs, and the reports on releases and on the holdout. */
final class MeasurementRoutes {
    private MeasurementRoutes() {}

    static void add(Routes routes, Services services, JobRoutes jobs) {
        Requests requests = new Requests(services);
        add(
                routes,
                "/api/runs/{id}/evaluations",
                services.evaluations(),
                jobs.doing(call -> new Work.Evaluate(call.path("id"), requests.evaluation(call.json()))));
        add(routes, "/api/releases/{id}/reports", services.reports(), jobs.doing(call -> {
            call.caller().may().report().require();
            return new Work.Report(call.path("id"), requests.report(call.json()));
        }));
        routes.addKind(services.holdoutReports(), "id");
        routes.post(
                "/api/holdout_reports",
                jobs.doing(call -> {
                    call.caller().may().report().require();
                    return new Work.ReportHoldout(requests.holdoutReport(call.json()));
                }),
                BODY);
    }

    private static void add(Routes routes, String path, MeasurementService<?, ?> kind, Routes.Action measure) {
        routes.addKind(kind, "id");
        routes.get(path, ok(call -> kind.of(call.caller(), call.path("id"), call.query(Page::read))), QUERY);
        routes.post(path, measure, BODY);
    }
}
