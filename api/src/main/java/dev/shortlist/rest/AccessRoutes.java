package dev.shortlist.rest;

import static dev.shortlist.rest.Routes.Reads.BODY;
import static dev.shortlist.rest.Routes.Reads.QUERY;

import dev.shortlist.json.Fields;
import dev.shortlist.service.AuditService;
import dev.shortlist.service.Page;
import dev.shortlist.service.Services;
import dev.shortlist.service.TokenService;

/** The REST routes for tokens, sessions and the audit log. */
final class AccessRoutes {
    private record Search(AuditService.Query query, Page page) {}

    private AccessRoutes() {}

    static void add(Routes routes, Services services) {
        routes.addKind(services.tokens(), "name");
        routes.post(
                "/api/tokens",
                call -> call.reply(
                        201,
                        services.tokens()
                                .add(
                                        call.caller(),
                                        () -> Fields.read(call.json(), "The token", TokenService.Request::read))),
                BODY);
        routes.addKind(services.sessions(), "id");
        routes.get(
                "/api/audit",
                call -> {
                    AuditService audit = services.auditSearch();
                    if (call.acceptsCsv()) {
                        call.replyCsv("audit", audit.export(call.caller(), call.query(AuditService.Query::read)));
                    } else {
                        Search search =
                                call.query(fields -> new Search(AuditService.Query.read(fields), Page.read(fields)));
                        call.reply(200, audit.find(call.caller(), search.query, search.page));
                    }
                },
                QUERY);
    }
}
