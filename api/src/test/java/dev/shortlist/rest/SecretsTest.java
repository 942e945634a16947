package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.cli.Cli;
import dev.shortlist.engine.WorkspaceInvariants;
import java.util.List;
import org.junit.jupiter.api.Test;

class SecretsTest extends ServedTest {
    @Test
    void aUrlIsShownAndLoggedOnlyToItsHostAndSurvivesAnEdit() {
        firstRun();
        String database = "jdbc:other://dwh/crm?sesame=hunter2";
        String webhook = "https://hooks.example.com/hunter2";
        admin.send("PUT", "/api/sources/db", "{'location': '" + database + "', 'table': 't'}")
                .json(201);
        admin.send(
                        "PUT",
                        "/api/campaigns/c",
                        "{'segment': 'x', 'model': 'x', 'top': 5, 'schedule': {'cron': '0 6 29 2 *', 'notify': '"
                                + webhook + "'}}")
                .json(201);
        admin.send("POST", "/api/campaigns/c/releases", "{}").json(201);
        admin.send("PUT", "/api/sources/db", admin.get("/api/sources/db").body().replace("\"t\"", "\"u\""))
                .json(200);
        admin.send(
                        "PUT",
                        "/api/campaigns/c",
                        admin.get("/api/campaigns/c").body().replace("0 6", "0 7"))
                .json(200);

        assertThat(services.engine().sources().definitions().get("db").jdbcUrl())
                .isEqualTo(database);
        assertThat(new Campaigns(services.engine(), id -> null, List::of)
                        .definitions()
                        .get("c")
                        .schedule()
                        .webhook())
                .isEqualTo(webhook);
        assertThat(admin.get("/api/audit").body())
                .contains("jdbc:other://dwh/crm?...", "https://hooks.example.com/...");
        for (String path : List.of(
                "audit",
                "sources",
                "sources/db/sample",
                "campaigns",
                "schedules/c",
                "releases/1",
                "releases/1/review")) {
            assertThat(admin.get("/api/" + path).body()).as(path).doesNotContain("hunter2");
        }
        assertThat(cli.run("show", "source", "db").out()).contains("dwh/crm").doesNotContain("hunter2");
    }

    @Test
    void theUrlsThatAnEarlierVersionLoggedAreCutShort() {
        services.engine().catalog().change(handle -> {
            handle.execute(
                    "insert into audit (logged_at, actor, role, action, subject, detail) values (0, 'a', 'admin', 'created', 'source db', ?)",
                    "{\"location\":\"jdbc:other://dwh/crm?sesame=\\\"hunter2\",\"notify\":\"https://example.com/hunter2\"}");
            List.of("definitions", "model_versions", "model_aliases")
                    .forEach(table -> handle.execute("alter table " + table + " drop column applied_from"));
            List.of(
                            "drop table sessions",
                            "drop index audit_by_actor",
                            "drop index audit_of_strangers",
                            "alter table tokens drop column expires_at",
                            "alter table tokens drop column used_at")
                    .forEach(handle::execute);
            handle.execute("delete from flyway_schema_history where cast(version as integer) >= 12");
        });
        cli.json("list", "sources");
        assertThat(admin.get("/api/audit").json(200).at("/0/detail").asText())
                .isEqualTo("{\"location\":\"jdbc:other://dwh/crm?...\",\"notify\":\"https://example.com/...\"}");
    }

    @Test
    void aMalformedCatalogUrlIsNotPrinted() {
        Cli.Result result = new Cli(cli.workspace(), "jdbc:postgresql://127.0.0.1:port/db?user=a b&password=hunter2")
                .run("list", "sources");
        WorkspaceInvariants.skip();
        assertThat(result.err()).contains("--catalog").doesNotContain("hunter2");
    }
}
