package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.model.Pmml;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The jobs of a later week in the console, and every page as each role. */
class ConsoleWeekIT extends BrowserTest {
    @Test
    void offersGoFromTheEditorThroughApprovalToBouncesReportsAndAnErasure() throws IOException {
        firstRun();
        modeler.send("PUT", "/api/models/up", "{'formula': 'x / 1000'}").json(201);
        modeler.send("PUT", "/api/models/down", "{'formula': '0.2 - up'}").json(201);
        analyst.send("POST", "/api/runs", "{'segment': 'x', 'model': ['up', 'down']}")
                .json(202);
        analyst.send(
                        "PUT",
                        "/api/sources/bought?key=id",
                        // The holdout is random, so there are enough buyers for some of them to be on the list.
                        "id,date,amount\n"
                                + Stream.of(200, 199, 198, 197, 5, 4, 3, 2)
                                        .map(id -> id + ",2024-01-12,9\n")
                                        .collect(joining()),
                        "Content-Type",
                        "text/csv")
                .json(201);
        analyst.awaitEnd(3);
        changeSettings();
        planOffers();
        approve();
        noteBounces();
        reportOnTheHoldout();
        analyst.send("POST", "/api/releases/1/reports", "{'outcomes': 'bought'}")
                .json(201);
        analyst.send("POST", "/api/runs/2/evaluations", "{'outcomes': 'x', 'response': 'x > 100', 'against': 3}")
                .json(201);
        Map.of("admin", admin, "analyst", analyst, "modeler", modeler).forEach(this::visitEveryPage);
        erase();
    }

    private void changeSettings() {
        openAs(admin, "/settings");
        control("A second person").check();
        control("Holdout").fill("10%");
        press("Add an exclusion");
        control("Those where").fill("email = 'c199@example.com'");
        submit("Save settings");
        see("The settings are saved");
        assertThat(services.settings().current().exclude()).hasSize(1);
        press("Remove this exclusion");
        submit("Save settings");
        assertThat(services.settings().current().exclude()).isEmpty();
        control("Keep runs for").fill("9d");
        press("Save settings");
        see("pruned at once and for good");
        control("Keep runs for").fill("");
    }

    private void planOffers() {
        openAs(analyst, "/new-campaign");
        control("Campaign name").fill("week");
        control("Scores from").selectOption("offers");
        for (String model : List.of("up", "down")) {
            press("Add an offer");
            control("Offer name").fill(model + "-offer");
            control("Its model").selectOption(model);
            control("Value of a response").fill("10");
            control("Cost of a contact").fill("dear");
            expect(control("Cost of a contact")).hasAttribute("aria-invalid", "true");
            control("Cost of a contact").fill("0.5");
        }
        button("Close this offer to some").last().click();
        control("Those where").fill("email = 'c1@example.com'");
        control("Budget").fill("10");
        expand("Layout of the file");
        control("Separator").fill("|");
        addColumn("MAIL", "email");
        addColumn("CUST", "id");
        expand("Schedule");
        control("When").fill("0 6 1 1 *");
        control("Send date").fill("2024-01-10");
        page.reload();
        press("Show a sample of the file");
        expect(page.locator("#file pre"))
                .containsText(Pattern.compile("MAIL\\|CUST[\\s\\S]*\\sc(\\d+)@example.com\\|\\1\\s"));
        submit("Save campaign");
        look("offers", "of budget would add about");
        see("It goes out next on");
        assertThat(analyst.get("/api/campaigns/week")
                        .json(200)
                        .at("/offers/down-offer/exclude/0/where")
                        .asText())
                .contains("c1@");
        submit("Release for 2024-01-10");
        see("No earlier release");
        see("Left out: those where email = 'c1@example.com'");
        expect(button("Approve")).hasCount(0);
    }

    private void addColumn(String heading, String column) {
        press("Add a column");
        control("Heading").fill(heading);
        control("Filled from").fill(column);
    }

    private void approve() {
        openAs(admin, "/");
        look("home", "Waiting for your approval");
        follow("Release 1");
        look("approval", "As exported");
        page.setViewportSize(390, 700);
        submit("Approve");
        see("Approved by the-admin");
    }

    private void noteBounces() throws IOException {
        openAs(analyst, "/releases/1");
        List<String> list = Files.readAllLines(
                page.waitForDownload(() -> press("Download CSV")).path());
        assertThat(list).hasSize(21);
        see("exported");
        choose("bounces.csv", list.get(0) + "\n" + list.get(1) + "\n");
        submit("Note the bounces");
        see("1 are now noted as undelivered");
        press("Compare them with the rest");
        look("release-profile", "An index of 100");
    }

    private void reportOnTheHoldout() {
        follow("Results");
        expand("Compare a segment with its holdout");
        control("Outcomes").selectOption("bought");
        control("From").fill("2024-01-01");
        control("To").fill("2024-01-31");
        submit("Report");
        see(analyst.get("/api/holdout_reports/1").json(200).path("summary").asText());
    }

    /** Follows the links to each kind of page. None is refused, and nothing that a page loads is. */
    private void visitEveryPage(String role, Client client) {
        openAs(client, "/");
        Deque<String> left = new ArrayDeque<>(List.of("/"));
        Set<String> seen = new HashSet<>();
        while (!left.isEmpty()) {
            String path = left.remove();
            String kind = path.replaceFirst("^(/\\w+)/[^/?]+", "$1/one")
                    .replaceAll("=[^&]*", "")
                    .replaceAll("\\W+", "-");
            if (seen.add(kind)) {
                open(path);
                expect(page.locator("[aria-busy]")).hasCount(0);
                assertThat(page.locator(".error").allInnerTexts())
                        .as("%s as %s", path, role)
                        .isEmpty();
                look(role + kind, "");
                page.locator("a[href^='/']:not([href$=rejects])")
                        .all()
                        .forEach(link -> left.add(link.getAttribute("href")));
            }
        }
        assertThat(seen).contains("-campaigns-one", "-releases-one", "-evaluations-one");
    }

    private void erase() {
        openAs(admin, "/runs/1/scores");
        follow("200");
        expect(page.locator("[data-chart=reasons] canvas")).isVisible();
        look("customer", "Release 1");
        submit("Erase this customer");
        look("erasure", "The receipt holds no key");
        assertThat(admin.get("/api/customers/200").json(200).path("erased").asBoolean())
                .isTrue();
        follow("Audit");
        see("erased");
    }

    @Test
    void aFailedRunIsRunAgainOnAFixedFile() throws IOException {
        modeler.send("POST", "/api/models/x/versions", Pmml.sumOf("x")).json(201);
        openAs(analyst, "/sources");
        choose("people.csv", "id,x,name\n1,a,Ann\n1,b,Bob\n");
        control("Key column").fill("id");
        press("Upload");
        see("\"1\" occurs 2 times");
        expect(control("It is not for scoring")).hasAttribute("aria-invalid", "true");
        page.setInputFiles(
                "[type=file]",
                Files.writeString(directory.resolve("people.csv"), "id,x,name\n1,a,Zoë\n2,b,Bob\n", ISO_8859_1));
        press("Upload");
        expect(control("Encoding")).hasAttribute("aria-invalid", "true");
        control("Encoding").fill("windows-1252");
        submit("Upload");
        control("Segment name").fill("all");
        control("name").check();
        submit("Save segment");
        submit("Start a run");
        look("run-hopeless", "2 of 2 rows were rejected");
        expect(button("Resume")).hasCount(0);

        follow("the source");
        expand("Replace the file");
        choose("fixed.csv", "id,x\n1,1\n");
        press("Upload");
        see("segment all uses \"name\"");
        choose("fixed-again.csv", "id,x,name\n1,2,Zoë\n2,1,Bob\n");
        submit("Upload");
        open("/runs/1");
        submit("Run again");
        press("List or download the scores");
        look("scores", "Zoë");
        control("Top").fill("most");
        submit("Download CSV");
        expect(control("Top")).hasAttribute("aria-invalid", "true");
        control("Top").fill("1");
        assertThat(page.waitForDownload(() -> press("Download CSV")).path())
                .content(UTF_8)
                .isEqualTo("id,score,rank,name\n1,2.0,1,Zoë\n");

        open("/sources/people");
        expand("Change the key");
        control("Key column").fill("name");
        submit("Read the file again");
        see("identified by name");
        open("/runs/2");
        press("Plan a campaign");
        expect(control("Run number")).hasValue("2");
        open("/runs/1");
        submit("Remove this run");
        see("was removed");
        assertThat(analyst.get("/api/runs").json(200)).hasSize(1);
    }
}
