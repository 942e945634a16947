package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.access.Caller;
import dev.shortlist.access.Frontend;
import dev.shortlist.access.Role;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Ref;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class AuditTest extends ScheduledTest {
    private void log(String moment, String actor, String action, Ref subject, String detail) {
        clock.set(moment);
        services.audit().record(new Caller(actor, Role.ANALYST, Frontend.REST), action, subject, detail);
    }

    private List<String> details(String query) {
        return admin.get("/api/audit?" + query).json(200).findValuesAsText("detail");
    }

    @Test
    void theLogIsFilteredAndExportedInEveryInterface() throws IOException {
        apply("settings: {zone: Europe/Berlin}");
        startServer();
        log("2026-03-01T22:30Z", "crm", "approved", new Ref("release", "1"), "first");
        log("2026-03-01T23:30Z", "crm", "downloaded", new Ref("release", "12"), "=second");
        log("2026-03-03T10:00Z", "mail", "downloaded", new Ref("run", "1"), "third");

        assertThat(details("person=CRM")).containsExactly("=second", "first");
        assertThat(details("person=nobody")).isEmpty();
        assertThat(details("action=Downloaded")).containsExactly("third", "=second");
        assertThat(details("object=release+1")).containsExactly("first");
        assertThat(details("object=release&action=downloaded")).containsExactly("=second");
        assertThat(details("from=2026-03-02&to=2026-03-02")).containsExactly("=second");
        assertThat(admin.get("/api/audit?from=2026-03-02&to=2026-03-01")
                        .errors(400)
                        .get(0))
                .contains("Swap");
        assertThat(cli().json("audit", "--person", "mail").findValuesAsText("detail"))
                .containsExactly("third");
        assertThat(admin.page("/audit?person=mail&action=&from=", admin.cookie())
                        .body())
                .contains("third")
                .doesNotContain("=second");

        String csv = admin.get("/api/audit?person=crm", "Accept", "text/csv").body();
        assertThat(csv.lines().map(line -> line.substring(line.indexOf(','))))
                .containsExactly(
                        ",actor,role,action,subject,detail",
                        ",crm,analyst,downloaded,release 12,'=second",
                        ",crm,analyst,approved,release 1,first");
        assertThat(admin.page("/audit/download?person=crm", admin.cookie()).body())
                .isEqualTo(csv);
        cli().json("audit", "--person", "crm", "--out", directory.resolve("audit.csv"));
        assertThat(directory.resolve("audit.csv")).hasContent(csv);
        assertThat(details("object=audit")).hasSize(3);
    }

    @Test
    void aRefusedRequestIsRecordedWithoutTheCustomersKey() {
        startServer();
        Client board = client("board", Role.VIEWER);
        board.get("/api/customers/K17").errors(403);
        board.get("/api/releases/3/customers/K17").errors(403);
        assertThat(details("object=release+3")).containsExactly("GET /api/releases/{id}/customers/{key}");
        assertThat(admin.get("/api/audit?person=board").json(200).findValuesAsText("subject"))
                .containsExactly("release 3", "route /api/customers/{key}");
    }

    @Test
    void onlyTheNewestRefusalsOfStrangersAreKept() {
        Catalog catalog = services.engine().catalog();
        log("2026-03-01T22:30Z", "crm", "approved", new Ref("release", "1"), "kept");
        catalog.execute("""
                insert into audit (logged_at, actor, role, action, subject, detail)
                with recursive numbers(n) as (select 1 union all select n + 1 from numbers where n < 10000)
                select n, 'a stranger', 'none', 'refused', 'address 127.0.0.1', '' from numbers""");
        services.audit().recordStranger("a stranger", new Ref("address", "127.0.0.1"), "newest");
        assertThat(catalog.one(Integer.class, "select count(*) from audit where role = 'none' and logged_at > 1"))
                .isEqualTo(10_000);
        assertThat(catalog.one(Integer.class, "select count(*) from audit")).isEqualTo(10_001);
    }
}
