package dev.shortlist.rest;

import dev.shortlist.request.Requests;
import dev.shortlist.service.MeasurementService;
import dev.shortlist.service.Page;
import dev.shortlist.service.Services;
import dev.shortlist.service.Work;
import io.javalin.http.HandlerType;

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
        routes.add(
                HandlerType.POST,
                "/api/holdout_reports",
                jobs.doing(call -> {
                    call.caller().may().report().require();
                    return new Work.ReportHoldout(requests.holdoutReport(call.json()));
                }),
                Routes.Reads.BODY);
    }

    private static void add(Routes routes, String path, MeasurementService<?, ?> kind, Routes.Action measure) {
        routes.addKind(kind, "id");
        routes.add(
                HandlerType.GET,
                path,
                call -> call.reply(200, kind.of(call.caller(), call.path("id"), call.query(Page::read))),
                Routes.Reads.QUERY);
        routes.add(HandlerType.POST, path, measure, Routes.Reads.BODY);
    }
}
