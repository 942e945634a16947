package dev.shortlist.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.export.Download;
import dev.shortlist.export.ListFormat;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import dev.shortlist.request.DefinitionReader;
import dev.shortlist.request.Requests;
import dev.shortlist.service.CampaignService;
import dev.shortlist.service.Page;
import dev.shortlist.service.PreviewView;
import dev.shortlist.service.ReleaseService;
import dev.shortlist.service.Services;
import dev.shortlist.service.Work;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Campaigns, and their releases. */
final class CampaignPages {
    private CampaignPages() {}

    static void add(Console console, Services services) {
        Requests requests = new Requests(services);
        CampaignService campaigns = services.campaigns();
        ReleaseService releases = services.releases();
        console.get(
                "/campaigns",
                view -> view.show(
                        "campaigns",
                        Map.of("campaigns", campaigns.list(view.caller(), Page.ALL), "releases", view.page(releases))));
        console.get(
                "/new-campaign",
                view -> edit(
                        view,
                        services,
                        Map.of(
                                "campaign",
                                Campaign.suggested(
                                        view.query().path("segment").asText(),
                                        view.query().path("model").asText()))));
        console.get("/campaigns/{name}", view -> {
            Definitions.Entry<Campaign> saved = campaigns.show(view.caller(), view.path("name"));
            if (saved.definition().offers().isEmpty()) {
                edit(
                        view,
                        services,
                        Map.of("campaign", saved.definition(), "name", saved.name(), "version", saved.version()));
            } else {
                view.show("offers", Map.of("campaign", saved));
            }
        });
        console.post(
                "/campaigns",
                view -> view.save(
                        DefinitionReader.campaigns(services),
                        (name, form) -> withUnseenKeys(view, campaigns, name, form)));
        console.post("/preview", view -> {
            ObjectNode rules = view.form().without("version");
            String name = Form.take(rules, "name");
            ObjectNode request = Json.object().put("depths", true);
            Stream.of("date", "expected_rate").forEach(key -> request.set(key, rules.remove(key)));
            request.set(
                    "definition",
                    view.may(Role.ANALYST) && !rules.isEmpty() ? withUnseenKeys(view, campaigns, name, rules) : null);
            view.show(
                    "parts/preview",
                    Map.of(
                            "preview",
                            view.await(
                                    services.jobs(),
                                    new Work.Preview(name, requests.preview(name, request)),
                                    PreviewView.class)));
        });
        console.post(
                "/campaigns/{name}/releases",
                view -> view.goAfter(
                        services.jobs(), new Work.Release(requests.release(view.path("name"), view.form()))));
        addReleases(console, services);
    }

    private static void addReleases(Console console, Services services) {
        Requests requests = new Requests(services);
        ReleaseService releases = services.releases();
        console.get(
                "/releases/{id}",
                view -> view.show(
                        "release",
                        Map.of(
                                "release",
                                releases.show(view.caller(), view.path("id")),
                                "sources",
                                services.sources().names(),
                                "reports",
                                services.reports().of(view.caller(), view.path("id"), new Page(0, PageContext.PAGE)))));
        console.get("/releases/{id}/audience", view -> {
            try (Download download = new Download(services.engine().folder(), ListFormat.CSV)) {
                services.exports()
                        .export(
                                view.caller(),
                                view.path("id"),
                                Fields.read(view.query(), "The query", Requests::allowed),
                                List.of(download));
                view.call()
                        .replyFile(
                                "release-"
                                        + releases.show(view.caller(), view.path("id"))
                                                .release(),
                                download);
            }
        });
        console.post(
                "/releases/{id}/customer",
                view -> view.say(releases.explain(
                                view.caller(),
                                view.path("id"),
                                view.form().path("key").asText())
                        .sentence()));
        console.post(
                "/releases/{id}/cancel",
                view -> view.go("/releases/"
                        + releases.cancel(view.caller(), view.path("id"), requests.cancellation(view.form()))
                                .release()));
    }

    /** The form has no fields for the layout and the schedule, which must outlast it. */
    private static ObjectNode withUnseenKeys(
            PageContext view, CampaignService campaigns, String name, ObjectNode form) {
        if (campaigns.names().contains(name)) {
            Campaign saved = campaigns.show(view.caller(), name).definition();
            form.set("layout", Json.tree(saved.layout()));
            form.set("schedule", Json.tree(saved.schedule()));
        }
        return form;
    }

    private static void edit(PageContext view, Services services, Map<String, Object> campaign) {
        view.show(
                "campaign",
                ImmutableMap.<String, Object>builder()
                        .putAll(campaign)
                        .put("segments", services.segments().names())
                        .put("models", services.models().names())
                        .buildOrThrow());
    }
}
