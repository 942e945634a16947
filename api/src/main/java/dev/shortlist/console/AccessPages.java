package dev.shortlist.console;

import dev.shortlist.json.Fields;
import dev.shortlist.service.AuditService;
import dev.shortlist.service.Page;
import dev.shortlist.service.Services;
import dev.shortlist.service.TokenService;
import java.util.List;

/** The admin's pages for tokens, sessions and the audit log. */
final class AccessPages {
    private AccessPages() {}

    static void add(Console console, Services services) {
        console.get(
                "/access",
                view -> view.with("tokens", services.tokens().list(view.caller(), Page.ALL))
                        .with("sessions", services.sessions().list(view.caller(), Page.ALL))
                        .show("access"));
        console.post(
                "/tokens",
                view -> view.with(
                                "added",
                                services.tokens()
                                        .add(
                                                view.caller(),
                                                () -> Fields.read(
                                                        view.form(), "The token", TokenService.Request::read)))
                        .show("parts/token"));
        console.removes(services.tokens(), "/access");
        console.removes(services.sessions(), "/access");

        AuditService audit = services.auditSearch();
        console.get("/audit", view -> {
            view.may().readAuditLog().require();
            view.orShowRefusal(
                    page -> page.with(
                                    "entries",
                                    audit.find(page.caller(), query(page), new Page(page.offset(), PageContext.PAGE)))
                            .show("audit"),
                    page -> page.with("entries", List.of()).show("audit"));
        });
        console.download(
                "/audit/download", view -> view.call().replyCsv("audit", audit.export(view.caller(), query(view))));
    }

    private static AuditService.Query query(PageContext view) {
        return Fields.read(view.query().without("offset"), "The search", AuditService.Query::read);
    }
}
