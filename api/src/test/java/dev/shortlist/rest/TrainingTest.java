package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.engine.EngineTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Training sets and the windows of backtests. */
class TrainingTest extends ServedTest {
    private static final String DATASET =
            "/api/segments/past/dataset?outcomes=sales&as_of=2026-05-01&as_of=2026-06-01&days=10";

    /** Customers 1 to 4 buy on the day itself, on the first and last day of a 10-day window, and on the day after it. */
    @BeforeEach
    void define() throws IOException {
        Files.writeString(
                directory.resolve("c.csv"),
                "id;spend;zip;vip;secret\n1;1,5;01234;true;x\n2;NA;20000;false;x\n3;3;30000;true;x\n4;4;40000;true;x\n5;5;50000;false;x\n");
        Files.writeString(directory.resolve("sales.csv"), """
                id,bought,amount
                1,2026-06-01,5
                2,2026-06-02,5
                3,2026-06-11,1
                4,2026-06-12,5
                5,2026-05-05,5
                1,2026-09-09,5
                """);
        cli.json("apply", Files.writeString(directory.resolve("d.yaml"), """
                sources:
                  customers: {location: c.csv, key: id, columns: [spend, zip, vip]}
                  sales: {location: sales.csv, key: id}
                  past: {query: "select *, month(current_date) as month from customers", key: id}
                segments:
                  past: {source: past, where: "id <> '4' or current_date > '2026-05-15'"}
                  now: {source: customers}
                models:
                  m: {formula: "coalesce(spend, 0)"}
                """));
    }

    @Test
    void aTrainingSetHasEachDaysFeaturesAndTheLabelsOfItsWindow() {
        Client.Reply reply = analyst.get(DATASET);
        assertThat(reply.body().lines())
                .containsExactlyInAnyOrder(
                        "id,spend,zip,vip,month,as_of,label",
                        "1,1.5,01234,1,5,2026-05-01,0",
                        "2,,20000,0,5,2026-05-01,0",
                        "3,3,30000,1,5,2026-05-01,0",
                        "5,5,50000,0,5,2026-05-01,1",
                        "1,1.5,01234,1,6,2026-06-01,0",
                        "2,,20000,0,6,2026-06-01,1",
                        "3,3,30000,1,6,2026-06-01,1",
                        "4,4,40000,1,6,2026-06-01,0",
                        "5,5,50000,0,6,2026-06-01,0");
        assertThat(analyst.get(DATASET + "&response=amount%3E2").headers().firstValue("Shortlist-Positives"))
                .contains("2");
        assertThat(analyst.get(DATASET + "&format=parquet").body()).startsWith("PAR1");
        assertThat(modeler.get(DATASET).status()).isEqualTo(403);
    }

    @Test
    void aTrainingSetInParquetHasTypedColumns() {
        Path out = directory.resolve("train.parquet");
        JsonNode written =
                cli.json("dataset", "--segment", "now", "--as-of", "2026-06-01", "--outcomes", "sales", "--out", out);
        assertThat(written.path("positives").asInt()).isEqualTo(3);
        assertThat(written.at("/warnings/0").asText()).contains("today's values");
        assertThat(EngineTest.SPARK
                        .session()
                        .read()
                        .parquet(out.toString())
                        .schema()
                        .simpleString())
                .isEqualTo("struct<id:string,spend:double,zip:string,vip:double,as_of:date,label:bigint>");
    }

    @Test
    void anErasedCustomerIsLeftOutAndTheReceiptNamesEarlierTrainingSets() {
        analyst.get(DATASET);
        JsonNode receipt = admin.send("POST", "/api/erasures", "{'keys': ['3'], 'confirm': true}")
                .json(201);
        assertThat(receipt.path("unchecked_exports")).map(JsonNode::asText).containsExactly("dataset past");
        assertThat(analyst.get(DATASET).body().lines()).hasSize(8).noneMatch(line -> line.startsWith("3,"));
        assertThat(admin.get("/api/audit").body()).contains("9 training rows as of 2026-05-01, 2026-06-01");
    }

    @Test
    void labelsOrFeaturesThatWouldBeWrongAreRefused() throws IOException {
        LocalDate today = services.engine().catalog().today();
        String path = "/api/segments/now/dataset?outcomes=sales&days=10&as_of=";
        assertThat(analyst.get(path + today.minusDays(10)).body()).contains("not over yet");
        assertThat(analyst.get(path + today.minusDays(11)).status()).isEqualTo(200);
        assertThat(analyst.get(path + "2026-05-01,2026-06-01").body()).contains("depends on current_date");
        Files.writeString(directory.resolve("c.csv"), "id,spend,zip,vip\n1,1,1,1\n1,2,2,2\n");
        assertThat(analyst.get(path + "2026-05-01").body()).contains("several rows with the key");
        Files.writeString(directory.resolve("c.csv"), "id,spend,zip,vip\n1,1,1,1\n,2,2,2\n");
        assertThat(analyst.get(path + "2026-05-01").body()).contains("1 of the 2 rows");
    }

    @Test
    void aBacktestSeesOnlyItsWindow() {
        cli.json("score", "--segment", "past", "--model", "m", "--as-of", "2026-06-01");
        JsonNode backtest = analyst.send("POST", "/api/runs/1/evaluations", "{'outcomes': 'sales'}")
                .json(201);
        assertThat(backtest.path("responders").asInt()).isEqualTo(3);
        assertThat(backtest.path("window"))
                .hasToString(
                        "{'from':'2026-06-02','to':'2026-07-01','date_column':'bought','rows_before':2,'rows_after':1}"
                                .replace('\'', '"'));
        assertThat(cli.run("evaluate", 1, "--outcomes", "sales", "--days", 1).out())
                .contains("from 2026-06-02 to 2026-06-02", "2 before that window, and 3 after");
        assertThat(cli.refusal("evaluate", 1, "--outcomes", "sales", "--from", "2026-07-01"))
                .contains("Nobody in run 1 responded", "cover that window");

        cli.json("score", "--segment", "past", "--model", "m");
        assertThat(cli.json("evaluate", 2, "--outcomes", "sales")
                        .path("responders")
                        .asInt())
                .isEqualTo(5);
        JsonNode september = cli.json("evaluate", 2, "--outcomes", "sales", "--from", "2026-09-09");
        assertThat(september.path("responders").asInt()).isEqualTo(1);
        assertThat(september.at("/warnings/0").asText()).contains("may reveal the outcomes");
        assertThat(cli.json("evaluate", 2, "--against", 1, "--outcomes", "sales")
                        .at("/against/responders")
                        .asInt())
                .isEqualTo(3);
    }

    @Test
    void doubtfulDatesAreNamed() throws IOException {
        String path = "/api/segments/past/dataset?outcomes=sales&as_of=2026-06-01";
        Files.writeString(directory.resolve("sales.csv"), "id,ordered_at,ship_date\n1,2026-06-02,2026-06-09\n2,,\n");
        assertThat(analyst.get(path).body()).contains("Say which column");
        assertThat(String.join(
                        " ",
                        analyst.get(path + "&date_column=ordered_at").headers().allValues("Shortlist-Warning")))
                .contains("have no date", "is dated 2026-06-02");
        assertThat(analyst.get(path + "&as_of=%2B999999999-12-31").status()).isEqualTo(400);
    }

    @Test
    void pruningKeepsWhatWasChangedOverRest() throws IOException {
        admin.send("PUT", "/api/segments/now", "{'source': 'customers', 'keep': ['zip']}")
                .json(200);
        Path file = Files.writeString(directory.resolve("d.yaml"), "sources: {customers: {location: c.csv, key: id}}");
        cli.json("apply", file, "--prune");
        assertThat(services.segments().names()).containsExactly("now");
    }
}
