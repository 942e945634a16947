package dev.shortlist.benchmarks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Preconditions;
import dev.shortlist.access.Caller;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Json;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.request.DefinitionReader;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.service.Precondition;
import dev.shortlist.service.Services;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Folder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/** A warm Spark and a fresh workspace that holds PyXGBoostAudit as the model "audit". */
record Bench(Services services, Path directory) implements AutoCloseable {
    static final Caller CALLER = Caller.ofCommandLine();
    static final List<String> INPUTS =
            List.of("Age", "Employment", "Education", "Marital", "Occupation", "Income", "Gender", "Hours");

    static Bench open() throws IOException {
        Path directory = Files.createTempDirectory(Benchmarks.scratch(), "work");
        Bench bench = new Bench(
                Services.open(
                        new Workspace.Address(directory.resolve("workspace").toString(), null),
                        new Spark(null, Map.of())),
                directory);
        bench.engine()
                .models()
                .adding("audit", RankOverrides.NONE)
                .add(ModelFile.of(Workload.corpusModel("PyXGBoostAudit")));
        return bench;
    }

    ScoringEngine engine() {
        return services.engine();
    }

    SparkSession spark() {
        return engine().spark().session();
    }

    /** Synthetic customers: an id, and each column of the audit data drawn at random on its own. */
    Dataset<Row> customers(long rows) throws IOException {
        List<Column> columns = new ArrayList<>(List.of(functions.col("id")));
        Workload.auditColumns(4096).forEach((name, cells) -> {
            Column values = cells[0] instanceof String
                    ? functions.lit(Arrays.copyOf(cells, cells.length, String[].class))
                    : functions.lit(Arrays.stream(cells)
                            .mapToDouble(cell -> (Double) requireNonNull(cell))
                            .toArray());
            Column drawn = functions.get(
                    values,
                    functions.pmod(
                            functions.hash(functions.col("id"), functions.lit(name)), functions.lit(cells.length)));
            columns.add((name.equals("Age") ? drawn.cast("int") : drawn).as(name));
        });
        return spark().range(0, rows, 1, (int) Math.max(2, rows / 1_250_000)).select(columns.toArray(Column[]::new));
    }

    /** Those customers as Parquet, made once. */
    String parquet(long rows, String key) throws IOException {
        Path folder = Benchmarks.scratch().resolve("customers-" + rows + "-" + Integer.toHexString(key.hashCode()));
        if (!Files.exists(folder.resolve("_SUCCESS"))) {
            customers(rows)
                    .withColumn("id", functions.expr(key))
                    .write()
                    .mode("overwrite")
                    .parquet(folder.toString());
        }
        return folder.toString();
    }

    /** The same as one CSV file. */
    String csv(long rows) throws IOException {
        Path folder = Benchmarks.scratch().resolve("customers-" + rows + "-csv");
        if (!Files.exists(folder.resolve("_SUCCESS"))) {
            customers(rows)
                    .coalesce(1)
                    .write()
                    .mode("overwrite")
                    .option("header", true)
                    .csv(folder.toString());
        }
        return folder.toString();
    }

    /** Defines a source and a segment of one name. */
    void define(String name, ObjectNode source, String... keep) {
        DefinitionReader.sources(services).put(CALLER, name, () -> source.put("key", "id"), new Precondition.None());
        DefinitionReader.segments(services)
                .put(
                        CALLER,
                        name,
                        () -> Json.object().put("source", name).set("keep", Json.tree(keep)),
                        new Precondition.None());
    }

    /** The seconds in which Spark reads the model's columns, and writes the key and one number. */
    double floor(String data) {
        return median(seconds(
                3,
                () -> writeKeyAndNumber(
                        spark().read().parquet(data), directory.resolve("floor").toString())));
    }

    static void writeKeyAndNumber(Dataset<Row> customers, String out) {
        customers
                .selectExpr("id", "double(hash(" + String.join(", ", INPUTS) + ")) score")
                .write()
                .mode("overwrite")
                .parquet(out);
    }

    /** A full run, whatever ran before. */
    Run run(String segment, String model) {
        return run(segment, model, new RunSpec.Options(RunSpec.Options.DEFAULT.maxRejects(), false, false, true));
    }

    Run run(String segment, String model, RunSpec.Options options) {
        Run run = engine().runner().run(engine().resolve(RunRequest.of(segment, model, options)), progress -> {});
        Preconditions.checkState(run.status() == Run.Status.SUCCEEDED, "%s", run.failure());
        return run;
    }

    /** Full runs in one pass. */
    List<Run> runTogether(String segment, List<String> models) {
        RunSpec.Options full = new RunSpec.Options(RunSpec.Options.DEFAULT.maxRejects(), true, false, true);
        List<Run> runs = engine().runner()
                .run(
                        models.stream()
                                .map(model -> engine().resolve(RunRequest.of(segment, model, full)))
                                .toList(),
                        progress -> {});
        runs.forEach(run -> Preconditions.checkState(run.status() == Run.Status.SUCCEEDED, "%s", run.failure()));
        return runs;
    }

    /** The times of some repeats, in seconds and in order, after one that warms up. */
    static double[] seconds(int repeats, Runnable work) {
        work.run();
        return IntStream.range(0, repeats)
                .mapToDouble(repeat -> seconds(work))
                .sorted()
                .toArray();
    }

    /** The median seconds of each contender. They take turns, after a round that warms up, so that none has the warmer JVM. */
    static double[] inTurns(int rounds, List<Runnable> contenders) {
        contenders.forEach(Runnable::run);
        List<double[]> times = Stream.generate(
                        () -> contenders.stream().mapToDouble(Bench::seconds).toArray())
                .limit(rounds)
                .toList();
        return IntStream.range(0, contenders.size())
                .mapToDouble(i -> median(
                        times.stream().mapToDouble(round -> round[i]).sorted().toArray()))
                .toArray();
    }

    static double seconds(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }

    /** Of the whole process. */
    static double cpuSeconds(Runnable work) {
        Supplier<Duration> used =
                () -> ProcessHandle.current().info().totalCpuDuration().orElseThrow();
        Duration before = used.get();
        work.run();
        return used.get().minus(before).toMillis() / 1e3;
    }

    /** Runs a process, which must succeed. */
    static void finish(List<String> command, Path log) {
        try {
            Process process = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            Preconditions.checkState(
                    process.onExit().join().exitValue() == 0, "%s failed; see %s", command.get(0), log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static double median(double[] sorted) {
        return sorted[sorted.length / 2];
    }

    static void row(String format, Object... cells) {
        System.out.println(String.format(Locale.ROOT, format, cells));
    }

    @Override
    public void close() {
        services.close();
        Folder.at(directory.toString()).delete("");
    }
}
