package dev.shortlist.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.release.Export;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.export.OutFile;
import dev.shortlist.json.Json;
import dev.shortlist.service.Precondition;
import java.io.IOException;
import java.util.List;
import java.util.function.BiConsumer;

/** A preview and a release of a ten-million-row run, beside Spark's floor. */
final class Selecting {
    private static final long ROWS = 10_000_000;

    private Selecting() {}

    static void run() throws IOException {
        try (Bench bench = Bench.open()) {
            String data = bench.directory().resolve("customers").toString();
            bench.spark()
                    .read()
                    .parquet(bench.parquet(ROWS, "id"))
                    .selectExpr(
                            "*", "id div 3 household", "if(id % 20 = 0, null, concat('c', id, '@example.com')) email")
                    .write()
                    .parquet(data);
            bench.spark().range(0, ROWS, 10).selectExpr("id + 1 id").write().parquet(data + "-out");
            bench.define("customers", Json.object().put("location", data), "household", "email", "Age");
            bench.define("opted-out", Json.object().put("location", data + "-out"));
            bench.run("customers", "audit");
            bench.services()
                    .campaigns()
                    .put(
                            Bench.CALLER,
                            "offer",
                            () -> Json.parseYaml("""
                    {segment: customers, model: audit, one_per: household, top: 30%, control: 10%,
                     exclude: [{where: email is null}, {where: Age > 75}, {segment: opted-out, consent: true}]}""".getBytes(UTF_8), "The campaign"),
                            new Precondition.None());
            double floor = bench.floor(data);
            BiConsumer<String, Runnable> report = (title, work) -> {
                double seconds = Bench.median(Bench.seconds(3, work));
                Bench.row("| %s | %.1f | %.1f |", title, seconds, seconds / floor);
            };
            Bench.row("| Ten million rows | Seconds | Times the floor |%n|---|--:|--:|%n| Floor | %.1f | 1.0 |", floor);
            report.accept(
                    "A preview",
                    () -> requireNonNull(bench.services()
                            .campaigns()
                            .preview(Bench.CALLER, "offer", Json.object())
                            .get()));
            report.accept("A release, with its list written as CSV", () -> {
                Releaser.Released released = bench.services()
                        .releases()
                        .order(Bench.CALLER, "offer", () -> Json.object().put("revise", true))
                        .get();
                try (Export export =
                        bench.services().releases().export(Bench.CALLER, released, List.of(), "the benchmark")) {
                    OutFile.at(data + ".csv", List.of()).write(export.rows());
                }
            });
        }
    }
}
