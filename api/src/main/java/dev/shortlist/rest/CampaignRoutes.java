package dev.shortlist.rest;

import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.release.Export;
import dev.shortlist.catalog.Ref;
import dev.shortlist.request.DefinitionReader;
import dev.shortlist.request.Requests;
import dev.shortlist.service.ReleaseService;
import dev.shortlist.service.Services;
import dev.shortlist.service.Work;
import io.javalin.http.HandlerType;
import java.util.List;
import java.util.Map;

/** Campaigns, their releases, and the settings that hold for them all. */
final class CampaignRoutes {
    private CampaignRoutes() {}

    static void add(Routes routes, Services services, JobRoutes jobs) {
        ReleaseService releases = services.releases();
        Requests requests = new Requests(services);
        routes.addDefinedKind(DefinitionReader.campaigns(services));
        routes.add(
                HandlerType.POST,
                "/api/campaigns/{name}/preview",
                jobs.doing(call -> new Work.Preview(call.path("name"), requests.preview(call.json()))),
                Routes.Reads.BODY);
        routes.add(
                HandlerType.POST,
                "/api/campaigns/{name}/releases",
                jobs.doing(call -> new Work.Release(
                        requests.release(call.path("name"), call.json()),
                        services.engine().catalog().now())),
                Routes.Reads.BODY);
        for (String kind : List.of("segment", "source")) {
            routes.add(
                    HandlerType.POST,
                    "/api/" + kind + "s/{name}/accept",
                    jobs.doing(call -> new Work.Accept(new Ref(kind, call.path("name")))));
        }

        routes.addKind(releases, "id");
        routes.add(
                HandlerType.POST,
                "/api/releases/{id}/cancel",
                call -> call.reply(
                        200, releases.cancel(call.caller(), call.path("id"), requests.cancellation(call.json()))),
                Routes.Reads.BODY);
        routes.add(
                HandlerType.GET,
                "/api/releases/{id}/customers/{key}",
                call -> call.reply(200, releases.explain(call.caller(), call.path("id"), call.path("key"))));
        routes.add(
                HandlerType.GET,
                "/api/releases/{id}/audience",
                call -> {
                    Export export =
                            releases.export(call.caller(), call.path("id"), call.query(Requests::allowed), "CSV");
                    call.context()
                            .header(
                                    "Shortlist-Count",
                                    Long.toString(export.receipt().count()))
                            .header(
                                    "Shortlist-Withheld",
                                    Long.toString(export.receipt().withheld()))
                            .header(
                                    "Shortlist-Guarded-Cells",
                                    Long.toString(export.receipt().guardedCells()))
                            .header("Shortlist-Checksum", export.receipt().checksum());
                    call.replyCsv("audience", export.rows());
                },
                Routes.Reads.QUERY);
        routes.add(
                HandlerType.GET,
                "/api/settings",
                call -> services.settings()
                        .stored()
                        .ifPresentOrElse(
                                settings -> call.replyVersioned(200, settings), () -> call.reply(200, Map.of())));
        routes.add(
                HandlerType.PUT,
                "/api/settings",
                call -> {
                    DefinitionReader.settings(services)
                            .put(call.caller(), Campaigns.SETTINGS, call::json, call.precondition());
                    call.replyVersioned(200, services.settings().show(call.caller(), Campaigns.SETTINGS));
                },
                Routes.Reads.BODY);
    }
}
