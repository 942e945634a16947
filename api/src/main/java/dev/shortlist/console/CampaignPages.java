package dev.shortlist.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.release.Export;
import dev.shortlist.http.Jobs;
import dev.shortlist.json.Json;
import dev.shortlist.service.CampaignService;
import dev.shortlist.service.Page;
import dev.shortlist.service.ReleaseService;
import dev.shortlist.service.Services;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Campaigns, and their releases. */
final class CampaignPages {
    private CampaignPages() {}

    static void add(Console console, Services services, Jobs jobs) {
        CampaignService campaigns = services.campaigns();
        ReleaseService releases = services.releases();
        BiConsumer<PageContext, ObjectNode> edit = (view, json) -> {
            json.set("segments", view.all(services.segments()));
            view.show("campaign", json.set("models", view.all(services.models())));
        };
        console.get("/campaigns", view -> {
            ObjectNode json = Json.object().set("campaigns", view.all(campaigns));
            view.show("campaigns", json.set("releases", view.page(releases)));
        });
        console.get("/new-campaign", view -> edit.accept(view, view.query().retain("segment", "model")));
        console.get("/campaigns/{name}", view -> edit.accept(view, campaigns.show(view.caller(), view.path("name"))));
        console.post("/campaigns", view -> view.save(campaigns));
        console.post("/preview", view -> {
            ObjectNode rules = view.form().without("version");
            String name = Form.take(rules, "name");
            ObjectNode request =
                    Json.object().put("depths", true).set("definition", view.may(Role.ANALYST) ? rules : null);
            Stream.of("date", "expected_rate").forEach(key -> request.set(key, rules.remove(key)));
            view.show("parts/preview", jobs.await(campaigns.preview(view.caller(), name, request)));
        });
        console.post(
                "/campaigns/{name}/releases",
                view -> view.go("/releases/"
                        + jobs.await(releases.order(view.caller(), view.path("name"), view::form))
                                .release()
                                .id()));

        console.get("/releases/{id}", view -> {
            ObjectNode json =
                    releases.show(view.caller(), view.path("id")).set("sources", view.all(services.sources()));
            view.show(
                    "release",
                    json.set(
                            "reports",
                            Json.tree(services.reports()
                                    .of(view.caller(), view.path("id"), new Page(0, PageContext.PAGE)))));
        });
        console.get("/releases/{id}/audience", view -> {
            Export export = releases.export(
                    view.caller(), view.path("id"), Display.texts(view.query().path("allow")), "CSV");
            view.call().replyCsv("release-" + releases.get(view.path("id")).id(), export.rows());
        });
        console.post(
                "/releases/{id}/customer",
                view -> view.say(releases.explain(
                                view.caller(),
                                view.path("id"),
                                view.form().path("key").asText())
                        .path("sentence")
                        .asText()));
        console.post(
                "/releases/{id}/cancel",
                view -> view.go("/releases/"
                        + releases.cancel(view.caller(), view.path("id"), view::form)
                                .id()));
    }
}
