package dev.shortlist.rest;

import static dev.shortlist.rest.Routes.Reads.BODY;
import static dev.shortlist.rest.Routes.Reads.QUERY;
import static dev.shortlist.rest.Routes.ok;

import dev.shortlist.http.Call;
import dev.shortlist.registry.Models;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.request.JsonRecords;
import dev.shortlist.request.Requests;
import dev.shortlist.service.ModelService;
import dev.shortlist.service.Services;

/** The REST routes for models. A route that reads a model also accepts a version or alias, as in {@code bakery@3}. */
final class ModelRoutes {
    private static final int MAX_RECORDS_BYTES = 32 << 20;

    private ModelRoutes() {}

    static void add(Routes routes, Services services) {
        ModelService models = services.models();
        routes.addKind(models, "name");
        routes.post(
                "/api/models/{name}/versions",
                call -> reply(
                        call,
                        models.add(
                                call.caller(),
                                call.path("name"),
                                call::modelFile,
                                () -> call.query(RankOverrides::read))),
                QUERY,
                BODY);
        routes.put(
                "/api/models/{name}",
                call -> reply(
                        call,
                        models.addFormula(
                                call.caller(),
                                call.path("name"),
                                () -> new Requests(services).formula(call.path("name"), call.json()))),
                BODY);
        // A file is sent as an attachment, so that a browser does not run any script in it.
        routes.get(
                "/api/models/{name}/pmml",
                call -> call.context()
                        .result(models.pmml(call.caller(), call.path("name")))
                        .contentType("application/xml")
                        .header("Content-Disposition", "attachment"));
        routes.get(
                "/api/models/{name}/file",
                call -> call.context()
                        .result(models.original(call.caller(), call.path("name")))
                        .contentType("application/octet-stream")
                        .header("Content-Disposition", "attachment"));
        routes.put(
                "/api/models/{name}/aliases/{alias}",
                ok(call -> models.alias(
                        call.caller(), call.path("name"), call.path("alias"), () -> Requests.alias(call.json()))),
                BODY);
        routes.post(
                "/api/models/{name}/score",
                ok(call -> services.records()
                        .score(call.caller(), call.path("name"), JsonRecords.read(call.bytes(MAX_RECORDS_BYTES)))),
                BODY);
    }

    private static void reply(Call call, ModelService.Upload upload) {
        Models.Added added = upload.added();
        call.context().header("Location", "/api/models/" + added.version());
        call.reply(added.created() ? 201 : 200, upload);
    }
}
