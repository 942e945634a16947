package dev.shortlist.rest;

import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.release.Export;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.catalog.Ref;
import dev.shortlist.http.Jobs;
import dev.shortlist.request.DefinitionReader;
import dev.shortlist.request.Requests;
import dev.shortlist.service.CampaignService;
import dev.shortlist.service.FeedService;
import dev.shortlist.service.PreviewView;
import dev.shortlist.service.ReleaseService;
import dev.shortlist.service.ReleaseView;
import dev.shortlist.service.Services;
import io.javalin.http.HandlerType;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Campaigns, their releases, and the settings that hold for them all. */
final class CampaignRoutes {
    private CampaignRoutes() {}

    static void add(Routes routes, Services services, Jobs jobs) {
        CampaignService campaigns = services.campaigns();
        ReleaseService releases = services.releases();
        Requests requests = new Requests(services);
        routes.addDefinedKind(DefinitionReader.campaigns(services));
        routes.add(
                HandlerType.POST,
                "/api/campaigns/{name}/preview",
                call -> {
                    Supplier<PreviewView> work =
                            campaigns.preview(call.caller(), call.path("name"), requests.preview(call.json()));
                    jobs.answer(call, () -> new Jobs.Answer(200, work.get(), null));
                },
                Routes.Reads.BODY);
        routes.add(
                HandlerType.POST,
                "/api/campaigns/{name}/releases",
                call -> {
                    Supplier<Releaser.Released> work =
                            releases.order(call.caller(), requests.release(call.path("name"), call.json()));
                    jobs.answer(call, () -> {
                        Releaser.Released released = work.get();
                        return new Jobs.Answer(
                                released.created() ? 201 : 200,
                                ReleaseView.of(call.caller(), released.release()),
                                "/api/releases/" + released.release().id());
                    });
                },
                Routes.Reads.BODY);
        routes.add(
                HandlerType.GET,
                "/api/jobs/{job}",
                call -> call.reply(200, jobs.poll(call.caller(), call.path("job"))));
        for (String kind : List.of("segment", "source")) {
            routes.add(HandlerType.POST, "/api/" + kind + "s/{name}/accept", call -> {
                Supplier<FeedService.Accepted> work =
                        services.feeds().accept(call.caller(), new Ref(kind, call.path("name")));
                jobs.answer(call, () -> new Jobs.Answer(200, work.get(), null));
            });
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
