package dev.shortlist.rest;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.release.Export;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.catalog.Ref;
import dev.shortlist.http.Jobs;
import dev.shortlist.service.CampaignService;
import dev.shortlist.service.ReleaseService;
import dev.shortlist.service.Services;
import io.javalin.http.HandlerType;
import java.util.List;
import java.util.function.Supplier;

/** Campaigns, their releases, and the settings that hold for them all. */
final class CampaignRoutes {
    private CampaignRoutes() {}

    static void add(Routes routes, Services services, Jobs jobs) {
        CampaignService campaigns = services.campaigns();
        ReleaseService releases = services.releases();
        routes.addDefinedKind(campaigns);
        routes.add(
                HandlerType.POST,
                "/api/campaigns/{name}/preview",
                call -> {
                    Supplier<ObjectNode> work = campaigns.preview(call.caller(), call.path("name"), call.json());
                    jobs.answer(call, () -> new Jobs.Answer(200, work.get(), null));
                },
                Routes.Reads.BODY);
        routes.add(
                HandlerType.POST,
                "/api/campaigns/{name}/releases",
                call -> {
                    Supplier<Releaser.Released> work = releases.order(call.caller(), call.path("name"), call::json);
                    jobs.answer(call, () -> {
                        Releaser.Released released = work.get();
                        return new Jobs.Answer(
                                released.created() ? 201 : 200,
                                released.release().toJson(),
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
                Supplier<ObjectNode> work = services.feeds().accept(call.caller(), new Ref(kind, call.path("name")));
                jobs.answer(call, () -> new Jobs.Answer(200, work.get(), null));
            });
        }

        routes.addKind(releases, "id");
        routes.add(
                HandlerType.POST,
                "/api/releases/{id}/cancel",
                call -> call.reply(
                        200,
                        releases.cancel(call.caller(), call.path("id"), call::json)
                                .toJson()),
                Routes.Reads.BODY);
        routes.add(
                HandlerType.GET,
                "/api/releases/{id}/customers/{key}",
                call -> call.reply(200, releases.explain(call.caller(), call.path("id"), call.path("key"))));
        routes.add(
                HandlerType.GET,
                "/api/releases/{id}/audience",
                call -> {
                    Export export = releases.export(
                            call.caller(),
                            call.path("id"),
                            call.query(fields -> requireNonNullElse(fields.texts("allow"), List.<String>of())),
                            "CSV");
                    call.context()
                            .header("Shortlist-Count", Long.toString(export.count()))
                            .header("Shortlist-Withheld", Long.toString(export.withheld()))
                            .header("Shortlist-Guarded-Cells", Long.toString(export.guardedCells()))
                            .header("Shortlist-Checksum", export.checksum());
                    call.replyCsv("audience", export.rows());
                },
                Routes.Reads.QUERY);
        routes.add(
                HandlerType.GET,
                "/api/settings",
                call -> call.replyVersioned(200, services.settings().show(call.caller(), Campaigns.SETTINGS)));
        routes.add(
                HandlerType.PUT,
                "/api/settings",
                call -> {
                    services.settings().put(call.caller(), Campaigns.SETTINGS, call::json, call.precondition());
                    call.replyVersioned(200, services.settings().show(call.caller(), Campaigns.SETTINGS));
                },
                Routes.Reads.BODY);
    }
}
