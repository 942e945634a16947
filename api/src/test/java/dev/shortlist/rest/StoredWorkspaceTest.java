package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.cli.Cli;
import dev.shortlist.cli.SparkSubmit;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.json.Json;
import dev.shortlist.service.Services;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Workspaces that earlier versions wrote must open whole. Their answers may gain keys, and never lose or change one. */
class StoredWorkspaceTest {
    private static final Path WORKSPACES = SparkSubmit.ROOT.resolve("api/src/test/workspaces");

    @TempDir
    Path directory;

    static List<String> versions() {
        return Arrays.stream(WORKSPACES.toFile().listFiles(File::isDirectory))
                .map(File::getName)
                .toList();
    }

    @ParameterizedTest
    @MethodSource("versions")
    void itGivesTheRecordedAnswersAndWorkGoesOnFromThere(String version) throws IOException {
        Path stored = WORKSPACES.resolve(version);
        Path copy = copyOf(stored);
        try (Services services = Services.open(new Workspace.Address(copy.toString(), null), EngineTest.SPARK);
                Server server = Server.start(services)) {
            Client client = new Client(
                    server.port(), Files.readString(stored.resolve("token")).strip());
            for (String line : Files.readAllLines(stored.resolve("answers.tsv"))) {
                String[] parts = line.split("\t", 2);
                assertHolds(client.get("/api/" + parts[0]).json(200), Json.parse(parts[1].getBytes(UTF_8)), parts[0]);
            }
            JsonNode release = client.get("/api/releases/2").json(200);
            assertThat(Hashing.sha256()
                            .hashString(client.get("/api/releases/2/audience").body(), UTF_8)
                            .toString())
                    .isEqualTo(release.path("checksum").asText());
            assertThat(client.send("POST", "/api/campaigns/offer/preview", "{'date': '2025-12-21'}")
                            .json(200)
                            .at("/waterfall/3/removed"))
                    .isEqualTo(release.path("selected"));

            client.send("POST", "/api/runs/1/resume", "{'max_rejects': '10%'}").json(202);
            assertThat(client.awaitEnd(1).at("/drift/score_psi").asDouble(-1)).isZero();
            assertThat(client.get("/api/runs/1/scores").json(200).path("scores"))
                    .isEqualTo(client.get("/api/runs/3/scores").json(200).path("scores"));
        }
    }

    @Test
    void aRunThatWaitedAtTheUpgradeIsMade() throws IOException {
        Path copy = copyOf(WORKSPACES.resolve("0.1.0"));
        Jdbi.create("jdbc:sqlite:" + copy.resolve("catalog.db"))
                .useHandle(handle ->
                        handle.execute("update runs set status = 'queued', outcome = null, error = null where id = 1"));
        try (Services services = Services.open(new Workspace.Address(copy.toString(), null), EngineTest.SPARK);
                Server server = Server.start(services)) {
            Client client = new Client(
                    server.port(),
                    Files.readString(WORKSPACES.resolve("0.1.0/token")).strip());
            assertThat(client.awaitEnd(1).at("/rows/read").asLong()).isPositive();
        }
    }

    private Path copyOf(Path stored) throws IOException {
        try (Stream<Path> files = Files.walk(stored.resolve("workspace"))) {
            for (Path file : files.toList()) {
                Files.copy(file, directory.resolve(stored.relativize(file)));
            }
        }
        return directory.resolve("workspace");
    }

    private static void assertHolds(JsonNode actual, JsonNode recorded, String path) {
        if (recorded.isObject()) {
            recorded.properties()
                    .forEach(entry ->
                            assertHolds(actual.path(entry.getKey()), entry.getValue(), path + "/" + entry.getKey()));
        } else if (recorded.isArray()) {
            assertThat(actual).as(path).hasSameSizeAs(recorded);
            IntStream.range(0, recorded.size())
                    .forEach(i -> assertHolds(actual.path(i), recorded.path(i), path + "/" + i));
        } else {
            assertThat(actual.toString()).as(path).isEqualTo(recorded.toString());
        }
    }

    @Test
    void aCustomerIsErasedFromAWorkspaceOfTheFirstVersion() throws IOException {
        Path copy = copyOf(WORKSPACES.resolve("0.1.0"));
        Cli cli = new Cli(copy);
        // Customer 21 was rejected for this value, and customer 99 only made a purchase.
        List<String> traces = List.of("unknown,100", "\"value\":\"unknown\"", "value: unknown", "99,2026-01-09");
        JsonNode before = cli.json("export", 2, "--out", directory.resolve("before.csv"));
        List<String> lines = Files.readAllLines(directory.resolve("before.csv"));
        String sent = lines.get(1).substring(0, lines.get(1).indexOf(','));
        for (String trace : traces) {
            assertThat(StoredBytes.holding(copy, trace)).as(trace).isNotEmpty();
        }
        assertThat(cli.json("erase", 21, 99, sent).path("status").asText()).isEqualTo("done");
        for (String trace : Lists.asList("_key: " + sent + "\n", traces.toArray(String[]::new))) {
            assertThat(StoredBytes.holding(copy, trace)).as(trace).isEmpty();
        }
        assertThat(cli.json("export", 2, "--out", directory.resolve("after.csv"))
                        .at("/export/count")
                        .asInt())
                .isEqualTo(before.at("/export/count").asInt() - 1);
        assertThat(Files.readAllLines(directory.resolve("after.csv")))
                .isEqualTo(lines.stream()
                        .filter(line -> !line.equals(lines.get(1)))
                        .toList());
    }

    @Test
    void theExportsOfCatalogSevenAreNamedByAnErasureAsThatVersionNamedThem() throws IOException {
        Path stored = WORKSPACES.resolve("catalog-7");
        JsonNode recorded = Json.parse(Files.readAllBytes(stored.resolve("erasure.json")));
        // A release's first export keeps the time that the release showed, a few milliseconds before its audit entry.
        recorded.findParents("at").forEach(export -> ((ObjectNode) export).remove("at"));
        ((ObjectNode) recorded).remove("erased_at");

        assertHolds(new Cli(copyOf(stored)).json("erase", 3, 4, 5, 6, 21), recorded, "erasure");
    }

    @Test
    void theReleasesOfCatalogSevenGetTheirStatesAndGoOnFromThere() throws IOException {
        Cli cli = new Cli(copyOf(WORKSPACES.resolve("catalog-7")));

        assertThat(Lists.reverse(cli.json("list", "releases").findValuesAsText("state")))
                .containsExactly(
                        "superseded",
                        "ready",
                        "exported",
                        "exported",
                        "superseded",
                        "ready",
                        "cancelled",
                        "cancelled",
                        "rejected",
                        "ready",
                        "superseded",
                        "pending",
                        "pending");
        assertThat(cli.refusal("remove", "release", 7)).contains("has been exported");
        assertThat(cli.refusal("cancel", "release", 4, "--confirm")).contains("bounces");
        cli.json("approve", 12);
        // Release 4 left on the day on which the workspace was made, and counts only on its send date.
        assertThat(cli.json("preview", "week", "--date", "2027-01-02")
                        .at("/waterfall")
                        .findParents("step"))
                .filteredOn(step -> step.path("step").asText().equals("contact cap"))
                .extracting(step -> step.path("removed").asInt())
                .containsExactly(0);
        assertThat(cli.json("export", 12, "--out", directory.resolve("week.csv"))
                        .at("/export/seeds")
                        .asInt())
                .isEqualTo(1);
    }

    @Test
    void anExportedReleaseOfCatalogSevenStandsWhileItsRevisionIsPending() throws IOException {
        Path copy = copyOf(WORKSPACES.resolve("catalog-7"));
        Jdbi.create("jdbc:sqlite:" + copy.resolve("catalog.db"))
                .useHandle(
                        handle -> handle.execute(
                                "update releases set (approval_status, approval) = (select approval_status, approval from releases where id = 13) where id = 6"));
        Cli cli = new Cli(copy);

        assertThat(cli.refusal("approve", 6)).contains("Release 5 was exported", "--confirm");
        cli.json("reject", 6, "--reason", "The first list was right");
        assertThat(cli.json("show", "release", 5).path("state").asText()).isEqualTo("exported");
    }
}
