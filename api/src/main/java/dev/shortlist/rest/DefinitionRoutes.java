package dev.shortlist.rest;

import dev.shortlist.ShortlistException;
import dev.shortlist.request.DefinitionReader;
import dev.shortlist.request.Requests;
import dev.shortlist.service.Services;
import dev.shortlist.service.SourceService;
import dev.shortlist.service.Work;
import dev.shortlist.source.Uploads;
import io.javalin.http.HandlerType;
import java.util.Set;

/** Sources and segments. */
final class DefinitionRoutes {
    private DefinitionRoutes() {}

    static void add(Routes routes, Services services, JobRoutes jobs) {
        SourceService sources = services.sources();
        Requests requests = new Requests(services);
        routes.addDefinitions(sources);
        routes.add(
                HandlerType.PUT,
                "/api/sources/{name}",
                call -> Routes.stored(
                        call,
                        sources,
                        call.sendsFile()
                                ? sources.upload(
                                                call.caller(),
                                                new SourceService.Upload(
                                                        call.path("name"),
                                                        requests.upload(call.path("name"), call.query()),
                                                        call.precondition(),
                                                        Set.of()),
                                                () -> call.body(Uploads.MAX_BYTES))
                                        .change()
                                : DefinitionReader.sources(services)
                                        .put(
                                                call.caller(),
                                                call.path("name"),
                                                () -> {
                                                    if (!call.query().isEmpty()) {
                                                        throw ShortlistException.invalid(
                                                                "A query goes only with an uploaded file. Send the file with Content-Type: text/csv.");
                                                    }
                                                    return call.json();
                                                },
                                                call.precondition())),
                Routes.Reads.QUERY,
                Routes.Reads.BODY);
        routes.add(
                HandlerType.GET, "/api/sources/{name}/sample", jobs.doing(call -> new Work.Sample(call.path("name"))));
        routes.add(
                HandlerType.POST,
                "/api/sources/{name}/count",
                jobs.doing(call -> requests.count(call.path("name"), call.json())),
                Routes.Reads.BODY);
        routes.addDefinedKind(DefinitionReader.segments(services));
    }
}
