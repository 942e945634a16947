package dev.shortlist.rest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import dev.shortlist.cli.SparkSubmit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A week's work in real Chromium, which -Dshortlist.chromium names. It leaves a screenshot of each page in target/screenshots. */
@Tag("slow")
class BrowserIT extends ServedTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>{a|b}";

    private final List<String> complaints = new ArrayList<>();
    private Page page;

    @Test
    void fromAModelAndAFileToAReleasedListAndItsReport() throws IOException {
        String chromium = System.getProperty("shortlist.chromium", "");
        assumeTrue(!chromium.isEmpty(), "needs -Dshortlist.chromium");
        try (Playwright playwright = Playwright.create(
                        new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
                Browser browser = playwright
                        .chromium()
                        .launch(new BrowserType.LaunchOptions().setExecutablePath(Path.of(chromium)))) {
            page = browser.newPage(new Browser.NewPageOptions().setViewportSize(1024, 700));
            PlaywrightAssertions.setDefaultAssertionTimeout(60_000);
            page.setDefaultTimeout(60_000);
            page.onConsoleMessage(message -> complaints.add(message.text()));
            page.onPageError(complaints::add);
            page.onDialog(dialog -> {
                complaints.add(dialog.message());
                dialog.dismiss();
            });
            page.onRequest(request -> complaints.addAll(
                    request.url().startsWith("http://127.0.0.1:") ? List.of() : List.of(request.url())));
            page.navigate("http://127.0.0.1:" + server.port());
            look("sign-in", "Token");
            signIn(modeler);
            addModel();
            press("Sign out");
            signIn(analyst);
            addSegment();
            score();
            release();
            report();
        }
        assertThat(complaints).isEmpty();
    }

    private void addModel() throws IOException {
        for (String section : List.of("Sources", "Segments", "Runs", "Campaigns", "Results", "Models")) {
            follow(section);
            look("empty-" + section, section);
        }
        page.setInputFiles("[type=file]", Files.writeString(directory.resolve("bakery.pmml"), "<PMML>"));
        press("Upload");
        PlaywrightAssertions.assertThat(page.locator("label:has([type=file]) .error"))
                .containsText("PMML");
        look("model-refused", "PMML");
        page.setInputFiles("[type=file]", SparkSubmit.ROOT.resolve("examples/bakery.pmml"));
        press("Upload");
        press("Make champion");
        PlaywrightAssertions.assertThat(page.locator(".champion")).isVisible();
        page.getByLabel("bakery_spend").fill("25");
        page.getByLabel("total_spend").fill("100");
        page.keyboard().press("Enter");
        look("model", "The score is 0.25.");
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
        page.getByLabel("Segment name").fill("adults");
        page.getByLabel("Filter").fill("agee < 60");
        press("Count matches");
        PlaywrightAssertions.assertThat(page.locator(".error")).containsText("Did you mean \"age\"?");
        page.getByLabel("Filter").fill("age < 60");
        press("Count matches");
        page.getByLabel("email").check();
        look("source", "4,800 rows match");
        press("Save segment");
        look("segment", "Change the segment");
    }

    private void score() {
        press("Start run");
        look("run-failed", "120 of 4,800 rows were rejected");
        page.getByText("Loosen a check").click();
        page.getByLabel("Most rejects").fill("5%");
        press("Resume");
        PlaywrightAssertions.assertThat(page.locator("[data-chart=histogram] canvas"))
                .isVisible();
        follow("Runs");
        page.getByLabel("Read everything").check();
        look("runs", "4,680");
        follow("Run 1");
        page.getByLabel("Key").fill("1");
        press("Look up");
        PlaywrightAssertions.assertThat(page.locator("#customer")).containsText(MARKUP);
        assertThat(page.locator("#customer dd").nth(1).innerText())
                .isEqualTo(count(analyst.get("/api/runs/1/scores/1").json(200).path("rank")));
        page.getByText("Compare this run with").click();
        page.getByLabel("A response is a row where").fill("amount > 0");
        page.getByLabel("Treated are").fill("mailed");
        page.getByLabel("Cost of a contact").fill("2");
        page.getByLabel("Or its column").fill("amount");
        look("run", "Slowest pieces");
        press("Evaluate");
        PlaywrightAssertions.assertThat(page.locator(".pairs canvas")).hasCount(4);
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
        PlaywrightAssertions.assertThat(page.locator(".rule .error")).containsText("filter");
        page.getByLabel("Those where").fill("email is null");
        press("Save campaign");
        PlaywrightAssertions.assertThat(page.locator("h1")).hasText("Campaign offer");
        page.getByLabel("Depth", new Page.GetByLabelOptions().setExact(true)).fill("45");
        JsonNode deeper = analyst.send(
                        "POST",
                        "/api/campaigns/offer/preview",
                        "{'definition': {'run': 1, 'top': '45%', 'exclude': [{'where': 'email is null'}]}}")
                .json(200);
        assertThat(page.locator("#depth output").innerText())
                .contains(count(deeper.path("selected")) + " customers", "score of " + deeper.path("cutoff"), "profit");
        look("campaign-draft", "These rules are not saved");
        page.waitForResponse("**/campaigns/offer", () -> press("Save campaign"));
        page.locator(".release").waitFor();
        page.getByLabel("Send date").fill("2024-01-10");
        look("campaign", "Release for 2024-01-10");
        page.locator("[data-chart=waterfall]").hover(new Locator.HoverOptions().setPosition(300, 130));
        PlaywrightAssertions.assertThat(page.locator("[data-chart=waterfall]")).containsText(MARKUP);
        press("Release for");

        Path list = page.waitForDownload(() -> press("Download CSV")).path();
        JsonNode release = analyst.get("/api/releases/1").json(200);
        assertThat(release.path("selected")).isEqualTo(deeper.path("selected"));
        assertThat(Files.readString(list))
                .isEqualTo(analyst.get("/api/releases/1/audience").body());
        assertThat(page.locator(".facts dd").allInnerTexts())
                .contains(count(release.path("selected")), count(release.path("control")));
        page.getByLabel("Key").fill("9");
        press("Explain");
        look(
                "release",
                analyst.get("/api/releases/1/customers/9")
                        .json(200)
                        .path("sentence")
                        .asText());
    }

    private void report() {
        page.getByLabel("Rows where").fill("amount > 0");
        press("Report");
        PlaywrightAssertions.assertThat(page.locator("[data-chart=arms] canvas"))
                .isVisible();
        look("report", analyst.get("/api/reports/1").json(200).path("summary").asText());
        Map.of("Results", "Report 1", "Campaigns", "Release 1", "Segments", "age < 60")
                .forEach((section, text) -> {
                    follow(section);
                    look(section, text);
                });
        analyst.send("POST", "/api/runs", "{'segment': 'adults', 'model': 'bakery', 'max_rejects': '5%', 'full': true}")
                .json(202);
        page.navigate("http://127.0.0.1:" + server.port() + "/runs/2");
        look("run-drift", "Nothing has moved since run 1");
    }

    private void signIn(Client client) {
        page.getByLabel("Token").fill(client.token());
        page.keyboard().press("Enter");
        PlaywrightAssertions.assertThat(page.locator("h1")).hasText("Runs");
    }

    private void press(String button) {
        page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName(button))
                .click();
    }

    private void follow(String link) {
        page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName(link).setExact(true))
                .click();
        page.waitForLoadState();
    }

    /** Waits for a text, and checks that the page fits the window. */
    private void look(String name, String text) {
        PlaywrightAssertions.assertThat(page.locator("main")).containsText(text);
        page.screenshot(new Page.ScreenshotOptions()
                .setFullPage(true)
                .setPath(Path.of("target/screenshots", name.toLowerCase(Locale.ROOT) + ".png")));
        assertThat(page.evaluate("document.documentElement.scrollWidth"))
                .as(name)
                .isEqualTo(1024);
    }

    private static String count(JsonNode number) {
        return String.format(Locale.ROOT, "%,d", number.asLong());
    }
}
