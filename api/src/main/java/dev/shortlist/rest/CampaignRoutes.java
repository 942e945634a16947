package dev.shortlist.rest;

import static dev.shortlist.rest.Routes.Reads.BODY;

import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.catalog.Ref;
import dev.shortlist.request.DefinitionReader;
import dev.shortlist.request.Requests;
import dev.shortlist.service.Services;
import dev.shortlist.service.Work;
import java.util.List;
import java.util.Map;

/** The REST routes for campaigns, their schedules and the workspace's settings. */
final class CampaignRoutes {
    private CampaignRoutes() {}

    static void add(Routes routes, Services services, JobRoutes jobs) {
        Requests requests = new Requests(services);
        routes.addDefinedKind(DefinitionReader.campaigns(services));
        routes.post(
                "/api/campaigns/{name}/preview",
                jobs.doing(
                        call -> new Work.Preview(call.path("name"), requests.preview(call.path("name"), call.json()))),
                BODY);
        routes.post(
                "/api/campaigns/{name}/releases",
                jobs.doing(call -> new Work.Release(requests.release(call.path("name"), call.json()))),
                BODY);
        for (String kind : List.of("segment", "source")) {
            routes.post(
                    "/api/" + kind + "s/{name}/accept",
                    jobs.doing(call -> new Work.Accept(new Ref(kind, call.path("name")))));
        }

        routes.addReadOnlyKind(services.schedules(), "name");
        routes.post(
                "/api/schedules/{name}/retry",
                call -> {
                    services.scheduler().retry(call.caller(), call.path("name"), () -> Requests.retry(call.json()));
                    call.reply(202, services.schedules().show(call.caller(), call.path("name")));
                },
                BODY);
        routes.get(
                "/api/settings",
                call -> services.settings()
                        .stored()
                        .ifPresentOrElse(
                                settings -> call.replyVersioned(200, settings), () -> call.reply(200, Map.of())));
        routes.put(
                "/api/settings",
                call -> {
                    DefinitionReader.settings(services)
                            .put(call.caller(), Campaigns.SETTINGS, call::json, call.precondition());
                    call.replyVersioned(200, services.settings().show(call.caller(), Campaigns.SETTINGS));
                },
                BODY);
    }
}
