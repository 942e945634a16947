package dev.shortlist.rest;

import dev.shortlist.ShortlistException;
import dev.shortlist.service.Services;
import dev.shortlist.service.SourceService;
import dev.shortlist.source.Uploads;
import io.javalin.http.HandlerType;

/** Sources and segments. */
final class DefinitionRoutes {
    private DefinitionRoutes() {}

    static void add(Routes routes, Services services) {
        SourceService sources = services.sources();
        routes.addKind(sources, "name");
        routes.addWithQuery(
                HandlerType.PUT,
                "/api/sources/{name}",
                call -> Routes.stored(
                        call,
                        sources,
                        call.sendsCsv()
                                ? sources.upload(
                                        call.caller(),
                                        call.path("name"),
                                        call.query(),
                                        () -> call.body(Uploads.MAX_BYTES))
                                : sources.put(call.caller(), call.path("name"), () -> {
                                    if (!call.query().isEmpty()) {
                                        throw ShortlistException.invalid(
                                                "A query goes only with an uploaded file. Send the file with Content-Type: text/csv.");
                                    }
                                    return call.json();
                                })));
        routes.addDefinedKind(services.segments());
    }
}
