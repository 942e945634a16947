package dev.shortlist.rest;

import static dev.shortlist.rest.Routes.Reads.BODY;
import static dev.shortlist.rest.Routes.Reads.QUERY;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.measure.TrainingSet;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.export.Download;
import dev.shortlist.http.Call;
import dev.shortlist.request.DefinitionReader;
import dev.shortlist.request.Requests;
import dev.shortlist.service.Services;
import dev.shortlist.service.SourceService;
import dev.shortlist.service.Work;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** Sources and segments. */
final class DefinitionRoutes {
    private DefinitionRoutes() {}

    static void add(Routes routes, Services services, JobRoutes jobs) {
        SourceService sources = services.sources();
        Requests requests = new Requests(services);
        routes.addDefinitions(sources);
        routes.put(
                "/api/sources/{name}",
                call -> Routes.stored(
                        call, sources, call.sendsFile() ? upload(call, services) : define(call, services)),
                QUERY,
                BODY);
        routes.get("/api/sources/{name}/sample", jobs.doing(call -> new Work.Sample(call.path("name"))));
        routes.post(
                "/api/sources/{name}/count", jobs.doing(call -> requests.count(call.path("name"), call.json())), BODY);
        routes.addDefinedKind(DefinitionReader.segments(services));
        routes.get("/api/segments/{name}/dataset", call -> trainingSet(call, services), QUERY);
    }

    private static void trainingSet(Call call, Services services) throws IOException {
        ObjectNode query = call.query();
        try (Download download = new Download(services.engine().folder(), Requests.takeFormat(query))) {
            TrainingSet written = services.exports()
                    .exportTrainingSet(
                            call.caller(),
                            () -> new Requests(services).trainingSet(call.path("name"), query),
                            Confirmation.GIVEN,
                            List.of(download));
            call.context()
                    .header("Shortlist-Count", Long.toString(written.count()))
                    .header("Shortlist-Positives", Long.toString(written.positives()))
                    .header("Shortlist-Checksum", requireNonNull(written.checksum()));
            call.warn(written.warnings());
            call.replyFile("dataset", download);
        }
    }

    private static Definitions.Change upload(Call call, Services services) {
        String name = call.path("name");
        SourceService.Upload upload = new SourceService.Upload(
                name, new Requests(services).upload(name, call.query()), call.precondition(), Set.of());
        return services.sources().upload(call.caller(), upload, call::upload).change();
    }

    private static Definitions.Change define(Call call, Services services) {
        return DefinitionReader.sources(services)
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
                        call.precondition());
    }
}
