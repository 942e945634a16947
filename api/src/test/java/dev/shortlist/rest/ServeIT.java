package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.shortlist.cli.Cli;
import dev.shortlist.cli.Launcher;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Pmml;
import dev.shortlist.source.jdbc.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real launcher, in processes that are killed. */
@Tag("slow")
class ServeIT {
    @TempDir
    Path directory;

    private final List<Process> processes = new ArrayList<>();

    @AfterEach
    void killAll() {
        processes.forEach(Process::destroyForcibly);
    }

    private Process launch(Object... arguments) throws IOException {
        Process process = Launcher.of(
                        Arrays.stream(arguments).map(Object::toString).collect(joining(" ")))
                .directory(directory.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        processes.add(process);
        return process;
    }

    private static JsonNode started(Process server) throws IOException {
        return new ObjectMapper().createParser(server.getInputStream()).readValueAsTree();
    }

    @Test
    void afterAKillQueuedRunsGoOnTheRunningOneIsInterruptedAndAnotherProcessIsLeftAlone() throws Exception {
        Cli cli = new Cli(directory.resolve(".shortlist"));
        EngineTest.SPARK
                .session()
                .sql("select id, id x from range(0, 60000000, 1, 1)")
                .write()
                .parquet(directory.resolve("large").toString());
        Files.write(directory.resolve("x.pmml"), Pmml.sumOf("x"));
        cli.json(
                "apply",
                Files.writeString(
                        directory.resolve("all.yaml"),
                        "{sources: {large: {location: large, key: id}}, segments: {all: {source: large}, few: {source: large, where: id < 9}}, models: {x: {file: x.pmml}}}"));
        Process first = launch("serve", "--port", 0, "--json");
        JsonNode start = started(first);
        Client client = new Client(
                URI.create(start.path("url").asText()).getPort(),
                start.path("token").asText());
        client.send("POST", "/api/runs", "{'segment': 'all', 'model': 'x', 'engine': 'reference'}")
                .json(202);
        client.send("POST", "/api/runs", "{'segment': 'few', 'model': 'x'}").json(202);
        client.await(1, run -> run.has("progress"));
        first.destroyForcibly().waitFor();

        Process other = launch("score", "--segment", "all", "--model", "x", "--engine", "reference");
        org.awaitility.Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .until(() -> cli.json("list", "runs").size() == 3);
        Process second = launch("serve", "--port", 0, "--json");
        JsonNode restart = started(second);
        assertThat(restart.has("token")).isFalse();
        client = new Client(URI.create(restart.path("url").asText()).getPort(), client.token());
        assertThat(client.awaitEnd(2).path("status").asText()).isEqualTo("succeeded");
        assertThat(client.get("/api/runs").json(200).findValuesAsText("status"))
                .containsExactly("running", "succeeded", "interrupted");

        client.send("POST", "/api/runs/3/cancel", "").json(202);
        assertThat(other.waitFor()).isEqualTo(1);
        client.send("POST", "/api/runs/1/resume", "").json(202);
        client.await(1, run -> run.has("progress"));
        second.destroy();
        assertThat(second.waitFor(1, TimeUnit.MINUTES)).isTrue();
        assertThat(cli.json("list", "runs").findValuesAsText("status"))
                .containsExactly("cancelled", "succeeded", "interrupted");
    }

    @Test
    void manyLargeRequestsAtOnceAreAnsweredOrToldToRetryByASmallServer() throws Exception {
        ProcessBuilder builder = Launcher.of("serve --port 0 --json")
                .directory(directory.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().put("SHORTLIST_JAVA_OPTS", "-Xmx1g");
        processes.add(builder.start());
        JsonNode start = started(processes.get(0));
        Client client = new Client(
                URI.create(start.path("url").asText()).getPort(),
                start.path("token").asText());
        client.send("POST", "/api/models/x/versions", Pmml.sumOf("x")).json(201);
        String record = "{\"x\": 1, \"unused\": [" + "{},".repeat(1030) + "{}]}";
        byte[] body = ("{\"records\": [" + (record + ",").repeat(9999) + record + "]}").getBytes(UTF_8);

        ExecutorService senders = Executors.newCachedThreadPool();
        List<Client.Reply> replies = new ArrayList<>();
        for (Future<Client.Reply> reply : senders.invokeAll(Collections.<Callable<Client.Reply>>nCopies(
                24, () -> client.send("POST", "/api/models/x/score", body)))) {
            replies.add(reply.get());
        }
        senders.shutdown();

        assertThat(replies).anyMatch(reply -> reply.status() == 200).allSatisfy(reply -> {
            if (reply.status() == 429) {
                assertThat(reply.headers().firstValue("Retry-After")).contains("5");
            } else {
                assertThat(reply.json(200).findValues("score")).hasSize(10_000);
            }
        });
        assertThat(client.send("POST", "/api/models/x/score", body).json(200).path("results"))
                .hasSize(10_000);
    }

    @Test
    void theDemoServesOnAPostgresCatalogWithAnAddedDriverADeadlineAndItsLog() throws Exception {
        Path log = directory.resolve("stderr");
        ProcessBuilder builder = Launcher.of("demo --customers 2000 --serve --port 0 --json --deadline 0 --verbose")
                .directory(directory.toFile())
                .redirectError(log.toFile());
        builder.environment()
                .putAll(Map.of(
                        "SHORTLIST_CATALOG",
                                TestDatabase.create("postgres", directory).url(),
                        "SHORTLIST_CATALOG_PASSWORD", TestDatabase.PASSWORD,
                        "SHORTLIST_CLASSPATH",
                                Path.of(Class.forName("org.h2.Driver")
                                                .getProtectionDomain()
                                                .getCodeSource()
                                                .getLocation()
                                                .toURI())
                                        .toString()));
        processes.add(builder.start());
        URI link = URI.create(started(processes.get(0)).path("link").asText());
        Client client = new Client(link.getPort(), link.getQuery().replace("token=", ""));

        client.send("PUT", "/api/sources/h2", "{'location': 'jdbc:h2:mem:', 'query': 'select 1 id', 'key': 'id'}")
                .json(201);
        assertThat(client.send("PUT", "/api/segments/h2", "{'source': 'h2', 'where': 'absent = 1'}")
                        .body())
                .contains("There is no column");
        assertThat(client.send("POST", "/api/sources/h2/count", "{}").body()).contains("deadline of 0 seconds");
        assertThat(log).content().contains(" INFO ").doesNotContain(TestDatabase.PASSWORD);
    }
}
