package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.json.Json;
import dev.shortlist.service.PreviewView;
import java.net.http.HttpRequest;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OffersRoutesTest extends ServedTest {
    @Test
    void formulasAPassAndAWeekOfOffersWorkOverRest() {
        firstRun();
        analyst.send("PUT", "/api/models/up", "{'formula': 'x / 1000'}").errors(403);
        assertThat(modeler.send("PUT", "/api/models/up", "{'formula': 'x / 1000'}")
                        .json(201)
                        .at("/parts/0")
                        .asText())
                .isEqualTo("x@1");
        modeler.send("PUT", "/api/models/down", "{'formula': '0.2 - up'}").json(201);
        assertThat(analyst.send("POST", "/api/models/down/score", "{'records': [{'x': 50}]}")
                        .json(200)
                        .at("/results/0/score")
                        .asDouble())
                .isCloseTo(0.15, within(1e-12));
        analyst.send(
                        "PUT",
                        "/api/campaigns/week",
                        "{'segment': 'x', 'budget': 10, 'offers': {'high': {'model': 'up', 'value': 10, 'cost': 0.5, 'capacity': 5}, 'low': {'model': 'down', 'value': 10, 'cost': 0.5}}}")
                .json(201);
        analyst.send(
                        "PUT",
                        "/api/campaigns/week",
                        analyst.get("/api/campaigns/week").body())
                .json(200);
        analyst.send("POST", "/api/runs", "{'segment': 'x', 'model': ['up', 'down'], 'as_of': '2020-01-01'}")
                .json(202);
        assertThat(analyst.awaitEnd(3).path("as_of_date").asText()).isEqualTo("2020-01-01");
        assertThat(analyst.send("POST", "/api/campaigns/week/preview", "")
                        .errors(409)
                        .get(0))
                .contains("\"model\": [\"up\", \"down\"]");
        assertThat(analyst.send("POST", "/api/runs", "{'segment': 'x', 'model': ['up', 'down']}")
                        .json(202)
                        .findValuesAsText("run"))
                .containsExactly("4", "5");
        analyst.awaitEnd(5);
        JsonNode preview = analyst.send("POST", "/api/campaigns/week/preview", "{'depths': true}")
                .json(200);
        assertThat(preview.path("offers").findValuesAsText("count")).containsExactly("5", "15");
        assertThat(Json.read(preview.toString(), PreviewView.class)
                        .summary()
                        .totals()
                        .plan()
                        .offers())
                .containsOnlyKeys("high", "low");
        assertThat(analyst.send("POST", "/api/campaigns/week/releases", "{'date': '2024-01-01'}")
                        .json(201)
                        .path("offers"))
                .isEqualTo(preview.path("offers"));
        assertThat(analyst.get("/api/releases/1/audience").body().lines())
                .hasSize(21)
                .first()
                .isEqualTo("id,score,rank,offer,cell,email");
        assertThat(analyst.get("/api/releases/1/customers/1")
                        .json(200)
                        .path("offer")
                        .asText())
                .isEqualTo("low");
        analyst.send("PUT", "/api/sources/sales?key=id", "id,date\n1,2024-01-02\n", "Content-Type", "text/csv")
                .json(201);
        assertThat(analyst.send("POST", "/api/releases/1/reports", "{'outcomes': 'sales'}")
                        .json(201)
                        .findValuesAsText("realised_profit"))
                .containsExactly("-2.5", "2.5");
        assertWhatModelersAndTheConsoleSee();
    }

    private void assertWhatModelersAndTheConsoleSee() {
        modeler.get("/api/reports/1").errors(403);
        assertThat(modeler.get("/api/releases/1").json(200).has("expected_profit"))
                .isTrue();
        analyst.send(
                        "PUT",
                        "/api/campaigns/probe",
                        "{'segment': 'x', 'offers': {'o': {'model': 'up', 'value': 'length(email)'}}}")
                .json(201);
        assertThat(modeler.send("POST", "/api/campaigns/probe/preview", "")
                        .json(200)
                        .toString())
                .doesNotContain("profit", "price");
        Map.of(
                        "/campaigns",
                        "offers: high, low",
                        "/campaigns/week",
                        "capacity",
                        "/releases/1",
                        "capacity of high",
                        "/reports/1",
                        "Profit by offer",
                        "/models/down",
                        "It uses up@1")
                .forEach((page, text) -> assertThat(analyst.unchecked(
                                        "GET", page, HttpRequest.BodyPublishers.noBody(), "Cookie", analyst.cookie())
                                .body())
                        .contains(text));
    }
}
