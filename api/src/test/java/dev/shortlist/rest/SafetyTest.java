package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.access.Caller;
import dev.shortlist.json.Json;
import dev.shortlist.model.Pmml;
import dev.shortlist.source.Uploads;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SafetyTest extends ServedTest {

    @Test
    void everyRouteIsDescribed() {
        JsonNode described = Json.parseYaml(
                        new Client(server.port(), null)
                                .get("/openapi.yaml")
                                .body()
                                .getBytes(UTF_8),
                        "openapi.yaml")
                .path("paths");
        List<String> routes = server.routes().stream()
                .filter(route -> route.matches("\\w+ /(api/.*|health|metrics|openapi.yaml)"))
                .toList();
        assertThat(routes)
                .containsExactlyInAnyOrderElementsOf(described
                        .propertyStream()
                        .flatMap(path -> path.getValue()
                                .propertyStream()
                                .map(Map.Entry::getKey)
                                .filter(key -> !key.equals("parameters"))
                                .map(method -> method.toUpperCase(Locale.ROOT) + " " + path.getKey()))
                        .toList());
    }

    @Test
    void theValidatorRejectsAResponseOfTheWrongShape() {
        String page = "{\"run\": 1, \"total\": %s, \"offset\": 0, \"limit\": 1, \"next_offset\": null, \"scores\": []}";
        assertThat(Client.validate("GET", "/api/runs/1/scores", 200, "application/json", page.formatted("0"))
                        .hasErrors())
                .isFalse();
        assertThat(Client.validate("GET", "/api/runs/1/scores", 200, "application/json", page.formatted("\"none\""))
                        .hasErrors())
                .isTrue();
    }

    @Test
    void swaggerUiIsOpenAndUnknownRoutesAreProblems() {
        Client nobody = new Client(server.port(), null);
        assertThat(Stream.of("/docs", "/docs/start.js", "/docs/swagger-ui.css", "/docs/swagger-ui-bundle.js")
                        .map(path -> nobody.unchecked("GET", path, HttpRequest.BodyPublishers.noBody())
                                .status()))
                .containsOnly(200);
        nobody.unchecked("GET", "/api/nothing", HttpRequest.BodyPublishers.noBody())
                .errors(401);
        admin.unchecked("GET", "/api/nothing", HttpRequest.BodyPublishers.noBody())
                .errors(404);
        admin.unchecked("PATCH", "/api/runs", HttpRequest.BodyPublishers.noBody())
                .errors(405);
    }

    @Test
    void aTokenIsStoredHashedAndStopsAtOnceWhenRevoked() throws IOException {
        analyst.get("/api/runs").json(200);
        cli.json("token", "revoke", "the-analyst");
        analyst.get("/api/runs").errors(401);
        try (Stream<Path> files = Files.walk(cli.workspace())) {
            assertThat(files.filter(Files::isRegularFile).toList())
                    .allSatisfy(file -> assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
                            .doesNotContain(admin.token(), analyst.token()));
        }
        assertThat(services.tokens().addFirst(Caller.ofCommandLine())).isEmpty();
    }

    @Test
    void whatAnAdminDefinedOrHidIsOutOfAnAnalystsReach() throws IOException {
        Path file = Files.writeString(directory.resolve("crm.csv"), "id,x,salary\n1,1,9\n");
        admin.send("PUT", "/api/sources/crm", "{'location': '" + file + "', 'key': 'id', 'columns': ['x']}")
                .json(201);
        admin.send("PUT", "/api/segments/all", "{'source': 'crm'}").json(201);
        modeler.send("POST", "/api/models/pay/versions", Pmml.sumOf("salary")).json(201);
        analyst.send("PUT", "/api/sources/crm?key=id", CUSTOMERS, "Content-Type", "text/csv")
                .errors(403);
        analyst.send("PUT", "/api/segments/all", "{'source': 'crm', 'where': 'x > 0'}")
                .errors(403);
        analyst.send("DELETE", "/api/segments/all", "").errors(403);
        assertThat(analyst.send("PUT", "/api/sources/mine?location=" + file, CUSTOMERS, "Content-Type", "text/csv")
                        .errors(400)
                        .get(0))
                .contains("unknown key \"location\"");
        assertThat(analyst.get("/api/sources").body()).doesNotContain("crm.csv");
        assertThat(analyst.send(
                                "PUT",
                                "/api/segments/mine",
                                "{'source': 'crm', 'where': 'salary > 5', 'keep': ['salary'], 'map': {'x': 'salary'}}")
                        .errors(400))
                .hasSize(3)
                .allMatch(error -> error.contains("no column \"salary\""));
        assertThat(analyst.send("POST", "/api/runs", "{'segment': 'all', 'model': 'pay'}")
                        .errors(400)
                        .get(0))
                .contains("has no such column");
    }

    @Test
    void changesAndDownloadsAreLogged() {
        firstRun();
        analyst.get("/api/runs/1/scores?top=3", "Accept", "text/csv");
        admin.get("/api/runs/1/scores?limit=2");
        assertThat(admin.get("/api/audit?limit=6")
                        .json(200)
                        .valueStream()
                        .map(entry -> Stream.of("actor", "action", "subject")
                                .map(key -> entry.path(key).asText())
                                .collect(joining(" "))))
                .containsExactly(
                        "the-admin downloaded run 1",
                        "the-analyst downloaded run 1",
                        "the-analyst started run 1",
                        "the-analyst created segment x",
                        "the-analyst created source x",
                        "the-modeler added model x@1");
        assertThat(admin.get("/metrics").body())
                .contains(
                        "shortlist_runs{status=\"succeeded\"} 1.0",
                        "route=\"GET /api/runs/{id}/scores\"",
                        "jvm_memory_used_bytes");
    }

    @Test
    void pastALimitTheAnswerIsA4xxAndTheServerStaysWell() throws IOException {
        firstRun();
        byte[] large = new byte[2 << 20];
        analyst.send("PUT", "/api/segments/y", large).errors(413);
        analyst.send(
                        "PUT",
                        "/api/segments/y",
                        HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large)))
                .errors(413);
        assertThat(analyst.send("PUT", "/api/segments/y", "[".repeat(10_000))
                        .errors(400)
                        .get(0))
                .contains("deeper than 50");
        assertThat(analyst.send("PUT", "/api/segments/y", "{'source': 'x', 'where': '" + "(".repeat(9000) + "'}")
                        .errors(400)
                        .get(0))
                .contains("limit of 40");
        assertThat(modeler.send(
                                "POST",
                                "/api/models/m/versions",
                                "<PMML xmlns='http://www.dmg.org/PMML-4_4'>" + "<Extension>".repeat(10_000))
                        .errors(400)
                        .get(0))
                .contains("limit of 500");
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            socket.getOutputStream()
                    .write(("PUT /api/sources/y HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + analyst.token()
                                    + "\r\nContent-Type: text/csv\r\nContent-Length: " + (Uploads.MAX_BYTES + 1)
                                    + "\r\n\r\n")
                            .getBytes(UTF_8));
            assertThat(new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine())
                    .contains("413");
        }
        assertThat(analyst.get("/health").json(200).path("status").asText()).isEqualTo("up");
    }
}
