package dev.shortlist.benchmarks;

import dev.shortlist.storage.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** A 2,000-row CSV from the command line, beside a bare Spark program that only reads and writes it. Both start cold. */
public final class SmallFile {
    private static final int REPEATS = 5;

    private SmallFile() {}

    /** The bare program. */
    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder()
                .master("local[*]")
                .config("spark.ui.enabled", "false")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .getOrCreate();
        spark.read()
                .option("header", true)
                .csv(arguments[0])
                .write()
                .option("header", true)
                .mode("overwrite")
                .csv(arguments[1]);
        spark.stop();
    }

    static void run() throws IOException {
        Path directory = Files.createTempDirectory(Benchmarks.scratch(), "small");
        List<String> lines = Files.readAllLines(Workload.shared().resolve("pmml/inputs/PyAudit.csv"));
        String csv = Files.write(
                        directory.resolve("data.csv"),
                        Stream.concat(lines.stream(), lines.stream().skip(1))
                                .limit(2001)
                                .toList())
                .toString();
        List<List<String>> commands = List.of(
                List.of(
                        Path.of(System.getProperty("java.home"), "bin/java").toString(),
                        "@config/jvm.options",
                        "-XX:+UseParallelGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallFile.class.getName(),
                        csv,
                        directory + "/bare"),
                List.of(
                        "./shortlist",
                        "score",
                        "--data",
                        csv,
                        "--model",
                        Workload.shared() + "/pmml/models/PyXGBoostAudit.pmml",
                        "--top",
                        "30%",
                        "--out",
                        directory + "/top.csv",
                        "--workspace",
                        directory + "/workspace"));
        double[] seconds = Bench.inTurns(
                REPEATS,
                commands.stream()
                        .<Runnable>map(command -> () -> Bench.finish(command, directory.resolve("log")))
                        .toList());
        Bench.row(
                "| 2,000 rows of CSV, from a cold start | Seconds |%n|---|--:|%n| Bare Spark reads and writes them | %.1f |%n| `shortlist score --top 30%% --out` | %.1f |%n",
                seconds[0], seconds[1]);
        Folder.at(directory.toString()).delete("");
    }
}
