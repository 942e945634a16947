package dev.shortlist.benchmarks;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import com.google.common.collect.Maps;
import dev.shortlist.access.Role;
import dev.shortlist.json.Json;
import dev.shortlist.rest.Server;
import dev.shortlist.run.store.Run;
import dev.shortlist.storage.StoredRows;
import io.javalin.Javalin;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** REST on a run of ten million rows, beside Spark on the same files; and one record at a time, beside bare Javalin. */
final class Serving {
    private static final int ROWS = 10_000_000;
    private static final Duration LOAD = Duration.ofSeconds(15);

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Random random = new Random(1);
    private final int port;
    private final String token;

    private Serving(int port, String token) {
        this.port = port;
        this.token = token;
    }

    static void run() throws IOException {
        try (Bench bench = Bench.open();
                Server server = Server.start(bench.services())) {
            bench.define("customers", Json.object().put("location", bench.parquet(ROWS, "id")));
            Run run = bench.run("customers", "audit");
            Serving serving =
                    new Serving(server.port(), bench.services().tokens().add(Bench.CALLER, "benchmark", Role.ANALYST));
            serving.lookUps(run.scores(bench.engine().folder())
                    .rows()
                    .dataset(bench.spark(), bench.engine().folder()));
            serving.records();
        }
    }

    private void lookUps(Dataset<Row> scores) {
        System.out.println(
                "| Request | Median, ms | Slowest of 100 | Spark on the same files, median |\n|---|--:|--:|--:|");
        compare("A page of 100 at any depth", () -> "scores?offset=" + random.nextInt(ROWS - 100), () -> {
            int first = random.nextInt(ROWS - 100);
            scores.where(functions.col("rank").between(first + 1, first + 100)).collectAsList();
        });
        compare(
                "The distribution",
                () -> "distribution",
                () -> scores.groupBy(functions.floor(functions.col("score").multiply(20)))
                        .count()
                        .collectAsList());
        compare(
                "One customer",
                () -> "scores/" + random.nextInt(ROWS),
                () -> scores.where(functions.col(StoredRows.KEY).equalTo((long) random.nextInt(ROWS)))
                        .collectAsList());
    }

    private void compare(String title, Supplier<String> path, Runnable peer) {
        double[] ours = Bench.seconds(100, () -> {
            HttpResponse<String> response = http.sendAsync(
                            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/api/runs/1/" + path.get()))
                                    .header("Authorization", "Bearer " + token)
                                    .build(),
                            HttpResponse.BodyHandlers.ofString())
                    .join();
            Preconditions.checkState(response.statusCode() == 200, response.body());
        });
        Bench.row(
                "| %s | %.0f | %.0f | %,.0f |",
                title,
                1e3 * Bench.median(ours),
                1e3 * ours[ours.length - 1],
                1e3 * Bench.median(Bench.seconds(5, peer)));
    }

    private void records() throws IOException {
        Map<String, @Nullable Object[]> columns = Workload.auditColumns(1000);
        List<byte[]> requests = IntStream.range(0, 1000)
                .mapToObj(row -> Load.request(
                        "POST",
                        "/api/models/audit/score",
                        token,
                        Json.write(Map.of(
                                "records",
                                List.of(Maps.toMap(
                                        Bench.INPUTS,
                                        name -> requireNonNull(requireNonNull(columns.get(name))[row])))))))
                .toList();
        System.out.println(
                "\n| One record a request, 8 connections | Requests a second | p50, ms | p99, ms |\n|---|--:|--:|--:|");
        load("Shortlist", port, requests);
        Javalin bare = Javalin.create(config ->
                        config.routes.post("/api/models/audit/score", context -> context.result(context.bodyAsBytes())))
                .start("127.0.0.1", 0);
        load("Javalin, echoing the body", bare.port(), requests);
        bare.stop();
    }

    private static void load(String title, int port, List<byte[]> requests) {
        Load.run(port, requests, LOAD);
        Load.Result result = Load.run(port, requests, LOAD);
        Bench.row(
                "| %s | %,.0f | %.2f | %.2f |",
                title,
                result.perSecond(),
                1e3 * Bench.median(result.seconds()),
                1e3 * result.seconds()[result.seconds().length * 99 / 100]);
    }
}
