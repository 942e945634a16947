package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.LocatorAssertions;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** A page of real Chromium, which -Dshortlist.chromium names. Each look at it leaves screenshots in target/screenshots. */
@Tag("slow")
abstract class BrowserTest extends ServedTest {
    private static final int DESKTOP = 1024;
    private static final int PHONE = 390;

    private static Playwright playwright;
    private static Browser browser;

    private final List<String> complaints = new ArrayList<>();
    Page page;

    @BeforeAll
    static void launch() {
        String chromium = System.getProperty("shortlist.chromium", "");
        assumeTrue(!chromium.isEmpty(), "needs -Dshortlist.chromium");
        playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        browser = playwright.chromium().launch(new BrowserType.LaunchOptions().setExecutablePath(Path.of(chromium)));
        PlaywrightAssertions.setDefaultAssertionTimeout(60_000);
    }

    @AfterAll
    static void quit() {
        if (playwright != null) {
            playwright.close();
        }
    }

    @BeforeEach
    void openPage() {
        BrowserContext context = browser.newContext(new Browser.NewContextOptions().setViewportSize(DESKTOP, 700));
        context.setDefaultTimeout(60_000);
        // A refusal is logged as a failed load, and the tests look at what the page makes of it.
        context.onConsoleMessage(message -> complaints.addAll(
                message.text().startsWith("Failed to load resource") ? List.of() : List.of(message.text())));
        context.onWebError(error -> complaints.add(error.error()));
        context.onDialog(dialog -> {
            complaints.addAll(dialog.type().equals("confirm") ? List.of() : List.of(dialog.message()));
            dialog.accept();
        });
        context.onRequest(request -> complaints.addAll(
                request.url().matches("http://(127.0.0.1|localhost):.*") ? List.of() : List.of(request.url())));
        page = context.newPage();
    }

    @AfterEach
    void closePage() {
        page.screenshot(new Page.ScreenshotOptions().setFullPage(true).setPath(Path.of("target/screenshots/last.png")));
        page.context().close();
        assertThat(complaints).isEmpty();
    }

    void open(String path) {
        page.navigate("http://127.0.0.1:" + server.port() + path);
    }

    /** Asks for a page with no sign-in, and signs in on the way. */
    void openAs(Client client, String path) {
        page.context().clearCookies();
        open(path);
        signIn(client);
    }

    void signIn(Client client) {
        page.getByLabel("Token").fill(client.token());
        page.keyboard().press("Enter");
        button("Sign out").waitFor();
        page.waitForLoadState();
    }

    Locator button(String name) {
        return page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name));
    }

    void press(String name) {
        button(name).click();
    }

    /** Presses a button, and waits for the page that it leads to. */
    void submit(String name) {
        Locator body = page.locator("body");
        body.evaluate("body => body.dataset.left = ''");
        press(name);
        expect(body).not().hasAttribute("data-left", "");
        page.waitForLoadState();
    }

    void follow(String link) {
        page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName(link).setExact(true))
                .click();
        page.waitForLoadState();
    }

    /** Opens a section. */
    void expand(String summary) {
        page.locator("summary:visible", new Page.LocatorOptions().setHasText(summary))
                .last()
                .click();
    }

    /** The last that can be seen whose label starts so. */
    Locator control(String label) {
        return page.getByLabel(Pattern.compile("^\\s*" + label))
                .locator("visible=true")
                .last();
    }

    void choose(String name, String content) throws IOException {
        page.setInputFiles("[type=file]", Files.writeString(directory.resolve(name), content));
    }

    LocatorAssertions expect(Locator locator) {
        return PlaywrightAssertions.assertThat(locator);
    }

    void see(String text) {
        expect(page.locator("main")).containsText(text);
    }

    /** Waits for a text, and checks that the page and its navigation fit a phone and a desktop, and speak of no shell. */
    void look(String name, String text) {
        see(text);
        for (int width : List.of(PHONE, DESKTOP)) {
            page.setViewportSize(width, 700);
            page.screenshot(new Page.ScreenshotOptions()
                    .setFullPage(true)
                    .setPath(Path.of("target/screenshots", name.toLowerCase(Locale.ROOT) + "-" + width + ".png")));
            assertThat(page.evaluate("document.documentElement.scrollWidth"))
                    .as(name)
                    .isEqualTo(width);
        }
        assertThat(page.locator("main").innerText()).as(name).doesNotContainPattern("\\s--[a-z]|shortlist [a-z]+ ");
    }

    static String count(JsonNode number) {
        return String.format(Locale.ROOT, "%,d", number.asLong());
    }
}
