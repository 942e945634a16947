package dev.shortlist.rest;

import static dev.shortlist.rest.Routes.Reads.BODY;
import static dev.shortlist.rest.Routes.Reads.QUERY;
import static dev.shortlist.rest.Routes.ok;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.campaign.release.ContactExporter;
import dev.shortlist.campaign.release.Receipt;
import dev.shortlist.export.Download;
import dev.shortlist.export.ListFormat;
import dev.shortlist.export.Written;
import dev.shortlist.http.Call;
import dev.shortlist.json.Fields;
import dev.shortlist.request.Requests;
import dev.shortlist.service.ApprovalService;
import dev.shortlist.service.ReleaseService;
import dev.shortlist.service.Services;
import dev.shortlist.service.Work;
import java.io.IOException;
import java.util.List;

/** The REST routes for releases: approval, list downloads, bounce uploads and the contact history. */
final class ReleaseRoutes {
    private record ListQuery(List<String> allowed, ListFormat format) {
        static ListQuery read(Fields fields) {
            return new ListQuery(Requests.allowed(fields), Requests.format(fields));
        }
    }

    private ReleaseRoutes() {}

    static void add(Routes routes, Services services, JobRoutes jobs) {
        ReleaseService releases = services.releases();
        ApprovalService approvals = services.approvals();
        routes.addKind(releases, "id");
        routes.post(
                "/api/releases/{id}/cancel",
                ok(call -> releases.cancel(
                        call.caller(), call.path("id"), new Requests(services).cancellation(call.json()))),
                BODY);
        routes.get(
                "/api/releases/{id}/customers/{key}",
                ok(call -> releases.explain(call.caller(), call.path("id"), call.path("key"))));
        routes.get("/api/releases/{id}/review", jobs.doing(call -> new Work.Review(call.path("id"))));
        routes.post(
                "/api/releases/{id}/approve",
                ok(call -> approvals.approve(call.caller(), call.path("id"), Requests.approval(call.json()))),
                BODY);
        routes.post(
                "/api/releases/{id}/reject",
                ok(call -> approvals.reject(call.caller(), call.path("id"), () -> Requests.rejection(call.json()))),
                BODY);
        routes.get("/api/releases/{id}/audience", call -> audience(call, services), QUERY);
        routes.post(
                "/api/releases/{id}/exports",
                jobs.doing(call -> Requests.releaseExport(call.caller(), call.path("id"), call.json())),
                BODY);
        routes.post(
                "/api/releases/{id}/undelivered",
                jobs.doing(call ->
                        new Requests(services).bounces(call.caller(), call.path("id"), call.query(), call::upload)),
                QUERY,
                BODY);
        routes.get("/api/segments/{name}/holdout", call -> holdout(call, services), QUERY);
        routes.get("/api/contacts", call -> contacts(call, services), QUERY);
        routes.post(
                "/api/contacts/exports", jobs.doing(call -> Requests.contactsExport(call.caller(), call.json())), BODY);
    }

    private static void audience(Call call, Services services) throws IOException {
        ListQuery query = call.query(ListQuery::read);
        try (Download download = new Download(services.engine().folder(), query.format)) {
            Receipt receipt =
                    services.exports().export(call.caller(), call.path("id"), query.allowed, List.of(download));
            call.context()
                    .header("Shortlist-Count", Long.toString(receipt.count()))
                    .header("Shortlist-Withheld", Long.toString(receipt.withheld()))
                    .header("Shortlist-Seeds", Long.toString(receipt.seeds()))
                    .header("Shortlist-Guarded-Cells", Long.toString(receipt.guardedCells()))
                    .header("Shortlist-Checksum", receipt.checksum());
            call.replyFile("audience", download);
        }
    }

    private static void holdout(Call call, Services services) throws IOException {
        ListQuery query = call.query(ListQuery::read);
        try (Download download = new Download(services.engine().folder(), query.format)) {
            Written written = services.exports()
                    .exportHoldout(call.caller(), call.path("name"), query.allowed, List.of(download));
            call.context()
                    .header(
                            "Shortlist-Count",
                            Long.toString(written.files().get(0).count()))
                    .header("Shortlist-Checksum", requireNonNull(written.checksum()));
            call.replyFile("holdout", download);
        }
    }

    private static void contacts(Call call, Services services) throws IOException {
        ObjectNode query = call.query();
        try (Download download = new Download(services.engine().folder(), Requests.takeFormat(query))) {
            ContactExporter.Summary written = services.exports()
                    .exportContacts(call.caller(), () -> Requests.contactPeriod(query), List.of(download));
            call.context()
                    .header("Shortlist-Count", Long.toString(written.count()))
                    .header("Shortlist-Checksum", requireNonNull(written.checksum()));
            call.warn(written.warnings());
            call.replyFile("contacts", download);
        }
    }
}
