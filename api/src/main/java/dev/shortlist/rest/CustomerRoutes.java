package dev.shortlist.rest;

import static dev.shortlist.rest.Routes.Reads.BODY;
import static dev.shortlist.rest.Routes.Reads.QUERY;

import dev.shortlist.ShortlistException;
import dev.shortlist.http.Call;
import dev.shortlist.request.Requests;
import dev.shortlist.service.ErasureService;
import dev.shortlist.service.Services;
import dev.shortlist.service.Work;

/** The REST routes for customer lookups, score reasons, erasures and audience profiles. */
final class CustomerRoutes {
    private static final long MAX_KEY_FILE_BYTES = 256L << 20;

    private CustomerRoutes() {}

    static void add(Routes routes, Services services, JobRoutes jobs) {
        ErasureService erasures = services.erasures();
        routes.get(
                "/api/customers/{key}",
                call -> {
                    String entity = call.query(fields -> fields.text("entity"));
                    call.reply(200, services.customers().find(call.caller(), call.path("key"), entity));
                },
                QUERY);
        routes.get("/api/runs/{id}/why/{key}", jobs.doing(call -> new Work.Why(call.path("id"), call.path("key"))));
        routes.get(
                "/api/runs/{id}/profile",
                jobs.doing(call -> new Work.ProfileRun(call.path("id"), call.query(Requests::top))),
                QUERY);
        routes.get("/api/releases/{id}/profile", jobs.doing(call -> new Work.ProfileRelease(call.path("id"))));
        routes.post(
                "/api/erasures",
                jobs.doing(call -> new Work.Erase(erasures.prepare(call.caller(), () -> erasure(call, services)))),
                QUERY,
                BODY);
        routes.addReadOnlyKind(erasures, "id");
    }

    private static ErasureService.Request erasure(Call call, Services services) {
        if (call.sendsFile()) {
            return new Requests(services).erasure(call.query(), () -> call.body(MAX_KEY_FILE_BYTES));
        } else if (!call.query().isEmpty()) {
            throw ShortlistException.invalid(
                    "A query goes only with a file of keys. Send the file with Content-Type: text/csv, or put the entity in the document.");
        }
        return Requests.erasure(call.json());
    }
}
