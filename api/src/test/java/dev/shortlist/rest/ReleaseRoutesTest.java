package dev.shortlist.rest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReleaseRoutesTest extends ServedTest {
    @BeforeEach
    void defineTheOffer() {
        firstRun();
        analyst.send(
                        "PUT",
                        "/api/campaigns/offer",
                        "{'segment': 'x', 'model': 'x', 'top': 20, 'control': '50%', 'cost_per_contact': 1}")
                .json(201);
    }

    @Test
    void aPendingReleaseHoldsItsSlotsAndEachRevisionNeedsItsOwnApproval() {
        admin.send("PUT", "/api/settings", "{'approval': true}").json(200);
        admin.send("PUT", "/api/settings", "{'contact_cap': {'contacts': 1, 'days': 7}}")
                .json(200);
        Path list = directory.resolve("list.csv");
        assertThat(cli.refusal("release", "offer", "--date", "2099-01-15", "--out", list))
                .contains("Release 1 is pending");
        assertThat(list).doesNotExist();
        assertThat(cli.refusal("approve", 1)).contains("someone else");
        Supplier<Integer> capped = () -> cli.json("preview", "offer", "--date", "2099-01-16")
                .at("/waterfall/0/removed")
                .asInt();
        assertThat(capped.get()).isEqualTo(20);
        analyst.send("POST", "/api/releases/1/approve", "{'checksum': 'another'}")
                .errors(409);
        assertThat(analyst.send("POST", "/api/releases/1/approve", "")
                        .json(200)
                        .at("/approval/by")
                        .asText())
                .isEqualTo("the-analyst");
        assertThat(cli.json("release", "offer", "--date", "2099-01-15", "--out", list)
                        .at("/export/count")
                        .asInt())
                .isEqualTo(10);

        assertThat(cli.refusal("release", "offer", "--date", "2099-01-15", "--revise"))
                .contains("--confirm");
        assertThat(analyst.send(
                                "POST",
                                "/api/campaigns/offer/releases",
                                "{'date': '2099-01-15', 'revise': true, 'confirm': true}")
                        .json(201)
                        .path("status")
                        .asText())
                .isEqualTo("pending");
        assertThat(cli.refusal("export", 2, "--out", list)).contains("shortlist approve 2");
        assertThat(cli.run("review", 2).out())
                .contains(
                        "Since release 1",
                        "20 are the same",
                        "No rule and no model has changed",
                        "@example.com",
                        "--checksum");
        analyst.send("POST", "/api/releases/2/reject", "{'reason': ' '}").errors(400);
        assertThat(cli.json("reject", 2, "--reason", "Not c7").path("status").asText())
                .isEqualTo("rejected");
        assertThat(cli.refusal("approve", 2)).contains("it was rejected");
        assertThat(modeler.get("/api/releases/2").body()).doesNotContain("Not c7");
        // The first release was never superseded.
        assertThat(cli.json("show", "release", 1).path("status").asText()).isEqualTo("succeeded");
        assertThat(capped.get()).isEqualTo(20);
        cli.json("cancel", "release", 1, "--confirm");
        cli.json("release", "offer", "--date", "2099-01-15");
        cli.json("reject", 3, "--reason", "No");
        assertThat(capped.get()).isZero();
    }

    @Test
    void theApproverSeesTheSeedsAndTheirAuthorCannotChangeThemAfterwards() {
        admin.send("PUT", "/api/settings", "{'approval': true}").json(200);
        analyst.send("PUT", "/api/sources/staff", "id\nS1\n", "Content-Type", "text/csv")
                .json(201);
        analyst.send(
                        "PUT",
                        "/api/campaigns/offer",
                        "{'segment': 'x', 'model': 'x', 'top': 1, 'layout': {'seeds': 'staff', 'columns': {'K': 'id'}}}")
                .json(200);
        analyst.send("POST", "/api/campaigns/offer/releases", "").json(201);
        assertThat(admin.get("/api/releases/1/review")
                        .json(200)
                        .at("/laid_out/rows")
                        .toString())
                .isEqualTo("[[\"a/b c\"],[\"S1\"]]");
        admin.send("POST", "/api/releases/1/approve", "").json(200);
        analyst.send("PUT", "/api/sources/staff", "id\n7\n", "Content-Type", "text/csv")
                .errors(403);
    }

    @Test
    void anApprovedReleaseDoesNotLeaveAgainWithAddressesThatAnAnalystHasReplaced() {
        admin.send("PUT", "/api/settings", "{'approval': true}").json(200);
        BiFunction<Client, String, Client.Reply> upload = (who, street) -> who.send(
                "PUT", "/api/sources/crm?key=id", "id,street\na/b c," + street + "\n", "Content-Type", "text/csv");
        upload.apply(analyst, "Approved Road").json(201);
        analyst.send(
                        "PUT",
                        "/api/campaigns/offer",
                        "{'segment': 'x', 'model': 'x', 'top': 1, 'layout': {'columns': {'TO': 'crm.street'}}}")
                .json(200);
        analyst.send("POST", "/api/campaigns/offer/releases", "").json(201);
        admin.send("POST", "/api/releases/1/approve", "").json(200);
        assertThat(analyst.get("/api/releases/1/audience").body()).contains("Approved Road");

        upload.apply(analyst, "Other Road").json(200);
        assertThat(analyst.get("/api/releases/1/audience").errors(409).get(0)).contains("has been replaced");
        upload.apply(admin, "New Road").json(200);
        assertThat(analyst.get("/api/releases/1/audience").body()).contains("New Road");
    }

    @Test
    void releaseWithScoreStopsAtAFailedRunAndIsSafeToRepeat() {
        Path list = directory.resolve("list.xlsx");
        assertThat(cli.refusal("release", "offer", "--score", "--max-rejects", 0, "--out", list))
                .contains("Run 2 failed, so nothing was released");
        assertThat(cli.json("list", "releases")).isEmpty();
        assertThat(cli.json("release", "offer", "--score", "--date", "2027-01-15", "--out", list)
                        .path("run")
                        .asInt())
                .isEqualTo(3);
        assertThat(list).isNotEmptyFile();
        cli.json("score", "--segment", "x", "--model", "x");
        assertThat(analyst.send("POST", "/api/campaigns/offer/releases", "{'date': '2027-01-15', 'score': true}")
                        .json(200)
                        .path("run")
                        .asInt())
                .isEqualTo(3);
        assertThat(analyst.send("POST", "/api/campaigns/offer/releases", "{'date': '2027-01-16', 'score': true}")
                        .json(201)
                        .path("run")
                        .asInt())
                .isEqualTo(5);
    }

    @Test
    void severalFilesAreDownloadedAsOneArchiveWithTheirManifest() throws Exception {
        analyst.send(
                        "PUT",
                        "/api/campaigns/offer",
                        "{'segment': 'x', 'model': 'x', 'top': 4, 'cells': {'a': '50%', 'b': '50%'}, 'layout': {'file_per': 'cell', 'columns': {'K': {'constant': 'A'}, 'X': 'x.x'}}}")
                .json(200);
        analyst.send(
                        "PUT",
                        "/api/campaigns/offer",
                        analyst.get("/api/campaigns/offer").body())
                .json(200);
        assertThat(analyst.send(
                                "PUT",
                                "/api/campaigns/bad",
                                "{'segment': 'x', 'model': 'x', 'layout': {'columns': {'X': 'x.emial'}}}")
                        .errors(400)
                        .get(0))
                .contains("no column");
        analyst.send("POST", "/api/campaigns/offer/releases", "").json(201);
        HttpResponse<Path> zip = HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create(
                                        "http://127.0.0.1:" + server.port() + "/api/releases/1/audience?format=xlsx"))
                                .header("Authorization", "Bearer " + analyst.token())
                                .build(),
                        HttpResponse.BodyHandlers.ofFile(directory.resolve("list.zip")));
        String checksum =
                Hashing.sha256().hashBytes(Files.readAllBytes(zip.body())).toString();
        assertThat(zip.headers().firstValue("Shortlist-Checksum")).contains(checksum);
        assertThat(admin.get("/api/audit?limit=1").body()).contains(checksum, "a.xlsx: 2 rows");
        try (ZipFile files = new ZipFile(zip.body().toFile())) {
            assertThat(files.stream().map(ZipEntry::getName)).containsExactly("a.xlsx", "b.xlsx", "manifest.json");
        }
    }

    @Test
    void reportsGiveTheReturnAndAreMarkedOnceTheirReleaseIsCancelled() {
        admin.send("PUT", "/api/settings", "{'holdout': '20%', 'holdout_salt': 'fixed'}")
                .json(200);
        analyst.send("POST", "/api/campaigns/offer/releases", "{'date': '2025-01-15'}")
                .json(201);
        analyst.send(
                        "PUT",
                        "/api/sources/sales?key=id",
                        "id,date,amount\n"
                                + IntStream.rangeClosed(150, 200)
                                        .mapToObj(id -> id + ",2025-01-16," + id + "\n")
                                        .collect(joining()),
                        "Content-Type",
                        "text/csv")
                .json(201);
        assertThat(cli.run("report", 1, "--outcomes", "sales", "--margin", "30%")
                        .out())
                .contains(
                        "ROI",
                        "The 10 contacts cost 10.00, at 1 each by the campaign. The margin is taken as 30% of amount.");
        JsonNode programme = analyst.send(
                        "POST",
                        "/api/holdout_reports",
                        "{'segment': 'x', 'from': '2025-01-01', 'to': '2025-01-31', 'outcomes': 'sales', 'margin': '30%'}")
                .json(201);
        assertThat(programme.path("releases_cost").asInt()).isEqualTo(10);
        assertThat(analyst.get("/api/segments/x/holdout").body().lines())
                .hasSize(1 + programme.at("/holdout/customers").asInt());
        assertThat(cli.run(
                                "report",
                                "--holdout",
                                "--segment",
                                "x",
                                "--from",
                                "2025-01-01",
                                "--to",
                                "2025-01-31",
                                "--outcomes",
                                "sales")
                        .out())
                .contains(programme.path("summary").asText());
        modeler.get("/api/holdout_reports/1").errors(403);

        assertThat(analyst.get("/api/reports/1").json(200).path("cancelled").asBoolean())
                .isFalse();
        cli.json("cancel", "release", 1);
        cli.json("remove", "release", 1);
        assertThat(analyst.get("/api/reports").json(200).at("/0/cancelled").asBoolean())
                .isTrue();
        assertThat(cli.run("show", "report", 1).out()).contains("release 1 was cancelled");
        assertThat(cli.run("show", "holdout-report", 1).out()).contains("Release 1 has been cancelled");
    }
}
