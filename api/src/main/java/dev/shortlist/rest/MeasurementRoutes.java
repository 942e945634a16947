package dev.shortlist.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.http.Jobs;
import dev.shortlist.request.Requests;
import dev.shortlist.service.MeasurementService;
import dev.shortlist.service.Page;
import dev.shortlist.service.Services;
import io.javalin.http.HandlerType;
import java.util.function.Function;
import java.util.function.Supplier;

/** The evaluations of runs, and the reports on releases. */
final class MeasurementRoutes {
    private MeasurementRoutes() {}

    static void add(Routes routes, Services services, Jobs jobs) {
        add(routes, "/api/runs/{id}/evaluations", services.evaluations(), new Requests(services)::evaluation, jobs);
        add(routes, "/api/releases/{id}/reports", services.reports(), new Requests(services)::report, jobs);
    }

    private static <R> void add(
            Routes routes, String path, MeasurementService<R, ?> kind, Function<JsonNode, R> reader, Jobs jobs) {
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
                    Supplier<? extends Measurements.Stored<?>> work =
                            kind.order(call.caller(), call.path("id"), reader.apply(call.json()));
                    jobs.answer(call, () -> {
                        Measurements.Stored<?> made = work.get();
                        return new Jobs.Answer(201, made, "/api/" + kind.plural() + "/" + made.id());
                    });
                },
                Routes.Reads.BODY);
    }
}
