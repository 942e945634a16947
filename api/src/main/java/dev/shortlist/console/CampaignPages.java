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
        BiConsumer<PageContext, ObjectNode> edit = (visit, json) -> {
            json.set("segments", visit.all(services.segments()));
            visit.show("campaign", json.set("models", visit.all(services.models())));
        };
        console.get("/campaigns", visit -> {
            ObjectNode json = Json.object().set("campaigns", visit.all(campaigns));
            visit.show("campaigns", json.set("releases", visit.page(releases)));
        });
        console.get("/new-campaign", visit -> edit.accept(visit, visit.query().retain("segment", "model")));
        console.get(
                "/campaigns/{name}", visit -> edit.accept(visit, campaigns.show(visit.caller(), visit.path("name"))));
        console.post("/campaigns", visit -> visit.save(campaigns));
        console.post("/preview", visit -> {
            ObjectNode rules = visit.form().without("version");
            String name = Form.take(rules, "name");
            ObjectNode request =
                    Json.object().put("depths", true).set("definition", visit.may(Role.ANALYST) ? rules : null);
            Stream.of("date", "expected_rate").forEach(key -> request.set(key, rules.remove(key)));
            visit.show("parts/preview", jobs.await(campaigns.preview(visit.caller(), name, request)));
        });
        console.post(
                "/campaigns/{name}/releases",
                visit -> visit.go("/releases/"
                        + jobs.await(releases.order(visit.caller(), visit.path("name"), visit::form))
                                .release()
                                .id()));

        console.get("/releases/{id}", visit -> {
            ObjectNode json =
                    releases.show(visit.caller(), visit.path("id")).set("sources", visit.all(services.sources()));
            visit.show(
                    "release",
                    json.set(
                            "reports",
                            Json.tree(services.reports()
                                    .of(visit.caller(), visit.path("id"), new Page(0, PageContext.PAGE)))));
        });
        console.get("/releases/{id}/audience", visit -> {
            Export export = releases.export(
                    visit.caller(),
                    visit.path("id"),
                    Display.texts(visit.query().path("allow")),
                    "CSV");
            visit.call().replyCsv("release-" + releases.get(visit.path("id")).id(), export.rows());
        });
        console.post(
                "/releases/{id}/customer",
                visit -> visit.say(releases.explain(
                                visit.caller(),
                                visit.path("id"),
                                visit.form().path("key").asText())
                        .path("sentence")
                        .asText()));
        console.post(
                "/releases/{id}/cancel",
                visit -> visit.go("/releases/"
                        + releases.cancel(visit.caller(), visit.path("id"), visit::form)
                                .id()));
    }
}
