package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.access.Role;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Writing scores and lists to a database, over REST and from a schedule. Customer K100 has the best score, and K1 the worst. */
class TableExportTest extends ScheduledTest {
    private static final String DEFINITIONS = """
            sources:
              s: {location: customers.csv, key: id}
              crm: {location: 'URL', table: opt_outs, key: id}
            segments: {s: {source: s}, opted-out: {source: crm}}
            models: {m: {file: m.pmml}}
            campaigns:
              c: {segment: s, model: m, top: 3, exclude: [{name: opted out, segment: opted-out, consent: true}] SCHEDULE}
            """;

    @BeforeEach
    void createTheDatabase() throws SQLException {
        sql("create table opt_outs (id text)");
        sql("insert into opt_outs values ('K99')");
        sql("create table theirs (id text)");
    }

    @Test
    void anAdminWritesScoresAndAReleaseOverRest() throws Exception {
        define("");
        startServer();
        admin.send("POST", "/api/campaigns/c/releases", "{'score': true}").json(201);

        JsonNode scores = admin.send("POST", "/api/runs/1/exports", "{'out_table': 'crm:scores', 'top': '2%'}")
                .json(200);
        assertThat(scores.path("count").asInt()).isEqualTo(2);
        assertThat(sql("select id || ' ' || score from scores order by rank"))
                .containsExactly("K100 100.0", "K99 99.0");

        sql("insert into opt_outs values ('K98')");
        JsonNode list = admin.send("POST", "/api/releases/1/exports", "{'out_table': 'crm:offer'}")
                .json(200);
        assertThat(list.at("/export/withheld").asInt()).isEqualTo(1);
        assertThat(sql("select id from offer order by rank")).containsExactly("K100", "K97");
        assertThat(admin.get("/api/releases/1").json(200).path("state").asText())
                .isEqualTo("exported");
        assertThat(admin.get("/api/audit").json(200).toString())
                .contains("2 scores to crm:scores", "2 customers to crm:offer");

        assertThat(admin.send("POST", "/api/runs/1/exports", "{'out_table': 'crm:Offer'}")
                        .errors(409)
                        .get(0))
                .contains("must not be contacted");

        assertThat(cli().run("score", "--segment", "s", "--model", "m", "--out-table", "crm:offer")
                        .err())
                .contains("must not be contacted", "--replace-table");
        cli().json("export", 1, "--out-table", "crm:offer");

        Client analyst = client("ana", Role.ANALYST);
        for (String path : List.of("/api/runs/1/exports", "/api/releases/1/exports")) {
            analyst.send("POST", path, "{'out_table': 'crm:other'}").errors(403);
            assertThat(admin.send("POST", path, "{'out_table': 'crm:theirs'}")
                            .errors(409)
                            .toString())
                    .contains("set replace_table to true");
            assertThat(admin.send("POST", path, "{'out_table': 's:offer'}")
                            .errors(400)
                            .toString())
                    .contains("no database behind");
        }
        admin.send("POST", "/api/runs/1/exports", "{'out_table': 'crm:theirs', 'replace_table': true}")
                .json(200);
        assertThat(sql("select count(*) from theirs")).containsExactly("100");
    }

    @Test
    void aScheduleWritesItsListAndItsScores() throws Exception {
        clock.set("2027-01-04T05:00Z");
        define(schedule("out_table: 'crm:offer', scores_table: 'crm:scores'"));
        startServer();
        clock.set("2027-01-04T06:00Z");
        assertThat(told("succeeded", "2027-01-04").path("count").asInt()).isEqualTo(3);
        assertThat(sql("select id from offer order by rank")).containsExactly("K100", "K98", "K97");
        assertThat(sql("select count(*) from scores")).containsExactly("100");
        assertThat(client("ana", Role.ANALYST).get("/api/campaigns/c").json(200).toString())
                .doesNotContain("crm:");
    }

    @Test
    void noListLeavesIfTheScoresCannotBeWritten() throws Exception {
        clock.set("2027-01-04T05:00Z");
        define(schedule("out_table: 'crm:offer', scores_table: 'crm:theirs'"));
        startServer();
        clock.set("2027-01-04T06:00Z");
        assertThat(told("failed", "2027-01-04").path("error").asText())
                .contains("did not create it")
                .doesNotContain("theirs");
        assertThat(sql("select name from sqlite_master")).containsExactly("opt_outs", "theirs");
    }

    @Test
    void aLateApprovalDoesNotReplaceALaterList() throws Exception {
        clock.set("2027-01-04T05:00Z");
        define(schedule("out_table: 'crm:offer'"));
        apply("settings: {approval: true}");
        startServer();
        clock.set("2027-01-04T06:00Z");
        told("pending", "2027-01-04");
        customers(100, id -> Integer.toString(101 - id));
        clock.set("2027-01-05T06:00Z");
        told("pending", "2027-01-05");
        admin.send("POST", "/api/releases/2/approve", "").json(200);
        told("succeeded", "2027-01-05");
        admin.send("POST", "/api/releases/1/approve", "").json(200);
        assertThat(told("skipped", "2027-01-04").path("error").asText()).contains("would replace that of a later date");
        assertThat(sql("select id from offer order by rank")).containsExactly("K1", "K2", "K3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            out_table: 'crm:offer', out: offer.csv | either out or out_table
            out_table: 'crm:offer', scores_table: 'crm:main.Offer' | would replace the scores
            out_table: offer | SOURCE:TABLE
            scores_table: 's:scores' | no database behind
            """)
    void aScheduleWithATableThatCannotWorkIsRefusedWhenItIsSaved(String keys, String message) {
        assertThatThrownBy(() -> define(schedule(keys))).hasMessageContaining(message);
    }

    @Test
    void twoSchedulesCannotShareATable() {
        String second = "}\n  d: {segment: s, model: m" + schedule("scores_table: 'crm:OFFER'");
        assertThatThrownBy(() -> define(schedule("out_table: 'crm:offer'") + second))
                .hasMessageContaining("campaign c writes too");
    }

    private static String schedule(String keys) {
        return ", schedule: {cron: '0 6 * * *', notify: 'WEBHOOK', " + keys + "}";
    }

    private void define(String schedule) throws IOException {
        apply(DEFINITIONS.replace("URL", url()).replace("SCHEDULE", schedule));
    }

    private String url() {
        return "jdbc:sqlite:" + directory.resolve("crm.db");
    }

    /** Runs a statement, and returns the first column of any rows that it selects. */
    private List<String> sql(String text) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection(url());
                Statement statement = connection.createStatement()) {
            if (statement.execute(text)) {
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    values.add(rows.getString(1));
                }
            }
        }
        return values;
    }
}
