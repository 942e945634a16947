package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.shortlist.cli.Cli;
import dev.shortlist.signin.SignInSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CampaignRoutesTest extends ServedTest {
    private static final String OFFER =
            "{'segment': 'x', 'model': 'x', 'top': '10%', 'control': '10%', 'exclude': [{'segment': 'out', 'consent': true}]}";
    private static final String DATE = "{'date': '2027-01-15'}";

    @BeforeEach
    void defineTheOffer() {
        firstRun();
        analyst.send("PUT", "/api/sources/out?key=id", "id\n200\n", "Content-Type", "text/csv")
                .json(201);
        analyst.send("PUT", "/api/segments/out", "{'source': 'out'}").json(201);
        analyst.send("PUT", "/api/campaigns/offer", OFFER).json(201);
    }

    @Test
    void anAnalystPreviewsReleasesExportsAndExplains() throws IOException {
        assertThat(analyst.send("POST", "/api/campaigns/offer/preview", DATE)
                        .json(200)
                        .path("waterfall")
                        .findValuesAsText("remaining"))
                .containsExactly("200", "20");
        JsonNode release =
                analyst.send("POST", "/api/campaigns/offer/releases", DATE).json(201);
        assertThat(analyst.send("POST", "/api/campaigns/offer/releases", DATE).json(200))
                .isEqualTo(release);
        Client.Reply list = analyst.get("/api/releases/1/audience");
        assertThat(list.body().lines()).hasSize(19).first().isEqualTo("id,score,rank,cell,email");
        assertThat(Hashing.sha256().hashString(list.body(), UTF_8).toString())
                .isEqualTo(release.path("checksum").asText())
                .isEqualTo(list.headers().firstValue("Shortlist-Checksum").orElseThrow());
        cli.json("export", 1, "--out", directory.resolve("offer.csv"));
        assertThat(Files.readString(directory.resolve("offer.csv"))).isEqualTo(list.body());
        assertThat(analyst.get("/api/releases/1/customers/200")
                        .json(200)
                        .path("rule")
                        .asText())
                .isEqualTo("out");
        assertThat(admin.get("/api/audit").json(200).findValuesAsText("action")).contains("released", "downloaded");
        analyst.send("POST", "/api/releases/1/cancel", "{'keys': ['5']}").errors(400);
        analyst.send("POST", "/api/releases/1/cancel", "").errors(409);
        assertThat(analyst.send("POST", "/api/releases/1/cancel", "{'confirm': true}")
                        .json(200)
                        .path("status")
                        .asText())
                .isEqualTo("cancelled");
        assertThat(analyst.get("/api/releases/1/audience").status()).isEqualTo(409);
        assertThat(analyst.get("/api/releases").json(200)).hasSize(1);
    }

    @Test
    void onlyAnAdminChangesWhatAConsentExclusionReads() {
        assertThat(analyst.send("PUT", "/api/segments/out", "{'source': 'out', 'where': 'id = 1'}")
                        .errors(403)
                        .get(0))
                .contains("consent");
        assertThat(analyst.send("PUT", "/api/sources/out?key=id", "id\n1\n", "Content-Type", "text/csv")
                        .errors(403)
                        .get(0))
                .contains("consent");
        admin.send("PUT", "/api/segments/out", "{'source': 'out', 'where': 'id = 1'}")
                .json(200);
    }

    @Test
    void aSaveNeverErasesAChangeThatItsAuthorHasNotSeen() {
        for (String path : List.of("/api/campaigns/offer", "/api/segments/x")) {
            Client.Reply read = analyst.get(path);
            String etag = read.headers().firstValue("ETag").orElseThrow();
            String key = path.contains("campaigns") ? "one_per" : "where";
            ObjectNode first = ((ObjectNode) read.json(200)).put(key, key.equals("where") ? "x > 1" : "email");
            analyst.send("PUT", path, first.toString(), "If-Match", etag).json(200);
            analyst.send("PUT", path, read.body()).errors(412);
            analyst.send("PUT", path, first.without("version").toString(), "If-Match", etag)
                    .errors(412);
            analyst.send("PUT", path, first.toString(), "If-None-Match", "*").errors(412);
            analyst.send("DELETE", path, "", "If-Match", etag).errors(412);
            assertThat(analyst.get(path).json(200).has(key)).isTrue();
        }
    }

    @Test
    void eachMistakeOfADocumentPointsAtItsKey() {
        assertThat(analyst.send(
                                "PUT",
                                "/api/campaigns/bad",
                                "{'segment': 'x', 'model': 'x', 'control': '5', 'topp': 1, 'exclude': [{'segment': 'out'}, {'where': 'x >'}]}")
                        .json(400)
                        .findValuesAsText("pointer"))
                .containsExactlyInAnyOrder("/control", "/topp", "/exclude/1/where");
    }

    @Test
    void whatARouteWouldIgnoreAndAMistypedYearAreRefused() {
        analyst.send("DELETE", "/api/campaigns/offer", "{'exclude': 'out'}").errors(400);
        assertThat(analyst.send("POST", "/api/campaigns/offer/releases", "{'date': '0027-01-15'}")
                        .errors(400)
                        .get(0))
                .contains("not a send date");
    }

    @Test
    void anAdminAcceptsASmallerFeedAndTheAuditLogSaysSo() {
        admin.send("PUT", "/api/sources/out?key=id", "id\n1\n2\n3\n", "Content-Type", "text/csv")
                .json(200);
        analyst.send("POST", "/api/campaigns/offer/releases", DATE).json(201);
        admin.send("PUT", "/api/sources/out?key=id", "id\n1\n", "Content-Type", "text/csv")
                .json(200);
        assertThat(analyst.get("/api/releases/1/audience").errors(409).get(0))
                .contains("POST /api/segments/out/accept", "set allow to \"out\"")
                .doesNotContain("--");
        assertThat(analyst.get("/api/releases/1/audience")
                        .json(409)
                        .at("/fields/0/pointer")
                        .asText())
                .isEqualTo("/allow");
        assertThat(cli.refusal("export", 1, "--out", directory.resolve("offer.csv")))
                .contains("shortlist accept segment out", "pass --allow \"out\"");
        assertThat(cli.json("accept", "segment", "out").path("size").asInt()).isOne();
        assertThat(admin.get("/api/audit?limit=1").json(200).at("/0/action").asText())
                .isEqualTo("accepted");
        assertThat(analyst.get("/api/releases/1/audience").status()).isEqualTo(200);
    }

    @Test
    void aListNeverOverwritesAnySourceAndAReplacedUploadOutlastsABackup() throws IOException {
        Path feed = Files.writeString(directory.resolve("feed.csv"), "id\n1\n");
        admin.send("PUT", "/api/sources/feed", "{'location': '" + feed + "', 'key': 'id'}")
                .json(201);
        Path upload = cli.workspace()
                .resolve(admin.get("/api/sources/out").json(200).path("upload").asText());
        for (Path file : List.of(feed, upload)) {
            assertThat(cli.refusal("score", "--segment", "x", "--model", "x", "--out", file))
                    .contains("would overwrite");
        }
        admin.send("PUT", "/api/sources/out?key=id", "id\n1\n", "Content-Type", "text/csv")
                .json(200);
        assertThat(upload).hasContent("id\n200");
    }

    @Test
    void longWorkIsAJobToPoll() {
        try (Server impatient =
                Server.start(services, Listener.onLoopback(), SignInSettings.DEFAULT, null, Duration.ZERO)) {
            Client client = new Client(impatient.port(), analyst.token());
            Client.Reply accepted = client.send("POST", "/api/campaigns/offer/releases", DATE);
            assertThat(accepted.status()).isEqualTo(202);
            JsonNode done = org.awaitility.Awaitility.await()
                    .atMost(Duration.ofMinutes(1))
                    .until(
                            () -> client.get(accepted.headers()
                                            .firstValue("Location")
                                            .orElseThrow())
                                    .json(200),
                            job -> !job.path("status").asText().equals("running"));
            assertThat(done.path("count").asInt()).isEqualTo(18);
        }
    }

    @Test
    void aReleaseNeverCreatesAWorkspace() {
        assertThat(new Cli(directory.resolve("typo")).refusal("release", "offer"))
                .contains("workspace");
        assertThat(directory.resolve("typo")).doesNotExist();
    }
}
