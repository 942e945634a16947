package dev.shortlist.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.http.Jobs;
import dev.shortlist.service.MeasurementService;
import dev.shortlist.service.Page;
import dev.shortlist.service.Services;
import io.javalin.http.HandlerType;
import java.util.function.Supplier;

/** The evaluations of runs, and the reports on releases. */
final class MeasurementRoutes {
    private MeasurementRoutes() {}

    static void add(Routes routes, Services services, Jobs jobs) {
        add(routes, "/api/runs/{id}/evaluations", services.evaluations(), jobs);
        add(routes, "/api/releases/{id}/reports", services.reports(), jobs);
    }

    private static void add(Routes routes, String path, MeasurementService kind, Jobs jobs) {
        routes.addKind(kind, "id");
        routes.add(
                HandlerType.GET,
                path,
                call -> call.reply(200, kind.of(call.caller(), call.path("id"), call.query(Page::read))),
                Routes.Reads.QUERY);
        routes.add(
                HandlerType.POST,
                path,
                call -> {
                    Supplier<ObjectNode> work = kind.order(call.caller(), call.path("id"), call.json());
                    jobs.answer(call, () -> {
                        ObjectNode made = work.get();
                        return new Jobs.Answer(201, made, "/api/" + kind.plural() + "/" + made.path(kind.name()));
                    });
                },
                Routes.Reads.BODY);
    }
}
