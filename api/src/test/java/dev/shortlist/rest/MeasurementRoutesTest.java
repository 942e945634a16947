package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;

class MeasurementRoutesTest extends ServedTest {
    @Test
    void measurementsAreMadeOnceAndReadAgainWithoutTheirSource() {
        firstRun();
        analyst.send(
                        "PUT",
                        "/api/sources/sales?key=id",
                        "id,date,value,mailed\n200,2024-01-02,10,yes\n199,,,no\n7,2024-01-03,5,no\n8,,,yes\n",
                        "Content-Type",
                        "text/csv")
                .json(201);
        analyst.send("PUT", "/api/campaigns/c", "{'run': 1, 'control': '50%'}").json(201);
        assertThat(analyst.send("POST", "/api/campaigns/c/preview", "{'expected_rate': '50%'}")
                        .json(200)
                        .path("detectable_uplift")
                        .asDouble())
                // By summing over every pair of outcomes of 100 and 101 customers.
                .isCloseTo(0.1923, within(1e-3));
        analyst.send("POST", "/api/campaigns/c/releases", "{'date': '2024-01-01'}")
                .json(201);

        modeler.send("POST", "/api/runs/1/evaluations", "{'outcomes': 'sales', 'response': 'id = 7', 'value': 'value'}")
                .errors(403);
        modeler.send("POST", "/api/campaigns/c/preview", "{'definition': {'run': 1}}")
                .errors(403);
        Client.Reply made = analyst.send(
                "POST",
                "/api/runs/1/evaluations",
                "{'outcomes': 'sales', 'response': 'value > 0', 'treated': 'mailed', 'value': 'value', 'cost': 1, 'against': 1}");
        JsonNode evaluation = made.json(201);
        // Down to rank 193 the trial shows 10 a head; customer 8, who was mailed in vain, comes next.
        assertThat(evaluation.at("/best_depth/profit").asDouble()).isEqualTo(193 * (10 - 1));
        JsonNode report = analyst.send("POST", "/api/releases/1/reports", "{'outcomes': 'sales'}")
                .json(201);
        assertThat(report.at("/treated/revenue").asDouble()
                        + report.at("/control/revenue").asDouble())
                .isEqualTo(15);
        assertThat(cli.run(
                                "evaluate",
                                1,
                                "--outcomes",
                                "sales",
                                "--response",
                                "value > 0",
                                "--treated",
                                "mailed",
                                "--against",
                                1,
                                "--cost",
                                1,
                                "--response-value",
                                9)
                        .out())
                .contains("2 of 201 responded", "The best depth is the top 96.02%", "share 61 customers", "Qini");
        assertThat(cli.run("report", 1, "--outcomes", "sales").out())
                .contains("incremental revenue", "cannot be told from chance");

        modeler.send("POST", "/api/runs/1/evaluations", "{'outcomes': 'sales', 'response': 'value > 0'}")
                .json(201);
        analyst.send("DELETE", "/api/sources/sales", "");
        assertThat(analyst.get(made.headers().firstValue("Location").orElseThrow())
                        .json(200))
                .isEqualTo(evaluation);
        assertThat(cli.json("show", "report", 1)).isEqualTo(report);
        assertThat(analyst.get("/api/runs/1/evaluations").json(200)).hasSize(3);
        assertThat(analyst.get("/api/releases/1/reports").json(200)).hasSize(2);
        assertThat(analyst.send("POST", "/api/runs/1/evaluations", "{'outcomes': 'sales', 'costs': 1}")
                        .errors(400))
                .hasSize(2);
    }
}
