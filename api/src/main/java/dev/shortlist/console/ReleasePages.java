package dev.shortlist.console;

import static dev.shortlist.Texts.formatted;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.campaign.feedback.BounceLoader;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.profile.AudienceProfile;
import dev.shortlist.campaign.release.Review;
import dev.shortlist.export.Download;
import dev.shortlist.json.Fields;
import dev.shortlist.request.Requests;
import dev.shortlist.service.ApprovalService;
import dev.shortlist.service.Page;
import dev.shortlist.service.ReleaseService;
import dev.shortlist.service.ReleaseView;
import dev.shortlist.service.Services;
import dev.shortlist.service.Work;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.Uploads;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The console pages for releases: approval, list downloads and bounce uploads. */
final class ReleasePages {
    private ReleasePages() {}

    static void add(Console console, Services services) {
        ReleaseService releases = services.releases();
        Console.Action page = view -> view.show(
                "release",
                Map.of(
                        "release", releases.show(view.caller(), view.path("id")),
                        "sources", services.sources().names(),
                        "reports",
                                services.reports().of(view.caller(), view.path("id"), new Page(0, PageContext.PAGE))));
        console.get("/releases/{id}", page);
        console.download(
                "/releases/{id}/audience", view -> view.orShowRefusal(unused -> download(view, services), page));
        console.post(
                "/releases/{id}/customer",
                view -> view.say(releases.explain(
                                view.caller(),
                                view.path("id"),
                                view.form().path("key").asText())
                        .sentence()));
        console.post(
                "/releases/{id}/cancel",
                view -> view.go(pageOf(releases.cancel(
                        view.caller(), view.path("id"), new Requests(services).cancellation(view.form())))));
        console.post("/releases/{id}/undelivered", view -> noteBounces(view, services));
        console.post(
                "/releases/{id}/profile",
                view -> view.show(
                        "parts/profile",
                        Map.of(
                                "profile",
                                view.await(
                                        services.jobs(),
                                        new Work.ProfileRelease(view.path("id")),
                                        AudienceProfile.class))));
        addApproval(console, services);
    }

    private static void addApproval(Console console, Services services) {
        ApprovalService approvals = services.approvals();
        console.post("/releases/{id}/review", view -> {
            view.show(
                    "parts/review",
                    Map.of(
                            "review",
                            view.await(services.jobs(), new Work.Review(view.path("id")), Review.class),
                            "release",
                            services.releases().show(view.caller(), view.path("id"))));
        });
        console.post(
                "/releases/{id}/approve",
                view -> view.go(
                        pageOf(approvals.approve(view.caller(), view.path("id"), Requests.approval(view.form()))),
                        "You approved this release."));
        console.post(
                "/releases/{id}/reject",
                view -> view.go(
                        pageOf(approvals.reject(view.caller(), view.path("id"), () -> Requests.rejection(view.form()))),
                        "You rejected this release."));
    }

    private static void download(PageContext view, Services services) throws IOException {
        try (Download download = new Download(
                services.engine().folder(), Fields.read(view.query().retain("format"), "The form", Requests::format))) {
            services.exports()
                    .export(
                            view.caller(),
                            view.path("id"),
                            Fields.read(view.query().without("format"), "The form", Requests::allowed),
                            List.of(download));
            view.call()
                    .replyFile(
                            "release-"
                                    + services.releases()
                                            .show(view.caller(), view.path("id"))
                                            .release(),
                            download);
        }
    }

    private static void noteBounces(PageContext view, Services services) {
        ObjectNode settings = view.query();
        Confirmation confirmation = Confirmation.of(Requests.takeConfirm(settings));
        SourceDefinition file = services.bounces()
                .upload(
                        view.caller(),
                        view.path("id"),
                        Requests.keyFile(settings),
                        () -> view.call().body(Uploads.MAX_BYTES));
        BounceLoader.Result result = view.await(
                services.jobs(), new Work.Undelivered(view.path("id"), file, confirmation), BounceLoader.Result.class);
        view.go(
                "/releases/" + result.release(),
                formatted(
                        "Of the file's %,d keys, %,d are now noted as undelivered, %,d were already, and %,d were not sent this release.",
                        result.keys(), result.added(), result.already(), result.unmatched()));
    }

    private static String pageOf(ReleaseView release) {
        return "/releases/" + release.release();
    }
}
