package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.shortlist.cli.Cli;
import dev.shortlist.cli.SparkSubmit;
import dev.shortlist.source.jdbc.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A standalone cluster of a real distribution, with its master and worker on this machine. */
@Tag("slow")
class ClusterIT extends ServedTest {
    private final List<Process> daemons = new ArrayList<>();

    @Override
    String catalog() {
        return TestDatabase.create("postgres", directory).catalogUrl();
    }

    @AfterEach
    void stopTheCluster() {
        daemons.forEach(daemon -> Stream.concat(daemon.descendants(), Stream.of(daemon.toHandle()))
                .toList()
                .forEach(ProcessHandle::destroyForcibly));
    }

    private void startDaemon(Path home, String name, String ready, String... arguments) throws IOException {
        Path log = directory.resolve(name + ".log");
        ProcessBuilder builder = new ProcessBuilder(
                Lists.asList(home.resolve("bin/spark-class").toString(), "org.apache.spark.deploy." + name, arguments));
        builder.environment().put("SPARK_HOME", home.toString());
        daemons.add(
                builder.redirectErrorStream(true).redirectOutput(log.toFile()).start());
        org.awaitility.Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .until(() -> Files.readString(log).contains(ready));
    }

    @Test
    void theJobJarRunsTheDemosDefinitionsAndTheServerServesTheRun() throws Exception {
        Path home = SparkSubmit.installed(directory).home();
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        String master = "spark://127.0.0.1:" + port;
        startDaemon(
                home,
                "master.Master",
                "ALIVE",
                "--host",
                "127.0.0.1",
                "--port",
                Integer.toString(port),
                "--webui-port",
                "0");
        startDaemon(
                home,
                "worker.Worker",
                "Successfully registered",
                "--host",
                "127.0.0.1",
                "--webui-port",
                "0",
                "--cores",
                "2",
                "--memory",
                "2g",
                "--work-dir",
                directory.resolve("work").toString(),
                master);
        Cli embedded = new Cli(directory.resolve("embedded"));
        JsonNode demo = embedded.json("demo", "--customers", 20_000);

        SparkSubmit submit = new SparkSubmit(home, directory, master);
        for (String command : List.of(
                "apply embedded/demo/demo.yaml",
                "score --segment demo-women-30-40 --model demo-bakery",
                "release demo-bakery-offer --date " + demo.path("date").asText(),
                "evaluate 1 --outcomes demo-synthetic-outcomes --response amount>0 --treated mailed")) {
            Cli.Result result = submit.run(
                    (Object[]) (command + " --workspace workspace --catalog " + cli.catalog()).split(" ", -1));
            assertThat(result.status()).as(result.err()).isZero();
        }
        assertThat(analyst.get("/api/runs/1").json(200).path("rows")).isEqualTo(demo.path("rows"));
        assertThat(analyst.get("/api/runs/1/scores?top=10").json(200).path("scores"))
                .hasSize(10);
        assertThat(embedded.workspace().resolve("demo/top.csv"))
                .hasContent(analyst.get("/api/releases/1/audience").body());
        assertThat(analyst.get("/api/evaluations/1").json(200).at("/treated/responders"))
                .isEqualTo(demo.at("/synthetic_report/treated/responders"));
    }
}
