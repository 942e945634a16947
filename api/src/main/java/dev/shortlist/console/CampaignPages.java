package dev.shortlist.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import dev.shortlist.FieldPath;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.RunChoice;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.campaign.release.Review;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.export.Download;
import dev.shortlist.job.Job;
import dev.shortlist.json.Json;
import dev.shortlist.request.DefinitionReader;
import dev.shortlist.request.Requests;
import dev.shortlist.run.store.Run;
import dev.shortlist.service.CampaignService;
import dev.shortlist.service.Page;
import dev.shortlist.service.PreviewView;
import dev.shortlist.service.ReleaseRequest;
import dev.shortlist.service.Services;
import dev.shortlist.service.Work;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;

/** The console pages for editing, previewing and releasing campaigns. */
record CampaignPages(Services services, CampaignService campaigns) {
    private static final List<String> PREVIEW_FIELDS = List.of("date", "expected_rate");

    static void add(Console console, Services services) {
        CampaignPages pages = new CampaignPages(services, services.campaigns());
        Console.Action list =
                view -> view.with("campaigns", services.campaigns().list(view.caller(), Page.ALL))
                        .with("releases", view.page(services.releases()))
                        .show("campaigns");
        console.get("/campaigns", list);
        console.download("/contacts", view -> view.orShowRefusal(pages::downloadContacts, list));
        console.get("/new-campaign", pages::start);
        console.get("/campaigns/{name}", pages::show);
        console.post("/campaigns", pages::save);
        console.post("/preview", pages::preview);
        console.post("/preview/file", pages::sampleFile);
        console.post("/campaigns/{name}/releases", pages::release);
        console.post("/campaigns/{name}/runs", pages::score);
        console.post("/campaigns/{name}/retry", view -> {
            services.scheduler().retry(view.caller(), view.path("name"), () -> Requests.retry(view.form()));
            view.go("/campaigns/" + view.path("name"), "The schedule is trying that date again.");
        });
        console.removes(services.campaigns(), "/campaigns");
    }

    private void downloadContacts(PageContext view) throws IOException {
        ObjectNode form = view.query();
        try (Download download = new Download(services.engine().folder(), Requests.takeFormat(form))) {
            services.exports().exportContacts(view.caller(), () -> Requests.contactPeriod(form), List.of(download));
            view.call().replyFile("contacts", download);
        }
    }

    private void start(PageContext view) {
        view.may().planCampaigns().require();
        RunChoice runs =
                view.asked("run").isEmpty() ? new RunChoice.Latest("", "") : campaigns.choiceOf(view.asked("run"));
        view.with("campaign", Campaign.suggested(runs))
                .with("choices", Choices.of(services))
                .with("today", services.engine().catalog().today().toString())
                .show("campaign");
    }

    private void show(PageContext view) {
        Definitions.Entry<Campaign> saved = campaigns.show(view.caller(), view.path("name"));
        view.with("campaign", saved.definition())
                .with("name", saved.name())
                .with("version", saved.version())
                .with("choices", Choices.of(services))
                .with("refusal", campaigns.refusal(view.caller(), saved.name()))
                .with("today", services.engine().catalog().today().toString())
                .with(
                        "releases",
                        services.releases().of(view.caller(), saved.name(), new Page(view.offset(), PageContext.PAGE)));
        if (saved.definition().schedule() != null) {
            view.with("schedule", services.schedules().show(view.caller(), saved.name()));
        }
        view.show("campaign");
    }

    private void save(PageContext view) {
        ObjectNode form = view.form();
        String query = PREVIEW_FIELDS.stream()
                .filter(form::has)
                .map(key -> key + "=" + URLEncoder.encode(Form.removeField(form, key), UTF_8))
                .collect(joining("&"));
        view.go(
                view.save(DefinitionReader.campaigns(services), asRules(form)) + (query.isEmpty() ? "" : "?" + query),
                "The campaign is saved.");
    }

    private void preview(PageContext view) {
        Work.Preview work = previewIn(view);
        view.with("preview", view.await(work, PreviewView.class));
        Campaign draft = work.request().draft();
        view.with(
                "campaign",
                draft != null
                        ? draft
                        : campaigns.show(view.caller(), work.campaign()).definition());
        services.releases().standing(work.campaign(), work.request().date()).ifPresent(id -> view.with("standing", id));
        view.show("parts/preview");
    }

    private void sampleFile(PageContext view) {
        Work.Preview asked = previewIn(view);
        view.showResult("files", new Work.SampleFile(asked.campaign(), asked.request()), Review.Files.class);
    }

    /** Builds a preview request from the form. An unedited form previews the saved campaign, because the form cannot express every definition exactly. */
    private Work.Preview previewIn(PageContext view) {
        ObjectNode form = view.form();
        String name = Form.removeField(form, "name");
        String version = Form.removeField(form, "version");
        boolean saved = !Form.removeField(form, "untouched").isEmpty()
                && !version.isEmpty()
                && campaigns.show(view.caller(), name).version().equals(version);
        ObjectNode request = Json.object().put("depths", true);
        PREVIEW_FIELDS.forEach(key -> request.set(key, form.remove(key)));
        request.set("definition", saved || !view.may().planCampaigns().isGranted() ? null : asRules(form));
        return new Work.Preview(name, new Requests(services).preview(name, request));
    }

    private void score(PageContext view) {
        Campaign campaign = campaigns.show(view.caller(), view.path("name")).definition();
        List<Run> queued = services.runs().queueFor(view.caller(), campaign);
        view.go(queued.size() == 1 ? "/runs/" + queued.get(0).id() : "/runs");
    }

    private void release(PageContext view) {
        ObjectNode form = view.form();
        String seen = Form.removeField(form, "standing");
        ReleaseRequest request = new Requests(services).release(view.path("name"), form);
        if (request.order().revise()) {
            requireReplaceable(request.order(), seen);
        }
        Job.Answer answer = services.jobs().await(view.caller(), new Work.Release(request));
        view.go(
                "/" + answer.path(),
                answer.created()
                        ? "The release is made."
                        : "This release existed already for that date, so no other was made.");
    }

    /** @param seen the number of the campaign's current release for the send date, as the page showed it to the user */
    private void requireReplaceable(Releaser.Order order, String seen) {
        Optional<Long> standing = services.releases().standing(order.campaign(), order.date());
        if (!standing.map(String::valueOf).equals(Optional.of(seen))) {
            throw ShortlistException.conflict(standing.map(
                                    id -> "Release " + id
                                            + " was made for this date after the preview, so it was not replaced. Load the page again, and look at it.")
                            .orElse("No release exists for " + order.date()
                                    + ", so there is nothing to replace. Check the send date, or untick this."))
                    .at(FieldPath.DOCUMENT.at("revise"), "");
        }
    }

    /** Converts the form to a campaign definition. */
    private static ObjectNode asRules(ObjectNode form) {
        String needed = Form.removeField(form, "scores_from");
        if (!needed.isEmpty() && !needed.equals("none") && !form.has(needed)) {
            throw ShortlistException.invalid("Fill in the " + needed + ", or choose no model under \"Scores from\".")
                    .at(FieldPath.DOCUMENT.at(needed), "");
        }
        convertColumns(form, "layout.columns");
        form.path("offers").forEach(offer -> convertColumns(offer, "offers"));
        return form;
    }

    /**
     * Converts the columns of a campaign's or an offer's layout. The form fields for one column become a plain column name if they
     * give one, and an empty constant if they are all blank.
     *
     * @param control the group of controls beside which a mistake is shown
     */
    private static void convertColumns(JsonNode owner, String control) {
        if (owner.at("/layout/columns") instanceof ObjectNode columns) {
            for (String heading : ImmutableList.copyOf(columns.fieldNames())) {
                JsonNode column = columns.get(heading);
                if (column.has("column") && column.size() > 1) {
                    throw ShortlistException.invalid(
                                    "Give " + Names.quote(heading) + " just one of: column, fixed text or codes.")
                            .at(FieldPath.DOCUMENT.at(control), "");
                }
                columns.set(
                        heading,
                        column.has("column")
                                ? column.get("column")
                                : column.isEmpty() ? Json.object().put("constant", "") : column);
            }
        }
    }
}
