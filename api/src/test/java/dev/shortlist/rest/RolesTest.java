package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What one role must not learn or change by a way round. */
class RolesTest extends ServedTest {
    private static Client.Reply upload(Client as, String name, String csv) {
        return as.send("PUT", "/api/sources/" + name + "?key=id", csv, "Content-Type", "text/csv");
    }

    @Test
    void aModelerSeesFiguresAndNoCustomer() {
        firstRun();
        analyst.send("PUT", "/api/campaigns/c", "{'segment': 'x', 'model': 'x', 'per': 'email'}")
                .json(201);
        analyst.send("POST", "/api/campaigns/c/releases", "").json(201);
        for (String path : List.of("runs", "runs/1", "runs/1/distribution", "releases", "releases/1")) {
            assertThat(modeler.get("/api/" + path).json(200).toString())
                    .doesNotContain("@example.com", "secret", "\"bad\"");
        }
        assertThat(modeler.send("POST", "/api/campaigns/c/preview", "")
                        .json(200)
                        .toString())
                .doesNotContain("@example.com");
        for (String path : List.of("runs/1/scores", "runs/1/scores/5", "runs/1/rejects", "releases/1/customers/5")) {
            modeler.get("/api/" + path).errors(403);
        }
        JsonNode one = modeler.send(
                        "POST",
                        "/api/runs/1/evaluations",
                        "{'outcomes': 'x', 'response': 'email like \\u0027c7@%\\u0027'}")
                .json(201);
        assertThat(one.path("curve")).isEmpty();
        assertThat(one.has("auc")).isFalse();
        modeler.send("POST", "/api/runs/1/evaluations", "{'outcomes': 'x', 'response': 'ID = 7'}")
                .errors(403);
        assertThat(one.at("/outcomes/unmatched_examples")).isEmpty();
    }

    @Test
    void aModelerWorksOnAFileOfTheirOwnAndOnNoOther() {
        firstRun();
        upload(modeler, "mine", "id,x\nown,7\n").json(201);
        modeler.send("PUT", "/api/segments/mine", "{'source': 'mine'}").json(201);
        modeler.send("POST", "/api/runs", "{'segment': 'mine', 'model': 'x'}").json(202);
        modeler.awaitEnd(2);
        assertThat(modeler.get("/api/runs/2/scores/own").json(200).path("score").asDouble())
                .isEqualTo(7);

        modeler.send("POST", "/api/runs/1/evaluations", "{'outcomes': 'mine', 'response': 'x > 0'}")
                .errors(403);
        upload(modeler, "x", "id,x\n1,1\n").errors(403);
        modeler.send("PUT", "/api/segments/mine", "{'source': 'x'}").errors(403);
        modeler.send("PUT", "/api/segments/x", "{'source': 'mine'}").errors(403);
        upload(analyst, "mine", CUSTOMERS).json(200);
        modeler.send("POST", "/api/runs", "{'segment': 'mine', 'model': 'x'}").json(202);
        modeler.awaitEnd(3);
        modeler.get("/api/runs/3/scores").errors(403);
    }

    @Test
    void aModelerCannotReadTheSumsOfAValueColumn() {
        firstRun();
        analyst.send(
                        "POST",
                        "/api/runs/1/evaluations",
                        "{'outcomes': 'x', 'response': 'x > 100', 'value': 'x', 'cost': 1}")
                .json(201);
        analyst.send("PUT", "/api/campaigns/c", "{'segment': 'x', 'model': 'x'}")
                .json(201);
        modeler.get("/api/evaluations/1").errors(403);
        assertThat(modeler.get("/api/evaluations").json(200)).isEmpty();
        assertThat(modeler.get("/api/runs/1/evaluations").json(200)).isEmpty();
        assertThat(modeler.send("POST", "/api/campaigns/c/preview", "{'depths': true}")
                        .json(200)
                        .findValues("profit"))
                .isEmpty();
    }

    @Test
    void anErrorShowsAValueOnlyToThoseWhoSeeCustomersAndAPathOnlyToAnAdmin() {
        firstRun();
        admin.send("PUT", "/api/sources/cast", "{'query': 'select id, cast(x as double) x from x', 'key': 'id'}")
                .json(201);
        admin.send("PUT", "/api/sources/gone", "{'location': '" + directory.resolve("hidden") + "', 'key': 'id'}")
                .json(201);
        List.of("cast", "gone")
                .forEach(name -> admin.send("PUT", "/api/segments/" + name, "{'source': '" + name + "'}")
                        .json(201));

        modeler.send("POST", "/api/runs", "{'segment': 'cast', 'model': 'x'}").json(202);
        assertThat(modeler.awaitEnd(2).path("error").asText())
                .contains("withheld")
                .doesNotContain("secret");
        assertThat(analyst.awaitEnd(2).path("error").asText()).contains("secret");
        for (Client client : List.of(modeler, analyst, admin)) {
            assertThat(client.send("POST", "/api/runs", "{'segment': 'gone', 'model': 'x'}")
                            .errors(400)
                            .get(0)
                            .contains("hidden"))
                    .isEqualTo(client.equals(admin));
        }
    }

    @Test
    void onlyAnAdminChangesWhatConsentTheWorkspaceOrPastContactsRead() {
        firstRun();
        List.of("log", "crm", "blocked")
                .forEach(
                        name -> upload(analyst, name, "id,date\n1,2020-01-01\n").json(201));
        analyst.send("PUT", "/api/segments/blocked", "{'source': 'blocked'}").json(201);
        admin.send("PUT", "/api/sources/sent", "{'query': 'select * from LOG', 'key': 'id'}")
                .json(201);
        admin.send("PUT", "/api/sources/later", "{'query': 'select * from WAREHOUSE', 'key': 'id'}")
                .json(201);
        admin.send(
                        "PUT",
                        "/api/settings",
                        "{'past_contacts': [{'source': 'sent', 'date': 'date'}], 'exclude': [{'segment': 'blocked'}]}")
                .json(200);
        admin.send(
                        "PUT",
                        "/api/campaigns/c",
                        "{'segment': 'x', 'model': 'x', 'exclude': [{'where': 'email is null', 'consent': true}]}")
                .json(201);

        for (String name : List.of("x", "log", "Log", "blocked", "warehouse")) {
            upload(analyst, name, "id,date\n2,2020-01-01\n").errors(403);
        }
        upload(analyst, "CRM", "id\n1\n").errors(409);
        analyst.send("PUT", "/api/segments/x", "{'source': 'crm'}").errors(403);
        analyst.send("PUT", "/api/segments/blocked", "{'source': 'crm'}").errors(403);
        analyst.send("POST", "/api/campaigns/c/releases", "{'allow': ['blocked']}")
                .errors(403);
        analyst.send("POST", "/api/campaigns/c/releases", "{'allow': ['sent']}").errors(403);
        upload(analyst, "crm", "id\n2\n").json(200);
    }
}
