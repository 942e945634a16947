package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.model.Pmml;
import dev.shortlist.source.jdbc.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** From a PostgreSQL table to lists by channel, all on screen. */
class WarehouseConsoleIT extends BrowserTest {
    @Test
    void anAdminConnectsATableAndRunsASegmentOfIt() {
        TestDatabase warehouse = TestDatabase.create("postgres", directory);
        warehouse.execute(
                "create table customers as select id, id % 100 as spend, case when id % 4 = 0 then 'F' else 'M' end as gender from generate_series(1, 2000) id");
        modeler.send("POST", "/api/models/spend/versions", Pmml.sumOf("spend")).json(201);

        openAs(admin, "/sources");
        expand("Connect a database");
        control("Name of the source").fill("crm");
        control("JDBC URL").fill(warehouse.url());
        control("Password variable").fill("SHORTLIST_TEST_PASSWORD");
        control("Table").fill("custmers");
        control("Column that is the key").fill("id");
        look("warehouse-form", "JDBC URL");
        submit("Save source");
        expect(page.locator(".error")).containsText("custmers");
        admin.send(
                        "PUT",
                        "/api/sources/crm",
                        ((ObjectNode) admin.get("/api/sources/crm").json(200))
                                .put("connections", 2)
                                .toString())
                .json(200);
        page.reload();
        expand("Change the connection");
        control("Table").fill("customers");
        submit("Save source");
        press("Count its rows");
        look("warehouse-source", "It has 2,000 rows.");
        assertThat(admin.get("/api/sources/crm").json(200).path("connections").asInt())
                .isEqualTo(2);

        control("Segment name").fill("women");
        control("Filter").fill("gender = 'F'");
        press("Count matches");
        see("500 rows match");
        submit("Save segment");
        submit("Start a run");
        expect(page.locator("[data-chart=histogram] canvas")).isVisible();
        look("warehouse-run", "Rows scored");
        assertThat(admin.get("/api/runs/1/scores/96").json(200).path("score").asDouble())
                .isEqualTo(96);
        assertThat(page.locator(".facts dd").first().innerText()).isEqualTo("500");
    }

    @Test
    void anAnalystSendsARandomSampleByPostAndDownloadsTheContactHistory() throws IOException {
        firstRun();
        openAs(analyst, "/new-campaign");
        control("Campaign name").fill("reminder");
        control("Scores from").selectOption("none");
        control("Channel").selectOption("post");
        control("Top").fill("40");
        control("Control").fill("");
        press("Add an exclusion");
        control("Those where").fill("id like '1%'");
        control("Reason").fill("no letters");
        control("Leave them out of").selectOption("post");
        submit("Save campaign");
        page.getByLabel("Send date").fill("2024-01-10");
        look("campaign-no-model", "Release for 2024-01-10");
        submit("Release for");
        look("release-no-model", "no letters (post)");
        assertThat(Files.readAllLines(
                        page.waitForDownload(() -> press("Download CSV")).path()))
                .hasSize(41)
                .startsWith("id,cell,email")
                .noneMatch(line -> line.startsWith("1"));

        follow("Campaigns");
        control("First send date").fill("2024-01-01");
        control("Last send date").fill("2024-01-31");
        look("contact-history", "Download the contact history");
        assertThat(Files.readAllLines(
                        page.waitForDownload(() -> press("Download CSV")).path()))
                .filteredOn(line -> line.contains(",reminder,1,,treated,post,2024-01-10,"))
                .hasSize(40);
    }

    @Test
    void aTriedRecordsScoreGoesWhenAnInputChangesAndAFileStaysNotForScoring() throws IOException {
        firstRun();
        openAs(admin, "/models/x");
        control("x").fill("3");
        press("Score");
        see("The score is 3");
        control("x").fill("4");
        expect(page.locator("#score")).isEmpty();

        follow("Sources");
        choose("purchases.csv", "id,amount\n1,5\n1,6\n");
        control("Key column").fill("id");
        control("It is not for scoring").check();
        submit("Upload");
        expand("Change the key");
        control("Column types").fill("amount = double");
        submit("Read the file again");
        look("source-unscored", "It has 2 rows.");
    }
}
