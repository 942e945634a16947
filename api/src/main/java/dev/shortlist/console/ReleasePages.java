package dev.shortlist.console;

import static dev.shortlist.Texts.formatted;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.campaign.feedback.BounceLoader;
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
import java.io.IOException;
import java.util.List;

/** The console pages for releases: approval, list downloads and bounce uploads. */
final class ReleasePages {
    private ReleasePages() {}

    static void add(Console console, Services services) {
        ReleaseService releases = services.releases();
        Console.Action page = view -> view.with("release", releases.show(view.caller(), view.path("id")))
                .with("sources", services.sources().names())
                .with("reports", services.reports().of(view.caller(), view.path("id"), new Page(0, PageContext.PAGE)))
                .show("release");
        console.get("/releases/{id}", page);
        console.download(
                "/releases/{id}/audience", view -> view.orShowRefusal(unused -> download(view, services), page));
        console.post(
                "/releases/{id}/customer",
                view -> view.say(releases.explain(view.caller(), view.path("id"), view.field("key"))
                        .sentence()));
        console.post(
                "/releases/{id}/cancel",
                view -> view.go(pageOf(releases.cancel(
                        view.caller(), view.path("id"), new Requests(services).cancellation(view.form())))));
        console.post("/releases/{id}/undelivered", view -> noteBounces(view, services));
        console.post(
                "/releases/{id}/profile",
                view -> RunPages.showProfile(view, services, new Work.ProfileRelease(view.path("id"))));
        addApproval(console, services);
    }

    private static void addApproval(Console console, Services services) {
        ApprovalService approvals = services.approvals();
        console.post(
                "/releases/{id}/review",
                view -> view.with("review", view.await(new Work.Review(view.path("id")), Review.class))
                        .with("release", services.releases().show(view.caller(), view.path("id")))
                        .show("parts/review"));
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
        ObjectNode form = view.query();
        try (Download download = new Download(services.engine().folder(), Requests.takeFormat(form))) {
            List<String> allowed = Fields.read(form, "The form", Requests::allowed);
            services.exports().export(view.caller(), view.path("id"), allowed, List.of(download));
            view.call().replyFile("release-" + Long.parseLong(view.path("id")), download);
        }
    }

    private static void noteBounces(PageContext view, Services services) {
        Work bounces =
                new Requests(services).bounces(view.caller(), view.path("id"), view.query(), view.call()::upload);
        BounceLoader.Result result = view.await(bounces, BounceLoader.Result.class);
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
