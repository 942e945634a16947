package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.ElementHandle;
import com.microsoft.playwright.Route;
import dev.shortlist.model.Pmml;
import java.io.IOException;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The console loses no work, and does none twice. */
class KeptWorkIT extends BrowserTest {
    private void openCampaign(String rules) {
        firstRun();
        analyst.send("PUT", "/api/campaigns/c", "{'segment': 'x', 'model': 'x', " + rules + "}")
                .json(201);
        openAs(analyst, "/campaigns/c");
        button("Release for").waitFor();
    }

    @Test
    void aDraftOutlivesAReloadBackAndAnExpiredSignIn() {
        openCampaign("'top': '10%'");
        press("Add an exclusion");
        control("Those where").fill("score > 150");
        page.reload();
        expect(control("Those where")).hasValue("score > 150");
        follow("Runs");
        page.goBack();
        control("Send date").fill("2099-01-05");
        open("/campaigns/c");
        expect(control("Send date")).hasValue("2099-01-05");
        control("Send date").fill("2020-01-05");
        open("/campaigns/c");
        expect(control("Those where")).hasValue("score > 150");
        expect(control("Send date")).not().hasValue("2020-01-05");
        look("draft", "Your unsaved changes are back");
        see("These rules are not saved");

        page.context().clearCookies();
        submit("Save campaign");
        signIn(analyst);
        submit("Save campaign");
        assertThat(analyst.get("/api/campaigns/c")
                        .json(200)
                        .at("/exclude/0/where")
                        .asText())
                .isEqualTo("score > 150");
        expect(page.locator("main")).not().containsText("unsaved changes");
    }

    @Test
    void aDraftReplacesAnotherChangeOnlyWhenToldTo() {
        openCampaign("'top': '10%'");
        control("Top").fill("20%");
        admin.send(
                        "PUT",
                        "/api/campaigns/c",
                        admin.get("/api/campaigns/c").body().replace("10%", "15%"))
                .json(200);
        page.reload();
        press("Save campaign");
        see("changed by someone else");
        see("It now has top: 15%. It no longer has top: 10%.");
        press("Let Save replace their change");
        submit("Save campaign");
        assertThat(analyst.get("/api/campaigns/c").json(200).at("/top/0").asText())
                .isEqualTo("20%");
    }

    @Test
    void saveKeepsTheSendDateAndReplaceMakesOneRevision() {
        openCampaign("'top': '10%'");
        control("Send date").fill("2099-01-05");
        button("Release for 2099-01-05").waitFor();
        expand("Corrections");
        control("Replace the release").check();
        press("Release for");
        see("nothing to replace");
        control("Replace the release").uncheck();
        submit("Release for");
        follow("c");
        submit("Release for 2099-01-05");
        see("existed already");

        follow("c");
        control("Top").fill("20%");
        submit("Save campaign");
        see("Release 1 already exists for 2099-01-05");
        control("Replace the release").check();
        button("Release for 2099-01-05").dblclick();
        see("revision 2");
        follow("c");
        look("campaign-releases", "replaced");
        assertThat(analyst.get("/api/releases").json(200)).hasSize(2);
    }

    @Test
    void twoClicksOrTwoEntersStartOneRun() {
        firstRun();
        openAs(analyst, "/runs");
        page.evaluate("const form = document.querySelector('main form'); form.requestSubmit(); form.requestSubmit();");
        see("Plan a campaign");
        follow("Runs");
        button("Start a run").dblclick();
        see("Plan a campaign");
        follow("Runs");
        assertThat(analyst.get("/api/runs").json(200)).hasSize(3);
        analyst.send("POST", "/api/runs", "{'segment': 'x', 'model': 'x'}").json(202);
        expect(page.locator("tbody tr").first()).containsText(Pattern.compile("Run 4\\s*succeeded"));
    }

    @Test
    void releaseComesBackWhenATypedCharacterIsDeleted() {
        openCampaign("'top': '10%'");
        control("Control").press("5");
        expect(button("Release for")).isDisabled();
        control("Control").press("Backspace");
        expect(button("Release for")).isEnabled();
    }

    @Test
    void aRefusalStaysUntilItIsFixed() {
        openCampaign("'top': '10%'");
        open("/new-campaign");
        control("Campaign name").fill("c");
        press("Save campaign");
        see("There is one of that name already");
        control("Top").fill("50%");
        expect(page.locator("#depth output")).containsText("101 customers");
        expect(control("Campaign name")).hasAttribute("aria-invalid", "true");
        control("Campaign name").fill("d");
        control("One per").fill("emial");
        expect(page.locator("label:has([name=one_per]) .error")).containsText("Choose from: id, email");
        expect(page.locator(".error")).hasCount(1);

        page.route(
                "**/campaigns",
                route -> route.fulfill(new Route.FulfillOptions().setStatus(502).setBody("<h1>Bad Gateway</h1>")));
        press("Save campaign");
        see("answered with error 502");
        open("/campains");
        look("not-found", "There is no page at");
    }

    @Test
    void aCountGoesWithItsFilterAndExplainsWhyNobodyMatches() {
        firstRun();
        openAs(analyst, "/segments/x");
        control("Filter").fill("email = 'C7@Example.com'");
        press("Count matches");
        see("the source has \"c7@example.com\"");
        control("Filter").fill("\"email\" <> 'c7@example.com'");
        press("Count matches");
        see("is a text and not the column");
        expect(page.locator("#count .answer")).hasCount(0);
        page.reload();
        expect(control("Filter")).hasValue("\"email\" <> 'c7@example.com'");
    }

    @Test
    void aSecondFileBringsItsOwnNameAndAnUploadSaysWhenNothingChanged() throws IOException {
        firstRun();
        openAs(modeler, "/models");
        choose("x.pmml", "");
        choose("y.pmml", new String(Pmml.sumOf("x"), UTF_8));
        submit("Upload");
        see("Model y@1");
        control("Best score").selectOption("Lowest");
        submit("Save as a new version");
        see("Version 2 is added");
        control("Best score").selectOption("Highest");
        submit("Save as a new version");
        see("Nothing has changed");
        look("model-not-in-use", "This version is not in use");
        submit("Start a run");
        see("with y@1");

        open("/models");
        choose("x.pmml", new String(Pmml.sumOf("x", "y"), UTF_8));
        press("Upload");
        see("There is a model of that name");
    }

    @Test
    void cancelStaysTheSameButtonWhileARunIsWatched() {
        firstRun();
        services.engine().runs().queue(services.engine().runs().get(1).spec(), "the-admin");
        openAs(analyst, "/runs/2");
        ElementHandle cancel = button("Cancel run").elementHandle();
        page.waitForResponse("**/runs/2", () -> {});
        page.waitForResponse("**/runs/2", () -> {});
        cancel.click();
        see("This run was cancelled");
        submit("Resume");
        see("Plan a campaign");
    }
}
