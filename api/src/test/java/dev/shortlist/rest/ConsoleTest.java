package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.catalog.Ref;
import dev.shortlist.model.Pmml;
import dev.shortlist.source.Sources;
import dev.shortlist.source.Table;
import dev.shortlist.source.Uploads;
import dev.shortlist.storage.Folder;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The console's door and its answers, over plain HTTP. {@link BrowserIT} covers what needs a browser. */
class ConsoleTest extends ServedTest {

    private Client.Reply send(String method, String path, String body, String... headers) {
        return new Client(server.port(), null)
                .unchecked(method, path, HttpRequest.BodyPublishers.ofString(body), headers);
    }

    private Client.Reply page(Client as, String path) {
        return as.page(path, as.cookie());
    }

    private Client.Reply post(Client as, String path, String form) {
        return as.post(path, form, as.cookie());
    }

    @Test
    void everyPageNeedsTheCookieAndEveryChangeAProof() {
        List<String> routes = server.routes().stream()
                .filter(route ->
                        !route.matches("\\w+ /(api/.*|health|metrics|openapi.yaml|docs.*|assets/.*|sign-in.*)"))
                .toList();
        assertThat(routes).contains("GET /", "POST /runs", "GET /releases/{id}/audience");
        for (String route : routes) {
            String[] parts = route.replaceAll("\\{\\w+}", "1").split(" ", 2);
            assertThat(send(parts[0], parts[1], "", "Cookie", "shortlist=sl_wrong")
                            .headers()
                            .firstValue("Location")
                            .orElseThrow())
                    .as(route)
                    .startsWith("/sign-in");
            Client.Reply signedIn = send(parts[0], parts[1], "", "Cookie", admin.cookie(), "X-CSRF-Token", "guess");
            // The contact history is asked for without its period.
            List<Integer> ofGet = route.equals("GET /contacts") ? List.of(400) : List.of(200, 303, 404);
            List<Integer> expected = parts[0].equals("POST") ? List.of(403) : ofGet;
            assertThat(signedIn.status()).as(route).isIn(expected);
            assertThat(signedIn.headers().firstValue("Content-Security-Policy").orElseThrow())
                    .startsWith("default-src 'none'")
                    .doesNotContain("unsafe");
        }
        assertThat(page(admin, "/api/runs").status()).isEqualTo(401);
    }

    @Test
    void signingInSetsAStrictCookieAndALinkTakesOnlyALentToken() {
        assertThat(send("POST", "/sign-in", "token=" + analyst.token())
                        .headers()
                        .firstValue("Set-Cookie")
                        .orElseThrow())
                .contains("HttpOnly", "SameSite=Strict");
        assertThat(send("POST", "/sign-in", "token=" + analyst.token(), "Origin", "http://elsewhere.example")
                        .status())
                .isEqualTo(403);
        assertThat(send("POST", "/sign-in", "token=wrong").body()).contains("not valid");
        assertThat(send("GET", "/sign-in?token=" + analyst.token(), "")
                        .headers()
                        .firstValue("Set-Cookie"))
                .isEmpty();
        String lent = services.tokens().tokens().lend("demo", Role.ANALYST);
        assertThat(send("GET", "/sign-in?token=" + lent, "")
                        .headers()
                        .firstValue("Set-Cookie")
                        .orElseThrow())
                .startsWith("shortlist=")
                .doesNotContain(lent);
    }

    @Test
    void aModelerAddsAFormulaAndAnAnalystDownloadsATrainingSet() {
        firstRun();
        assertThat(post(modeler, "/models/formulas", "name=twice&formula=x%2Bmargin")
                        .headers()
                        .firstValue("HX-Redirect"))
                .contains("/models/twice@1");
        assertThat(page(modeler, "/models/twice").body()).contains("It uses x@1", "needs these columns: margin");
        analyst.send("PUT", "/api/sources/sales?key=id", "id,date\n7,2026-06-02\n", "Content-Type", "text/csv")
                .json(201);
        String download = "/segments/x/dataset?outcomes=sales&response=&as_of=";
        assertThat(page(analyst, download + "2026-06-01").body())
                .contains("do not depend on current_date")
                .doesNotContain("@example.com");
        assertThat(page(analyst, download + "2026-06-01&confirm=true").body())
                .contains("7,7,c7@example.com,2026-06-01,1");
        assertThat(page(analyst, download + "June").body()).contains("Download a training set", "is not a date");
        assertThat(page(modeler, "/segments/x").body()).doesNotContain("training set");
    }

    @Test
    void rolesHoldAsOverRest() {
        firstRun();
        assertThat(page(analyst, "/sources/x/sample").body()).contains("c1@example.com");
        assertThat(Stream.of(
                        page(modeler, "/sources/x/sample"),
                        page(modeler, "/runs/1"),
                        modeler.get("/api/sources/x/sample")))
                .allSatisfy(reply -> {
                    assertThat(reply.status()).isEqualTo(200);
                    assertThat(reply.body()).doesNotContain("@example.com", "secret");
                });
        assertThat(page(modeler, "/runs/1/rejects").status()).isEqualTo(403);
        assertThat(post(modeler, "/runs/1/customer", "key=5").status()).isEqualTo(403);
        assertThat(post(modeler, "/segments", "name=y&source=x").status()).isEqualTo(403);
        assertThat(post(analyst, "/models/x/champion", "version=1").status()).isEqualTo(403);
        assertThat(analyst.send("POST", "/api/sources/x/count", "{'where': 'x > 150'}")
                        .json(200)
                        .toString())
                .contains("\"matched\":51,\"unreadable\":1");
    }

    @Test
    void aMistakeNamesItsFieldAndATakenNameReplacesNothing() {
        firstRun();
        assertThat(post(analyst, "/segments", "name=x&source=x")
                        .json(200)
                        .at("/0/field")
                        .asText())
                .isEqualTo("name");
        assertThat(analyst.get("/api/segments/x").json(200).path("keep")).hasSize(1);
        assertThat(post(analyst, "/campaigns", "name=c&segment=x&model=x&exclude.4.where=(&top%5B%5D=most")
                        .json(200)
                        .valueStream()
                        .map(mistake -> mistake.path("field").asText()))
                .containsExactly("exclude.4.where", "top");
    }

    @Test
    void theDepthsOfADraftAreThoseOfTheEligibleAndNothingIsStored() {
        firstRun();
        analyst.send(
                        "POST",
                        "/api/runs/1/evaluations",
                        "{'outcomes': 'x', 'response': 'x between 101 and 200', 'cost': 1, 'response_value': 3}")
                .json(201);
        JsonNode preview = analyst.send(
                        "POST",
                        "/api/campaigns/c/preview",
                        "{'depths': true, 'definition': {'run': 1, 'top': 5, 'exclude': [{'where': 'score > 180'}]}}")
                .json(200);
        assertThat(preview.path("depths")).hasSize(100);
        // Of scores 1 to 180, the best tenth ends at 163. Above that are 38 responders, and one who is not.
        assertThat(preview.at("/depths/9").toString())
                .isEqualTo(
                        "{\"percent\":10,\"selected\":18,\"cutoff\":163.0,\"rank\":39,\"gain\":0.38,\"profit\":75.0}");
        assertThat(analyst.get("/api/campaigns").json(200)).isEmpty();
    }

    @Test
    void aSecondTabNeitherSavesOverNorReleasesWhatItDidNotShow() {
        firstRun();
        String rules = "name=c&segment=x&model=x&top%5B%5D=";
        post(analyst, "/campaigns", rules + 5);
        String version = hidden(page(analyst, "/campaigns/c"), "version");
        String preview = hidden(post(analyst, "/preview", rules + "5&date=2027-01-15&version=" + version), "preview");
        assertThat(post(analyst, "/campaigns", rules + "9&version=" + version)
                        .headers()
                        .firstValue("HX-Redirect"))
                .isPresent();

        assertThat(post(analyst, "/campaigns", rules + "6&version=" + version).body())
                .contains("changed by someone else");
        assertThat(post(analyst, "/campaigns/c/releases", "date=2027-01-15&preview=" + preview)
                        .body())
                .contains("not the list that the preview showed");
        assertThat(analyst.get("/api/releases").json(200)).isEmpty();
    }

    private static String hidden(Client.Reply page, String name) {
        Matcher field =
                Pattern.compile("name=\"" + name + "\" value=\"(\\w+)\"").matcher(page.body());
        assertThat(field.find()).as(page.body()).isTrue();
        return field.group(1);
    }

    @Test
    void aFormShowsADefinitionAsItWasWritten() {
        firstRun();
        analyst.send(
                        "PUT",
                        "/api/campaigns/c",
                        "{'run': 1, 'budget': 50000, 'cost_per_contact': 1, 'exclude': [{'where': 'rank = 1 -- the best\\nor rank = 2'}]}")
                .json(201);
        assertThat(page(analyst, "/campaigns/c").body())
                .contains("value=\"50000\"", "the best\nor rank = 2</textarea>", "name=\"exclude.0.name\" value=\"\"");
    }

    @ParameterizedTest
    @CsvSource({
        "/runs?offset=50,/runs?offset=50",
        "//elsewhere.example,/",
        "/\\elsewhere.example,/",
        "https://elsewhere.example,/"
    })
    void signingInLeadsOnlyToAPageOfOurOwn(String next, String expected) {
        assertThat(send("POST", "/sign-in", "token=" + analyst.token() + "&next=" + URLEncoder.encode(next, UTF_8))
                        .headers()
                        .firstValue("Location"))
                .contains(expected);
    }

    @Test
    void theDepthsCountIncludedTies() {
        modeler.send("POST", "/api/models/x/versions", Pmml.sumOf("x")).json(201);
        analyst.send(
                        "PUT",
                        "/api/sources/x?key=id",
                        IntStream.range(0, 1000)
                                .mapToObj(id -> id + "," + id / 250)
                                .collect(joining("\n", "id,x\n", "")),
                        "Content-Type",
                        "text/csv")
                .json(201);
        analyst.send("PUT", "/api/segments/x", "{'source': 'x'}").json(201);
        analyst.send("POST", "/api/runs", "{'segment': 'x', 'model': 'x'}").json(202);
        analyst.awaitEnd(1);
        assertThat(analyst.send(
                                "POST",
                                "/api/campaigns/c/preview",
                                "{'depths': true, 'definition': {'run': 1, 'top': '31%', 'ties': 'include'}}")
                        .json(200)
                        .path("depths")
                        .valueStream()
                        .map(depth -> depth.path("selected").asInt()))
                .containsExactlyElementsOf(IntStream.range(0, 100)
                        .mapToObj(percent -> 250 * (percent / 25 + 1))
                        .toList());
    }

    @Test
    void anAdminsEditLeavesASegmentItsAnalysts() {
        firstRun();
        post(
                admin,
                "/segments",
                "name=x&source=x&where=x>1&version=" + hidden(page(admin, "/sources/x/sample?segment=x"), "version"));
        assertThat(analyst.get("/api/segments/x").json(200).path("where").asText())
                .isEqualTo("x>1");
        assertThat(page(analyst, "/sources/x/sample?segment=x").body()).contains("Save segment");

        admin.send("PUT", "/api/segments/x", "{'source': 'x'}").json(200);
        assertThat(page(analyst, "/sources/x/sample?segment=x").body()).doesNotContain("Save segment");
        assertThat(page(analyst, "/segments/x").body())
                .contains("which an admin defined")
                .doesNotContain("Remove this");
    }

    @Test
    void anUploadIsReadToItsEnd() {
        byte[] late = ("id,name\n" + "1,Ann\n".repeat(50_000) + "2,Zoë\n").getBytes(ISO_8859_1);
        assertThat(analyst.send("PUT", "/api/sources/x?key=id", late, "Content-Type", "text/csv")
                        .errors(400)
                        .get(0))
                .contains("is not UTF-8");
        assertThat(analyst.send("PUT", "/api/sources/x", "[{'id': 1}]", "Content-Type", "text/csv")
                        .errors(400)
                        .get(0))
                .contains("not a CSV or Excel table");
        assertThat(post(analyst, "/sources?name=x&key=id", "id,x\n1,1\n,2\n").body())
                .contains("it is blank once");
        assertThat(post(analyst, "/sources?name=x", "Dear Ann\nsee you soon\n").body())
                .contains("may be no table");
        assertThat(analyst.get("/api/sources").json(200)).isEmpty();
        assertThat(post(analyst, "/sources?name=x&key=id&unscored=true", "id,x\n1,1\n1,2\n")
                        .headers()
                        .firstValue("Shortlist-Notice"))
                .contains("The%20file%20has%202%20rows.");
    }

    @Test
    void readingAFileAgainUncoversNoColumns() {
        firstRun();
        assertThat(readAgain(admin, "x", "key=id&confirm=true&columns%5B*%5D=x")
                        .headers()
                        .firstValue("HX-Redirect"))
                .isPresent();
        assertThat(readAgain(analyst, "x", "key=id").status()).isEqualTo(403);
        assertThat(page(analyst, "/sources/x/sample").body()).doesNotContain("@example.com");
        assertThat(page(analyst, "/customers?key=1").body()).contains("In an earlier file of x.</strong> x: 1</p>");

        post(analyst, "/sources?name=own&key=id&columns%5B*%5D=x", "id,x,email\n1,1,a@example.com\n");
        Client colleague = new Client(server.port(), services.tokens().tokens().lend("colleague", Role.ANALYST));
        Client.Reply rekeyed = readAgain(colleague, "own", "key=email&confirm=true&columns%5B*%5D=x");
        assertThat(rekeyed.status()).isEqualTo(403);
        assertThat(rekeyed.body()).contains("change which columns");
    }

    private Client.Reply readAgain(Client as, String source, String settings) {
        String version = hidden(page(admin, "/sources/" + source), "version");
        return post(as, "/sources/" + source + "/settings", settings + "&version=" + version);
    }

    private List<String> storedUploads() {
        Folder folder = services.engine().folder();
        return folder.allFiles(Uploads.DIRECTORY).stream()
                .map(file -> new String(folder.read(file.path()), UTF_8))
                .toList();
    }

    @Test
    void anErasureSearchesEarlierCopiesByTheCorrectedKey() {
        post(analyst, "/sources?name=cards&key=card", "card,id,name\n42,7,Ann\n9,42,Bea\n");
        readAgain(analyst, "cards", "key=id");
        post(admin, "/erasures", "keys%5B%5D=42&entity=customer");
        assertThat(storedUploads()).containsExactly("card,id,name\n42,7,Ann\n", "card,id,name\n42,7,Ann\n");
    }

    @Test
    void rowsThatWereErasedByAWrongKeyAreNotLostUnseen() {
        post(admin, "/erasures", "keys%5B%5D=42&entity=customer");
        post(analyst, "/sources?name=optouts&key=id", "id,household\n7,42\n8,5\n");
        assertThat(readAgain(analyst, "optouts", "key=household")
                        .headers()
                        .firstValue("Shortlist-Notice")
                        .orElseThrow())
                .contains("erased");
        assertThat(storedUploads()).containsExactly("id,household\n8,5\n");
        assertThat(readAgain(analyst, "optouts", "key=household&decimal=point")
                        .headers()
                        .firstValue("HX-Redirect"))
                .isPresent();
        assertThat(readAgain(analyst, "optouts", "key=id").body()).contains("replace the file");
    }

    @Test
    void savingAFormAsItIsKeepsPaddedAndEmptyEntries() {
        firstRun();
        analyst.send(
                        "PUT",
                        "/api/campaigns/c",
                        "{'segment': 'x', 'model': 'x', 'top': 5, 'layout': {'columns': {'C': {'code': {'treated': ' B1  '}}}}}")
                .json(201);
        Client.Reply campaign = page(analyst, "/campaigns/c");
        post(
                analyst,
                "/campaigns",
                "name=c&segment=x&model=x&top%5B%5D=6&layout.columns.n0.name=C&version=" + hidden(campaign, "version")
                        + asPosted(campaign, "layout.columns.n0.code{}"));
        JsonNode saved = analyst.get("/api/campaigns/c").json(200);
        assertThat(saved.findPath("top").toString()).contains("6");
        assertThat(saved.findPath("treated").asText()).isEqualTo(" B1  ");

        post(analyst, "/sources?name=y&key=id&missing%5B*%5D=%22%22", "id,country\n1,NA\n2,ZA\n");
        Client.Reply source = page(analyst, "/sources/y");
        assertThat(post(
                                analyst,
                                "/sources/y/settings",
                                "key=id&version=" + hidden(source, "version") + asPosted(source, "missing[*]"))
                        .headers()
                        .firstValue("HX-Redirect"))
                .isPresent();
        assertThat(analyst.get("/api/sources/y").json(200).findPath("missing").toString())
                .isEqualTo("[\"\"]");
    }

    /** A text area of a page, as a browser would add it to a form. */
    private static String asPosted(Client.Reply page, String name) {
        Matcher area = Pattern.compile(Pattern.quote("<textarea name=\"" + name) + "\"[^>]*>([^<]*)")
                .matcher(page.body());
        assertThat(area.find()).isTrue();
        return "&" + URLEncoder.encode(name, UTF_8) + "="
                + URLEncoder.encode(area.group(1).replace("&#34;", "\""), UTF_8);
    }

    @Test
    void neitherASampleNorAnAdminsEditChangesWhoWroteACampaign() {
        firstRun();
        String rules = "name=c&segment=x&model=x&layout.separator=;&top%5B%5D=";
        post(analyst, "/campaigns", rules + 5);
        post(admin, "/campaigns", rules + "6&version=" + hidden(page(admin, "/campaigns/c"), "version"));
        Client other = new Client(server.port(), services.tokens().add(Caller.ofCommandLine(), "other", Role.ANALYST));
        assertThat(post(other, "/preview/file", rules + 2).body()).contains("id;score;rank");
        assertThat(services.audit().lastEditor(new Ref("campaign", "c"), "analyst"))
                .contains("the-analyst");
    }

    @Test
    void anEvaluationShowsWhatItAssumedAndNamesTheOtherModel() {
        firstRun();
        modeler.send("PUT", "/api/models/half", "{'formula': 'x / 2'}").json(201);
        analyst.send("POST", "/api/runs", "{'segment': 'x', 'model': 'half'}").json(202);
        analyst.awaitEnd(2);
        assertThat(page(analyst, "/runs/1").body()).contains("Run 2 with half@1");
        post(analyst, "/runs/1/evaluations", "outcomes=x&response=x>100&cost=0.4&response_value=8&value=x&against=2");
        assertThat(page(analyst, "/evaluations/1").body())
                .contains(
                        "A contact costs 0.4.",
                        "A response is worth 8.",
                        "gives no profit",
                        "AUC of half@1, run 2",
                        "cumulative lift");
    }

    @Test
    void anUploadsRowsAreEstimatedForTheProgressBar() {
        firstRun();
        Sources sources = services.engine().sources();
        try (Table table = sources.open(sources.resolve("x"))) {
            assertThat(table.pieces().expectedRows()).isBetween(180L, 225L);
        }
    }

    @Test
    void aCampaignIsScoredFromItsPageAndItsAuthorIsToldOfARejection() {
        firstRun();
        post(admin, "/settings", "approval=true");
        post(analyst, "/campaigns", "name=c&segment=x&model=x");
        assertThat(post(analyst, "/campaigns/c/runs", "").headers().firstValue("HX-Redirect"))
                .contains("/runs/2");
        analyst.awaitEnd(2);
        post(analyst, "/campaigns/c/releases", "date=2099-01-15");
        post(admin, "/releases/1/reject", "reason=Too+deep");
        post(analyst, "/campaigns/c/releases", "date=2099-01-22");
        assertThat(page(analyst, "/").body()).contains("/releases/2", "was rejected by the-admin. Too deep");
        post(analyst, "/campaigns/c/releases", "date=2099-01-15");
        assertThat(page(analyst, "/").body()).doesNotContain("was rejected");
    }

    @Test
    void offersThatNameOneVersionInTwoWaysShareARun() {
        firstRun();
        analyst.send(
                        "PUT",
                        "/api/campaigns/c",
                        "{'segment': 'x', 'offers': {'a': {'model': 'x', 'value': 1}, 'b': {'model': 'x@1', 'value': 2}}}")
                .json(201);
        assertThat(post(analyst, "/campaigns/c/runs", "").headers().firstValue("HX-Redirect"))
                .contains("/runs/2");
        analyst.awaitEnd(2);
    }
}
