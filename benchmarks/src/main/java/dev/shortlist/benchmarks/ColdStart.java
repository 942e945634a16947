package dev.shortlist.benchmarks;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.shortlist.storage.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** A run as a whole process, beside a bare Spark program that only reads the same data and writes. Every process starts cold. */
public final class ColdStart {

    private ColdStart() {}

    /** The bare program. It copies a CSV file, and of Parquet it reads the model's columns and writes the key and one number. */
    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder()
                .master("local[*]")
                .config("spark.ui.enabled", "false")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .getOrCreate();
        if (arguments[0].endsWith(".csv")) {
            spark.read()
                    .option("header", true)
                    .csv(arguments[0])
                    .write()
                    .option("header", true)
                    .mode("overwrite")
                    .csv(arguments[1]);
        } else {
            Bench.writeKeyAndNumber(spark.read().parquet(arguments[0]), arguments[1]);
        }
        spark.stop();
    }

    static void run() throws IOException {
        Path directory = Files.createTempDirectory(Benchmarks.scratch(), "cold");
        List<String> lines = Files.readAllLines(Workload.shared().resolve("pmml/inputs/PyAudit.csv"));
        Path csv = Files.write(
                directory.resolve("data.csv"),
                Stream.concat(lines.stream(), lines.stream().skip(1))
                        .limit(2001)
                        .toList());
        List<String> parquet;
        try (Bench bench = Bench.open()) {
            parquet = List.of(bench.parquet(10_000_000, "id"), bench.parquet(20_000_000, "id"));
        }
        Bench.row(
                "| Seconds, from a cold start | Bare Spark | `shortlist score` | Times bare Spark | Without the launcher | Times bare Spark |%n|---|--:|--:|--:|--:|--:|");
        compare(
                "2,000 rows of CSV, top 30% written",
                csv.toString(), List.of("--top", "30%", "--out", directory + "/top.csv"), directory);
        compare("Ten million rows", parquet.get(0), List.of("--key", "id", "--full"), directory);
        compare("Twenty million rows", parquet.get(1), List.of("--key", "id", "--full"), directory);
        Folder.at(directory.toString()).delete("");
    }

    /** Without the launcher, Shortlist has the bare program's Java options, as it would under spark-submit. */
    private static void compare(String title, String data, List<String> options, Path directory) {
        List<String> java = List.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "@config/jvm.options",
                "-XX:+UseParallelGC",
                "-cp",
                System.getProperty("java.class.path"));
        List<String> score = List.of(
                "score",
                "--data",
                data,
                "--model",
                Workload.shared() + "/pmml/models/PyXGBoostAudit.pmml",
                "--workspace",
                directory + "/workspace");
        double[] seconds = Bench.inTurns(
                Week.ROUNDS,
                Stream.of(
                                Iterables.concat(java, List.of(ColdStart.class.getName(), data, directory + "/bare")),
                                Iterables.concat(List.of("./shortlist"), score, options),
                                Iterables.concat(java, List.of("dev.shortlist.cli.Main"), score, options))
                        .<Runnable>map(
                                command -> () -> Bench.finish(Lists.newArrayList(command), directory.resolve("log")))
                        .toList());
        Bench.row(
                "| %s | %.1f | %.1f | %.2f | %.1f | %.2f |",
                title, seconds[0], seconds[1], seconds[1] / seconds[0], seconds[2], seconds[2] / seconds[0]);
    }
}
