package dev.shortlist.rest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import dev.shortlist.cli.SparkSubmit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A first week's work in the console. */
class BrowserIT extends BrowserTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>{a|b}";

    @Test
    void fromAModelAndAFileToAReleasedListAndItsReport() throws IOException {
        open("/");
        look("sign-in", "Token");
        signIn(modeler);
        look("home-empty", "From a file to scores");
        addModel();
        press("Sign out");
        signIn(analyst);
        addSegment();
        score();
        release();
        report();
    }

    private void addModel() throws IOException {
        for (String section : List.of("Sources", "Segments", "Runs", "Campaigns", "Results", "Models")) {
            follow(section);
            look("empty-" + section, section);
        }
        page.setInputFiles("[type=file]", Files.writeString(directory.resolve("bakery.pmml"), "<PMML>"));
        press("Upload");
        expect(page.locator("label:has([type=file]) .error")).containsText("PMML");
        look("model-refused", "PMML");
        page.setInputFiles("[type=file]", SparkSubmit.ROOT.resolve("examples/bakery.pmml"));
        submit("Upload");
        submit("Make champion");
        expect(page.locator(".champion")).isVisible();
        page.getByLabel("bakery_spend").fill("25");
        page.getByLabel("total_spend").fill("100");
        page.keyboard().press("Enter");
        look("model", "The score is 0.2500.");
        follow("Models");
        look("models", "compiled");
    }

    private void addSegment() throws IOException {
        Random random = new Random(1);
        String rows = IntStream.rangeClosed(1, 6000)
                .mapToObj(id -> {
                    int bakery = random.nextInt(40) + random.nextInt(40);
                    boolean mailed = random.nextBoolean();
                    return String.join(
                            ",",
                            id + "",
                            bakery + "",
                            id % 50 == 0 ? "unknown" : "200",
                            20 + id % 50 + "",
                            id == 1 ? MARKUP : id % 9 == 0 ? "" : "c" + id + "@example.com",
                            mailed + "",
                            "2024-01-15",
                            random.nextInt(300) < bakery * (mailed ? 1.5 : 1) ? "12" : "0");
                })
                .collect(joining("\n"));
        follow("Sources");
        page.setInputFiles(
                "[type=file]",
                Files.writeString(
                        directory.resolve("customers.csv"),
                        "id,bakery_spend,total_spend,age,email,mailed,date,amount\n" + rows));
        page.getByLabel("Key column").fill("id");
        look("sources", "Upload a file");
        press("Upload");
        see("The file has 6,000 rows.");
        page.getByLabel("Segment name").fill("adults");
        page.getByLabel("Filter").fill("agee < 60");
        press("Count matches");
        expect(page.locator(".error")).containsText("Did you mean \"age\"?");
        page.getByLabel("Filter").fill("age < 60");
        press("Count matches");
        control("email").check();
        look("source", "4,800 rows match");
        press("Save segment");
        look("segment", "Change the segment");
    }

    private void score() {
        press("Start a run");
        look("run-failed", "120 of 4,800 rows were rejected");
        control("Most rejects").fill("5%");
        press("Resume");
        expect(page.locator("[data-chart=histogram] canvas")).isVisible();
        follow("Runs");

        look("runs", "4,680");
        follow("Run 1");
        page.getByLabel("Key").fill("1");
        press("Look up");
        expect(page.locator("#customer")).containsText(MARKUP);
        assertThat(page.locator("#customer dd").nth(1).innerText())
                .isEqualTo(count(analyst.get("/api/runs/1/scores/1").json(200).path("rank")));
        page.getByText("Compare this run with").click();
        control("Outcomes").selectOption("customers");
        page.getByLabel("A response is a row where").fill("amount > 0");
        page.getByLabel("Treated are").fill("mailed");
        page.getByLabel("Cost of a contact").fill("2");
        page.getByLabel("Or its column").fill("amount");
        look("run", "Slowest pieces");
        press("Evaluate");
        expect(page.locator(".pairs canvas")).hasCount(4);
        look(
                "evaluation",
                String.format(
                        Locale.ROOT,
                        "%.3f",
                        analyst.get("/api/evaluations/1").json(200).path("auc").asDouble()));
    }

    private void release() throws IOException {
        follow("Campaigns");
        press("New campaign");
        page.getByLabel("Campaign name").fill("offer");
        press("Add an exclusion");
        page.keyboard().type("email is");
        page.getByLabel("Reason").fill(MARKUP);
        expect(page.locator(".rule .error")).containsText("filter");
        page.getByLabel("Those where").fill("email is null");
        press("Save campaign");
        expect(page.locator("h1")).hasText("Campaign offer");
        control("Depth").fill("45");
        JsonNode deeper = analyst.send(
                        "POST",
                        "/api/campaigns/offer/preview",
                        "{'definition': {'run': 1, 'top': '45%', 'exclude': [{'where': 'email is null'}]}}")
                .json(200);
        assertThat(page.locator("#depth output").innerText())
                .contains(count(deeper.path("selected")) + " customers", "score of " + deeper.path("cutoff"), "profit");
        look("campaign-draft", "These rules are not saved");
        submit("Save campaign");
        page.locator(".release").waitFor();
        page.getByLabel("Send date").fill("2024-01-10");
        look("campaign", "Release for 2024-01-10");
        page.locator("[data-chart=waterfall]").hover(new Locator.HoverOptions().setPosition(300, 130));
        expect(page.locator("[data-chart=waterfall]")).containsText(MARKUP);
        press("Release for");

        Path list = page.waitForDownload(() -> press("Download CSV")).path();
        JsonNode release = analyst.get("/api/releases/1").json(200);
        assertThat(release.path("selected")).isEqualTo(deeper.path("selected"));
        assertThat(Files.readString(list))
                .isEqualTo(analyst.get("/api/releases/1/audience").body());
        assertThat(page.locator(".facts dd").allInnerTexts())
                .contains(count(release.path("selected")), count(release.path("control")));
        control("Key\\s*$").fill("9");
        press("Explain");
        look(
                "release",
                analyst.get("/api/releases/1/customers/9")
                        .json(200)
                        .path("sentence")
                        .asText());
    }

    private void report() {
        control("Outcomes").selectOption("customers");
        page.getByLabel("Rows where").fill("amount > 0");
        press("Report");
        expect(page.locator("[data-chart=arms] canvas")).isVisible();
        look("report", analyst.get("/api/reports/1").json(200).path("summary").asText());
        Map.of("Results", "Report 1", "Campaigns", "Release 1", "Segments", "age < 60")
                .forEach((section, text) -> {
                    follow(section);
                    look(section, text);
                });
        analyst.send("POST", "/api/runs", "{'segment': 'adults', 'model': 'bakery', 'max_rejects': '5%', 'full': true}")
                .json(202);
        open("/runs/2");
        look("run-drift", "Nothing has moved since run 1");
    }
}
