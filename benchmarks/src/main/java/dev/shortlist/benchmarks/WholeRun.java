package dev.shortlist.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import dev.shortlist.campaign.allocation.Cut;
import dev.shortlist.export.FileDestination;
import dev.shortlist.export.Manifest;
import dev.shortlist.export.OutgoingList;
import dev.shortlist.json.Json;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.storage.StoredRows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.jpmml.evaluator.Evaluator;
import org.jpmml.evaluator.LoadingModelEvaluatorBuilder;

/** A whole run, from reading Parquet to a published ranking, beside Spark's floor and beside the usual way. */
final class WholeRun {
    private static final long ROWS = 10_000_000;
    private static final int ROUNDS = 5;

    private static final String TEXT_KEY = "hex(xxhash64(id))";

    /** All but the few customers over 75 get a score of 0. */
    private static final String FLAT = """
        <PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4"><Header/>
        <DataDictionary><DataField name="Age" optype="continuous" dataType="integer"/></DataDictionary>
        <TreeModel functionName="regression" noTrueChildStrategy="returnLastPrediction">
        <MiningSchema><MiningField name="Age"/></MiningSchema>
        <Node score="0"><True/><Node score="1"><SimplePredicate field="Age" operator="greaterThan" value="75"/></Node></Node>
        </TreeModel></PMML>""";

    private WholeRun() {}

    /**
     * @param wanted some of {@code runs}, {@code sort}, {@code large}, {@code usual} and {@code csv};
     *     all, if it is empty
     */
    static void run(List<String> wanted) throws IOException {
        List<String> parts = wanted.isEmpty() ? List.of("runs", "sort", "large", "usual", "csv") : wanted;
        try (Bench bench = Bench.open()) {
            String data = bench.parquet(ROWS, "id");
            String out = bench.directory().resolve("out").toString();
            bench.define("customers", Json.object().put("location", data));
            bench.define("text", Json.object().put("location", bench.parquet(ROWS, TEXT_KEY)));
            Map<String, Runnable> contenders = new LinkedHashMap<>();
            contenders.put(
                    "Floor: Spark reads the same columns, and writes the key and one number",
                    () -> Bench.writeKeyAndNumber(bench.spark().read().parquet(data), out));
            contenders.put("A run", () -> bench.run("customers", "audit"));
            if (parts.contains("runs")) {
                contenders.put("A run with random text keys", () -> bench.run("text", "audit"));
                contenders.put("A run, and its top 30% written as Parquet", () -> runAndExport(bench, out));
            }
            if (parts.contains("sort")) {
                contenders.put(
                        "Our kernel, then Spark's own `orderBy` and writer", () -> SparkSorted.run(bench, data, out));
            }
            double[] medians = Bench.inTurns(ROUNDS, List.copyOf(contenders.values()));
            BiConsumer<String, Double> report =
                    (title, seconds) -> Bench.row("| %s | %.1f | %.2f |", title, seconds, seconds / medians[0]);
            System.out.println("| Ten million rows, unless stated | Seconds | Times the floor |\n|---|--:|--:|");
            Streams.forEachPair(
                    contenders.keySet().stream(), Arrays.stream(medians).boxed(), report);
            if (parts.contains("large")) {
                large(bench, report);
            }
            if (parts.contains("usual")) {
                usual(bench, data, out, report);
            }
            if (parts.contains("csv")) {
                csv(bench, out);
            }
        }
    }

    private static void runAndExport(Bench bench, String out) {
        Scores scores = bench.run("customers", "audit").scores(bench.engine().folder());
        StoredRows top =
                scores.rows().first(Cut.top(scores, Portion.parse("30%")).selected());
        FileDestination.at(out + ".parquet", scores.folder(), List.of())
                .write(OutgoingList.of(top.in(scores.folder()), top.count(), new Manifest.Subject("scores")));
    }

    /** Spark is told the columns' types, so that it reads the file once. */
    private static void csv(Bench bench, String out) throws IOException {
        String file = bench.csv(ROWS);
        StructType schema = bench.customers(1).schema();
        bench.define("csv", Json.object().put("location", file));
        double[] seconds = Bench.inTurns(
                ROUNDS,
                List.of(
                        () -> Bench.writeKeyAndNumber(
                                bench.spark()
                                        .read()
                                        .schema(schema)
                                        .option("header", true)
                                        .csv(file),
                                out),
                        () -> bench.run("csv", "audit")));
        Bench.row("%n| One CSV file of ten million rows | Seconds | Times Spark's |%n|---|--:|--:|");
        Bench.row("| Spark reads the same columns, and writes the key and one number | %.1f | 1.0 |", seconds[0]);
        Bench.row("| A run | %.1f | %.2f |", seconds[1], seconds[1] / seconds[0]);
    }

    private static void large(Bench bench, BiConsumer<String, Double> report) throws IOException {
        bench.define("large", Json.object().put("location", bench.parquet(10 * ROWS, "id")));
        bench.define("large-text", Json.object().put("location", bench.parquet(10 * ROWS, TEXT_KEY)));
        bench.engine().models().adding("flat", RankOverrides.NONE).add(ModelFile.of(FLAT.getBytes(UTF_8)));
        for (List<String> each : List.of(
                List.of("A hundred million rows", "large", "audit"),
                List.of("A hundred million, with random text keys", "large-text", "audit"),
                List.of("A hundred million, nearly all with one score", "large", "flat"))) {
            report.accept(each.get(0), Bench.seconds(() -> bench.run(each.get(1), each.get(2))));
            bench.engine().runs().remove(bench.engine().runs().list(1, 0).get(0).id());
        }
    }

    private static void usual(Bench bench, String data, String out, BiConsumer<String, Double> report)
            throws IOException {
        byte[] pmml = Workload.corpusModel("PyXGBoostAudit");
        report.accept(
                "The usual way: JPMML row by row, then a percent_rank window",
                Bench.seconds(() -> bench.spark()
                        .read()
                        .parquet(data)
                        .mapPartitions(new RowByRow(pmml), Encoders.row(StructType.fromDDL("id long, score double")))
                        .withColumn("share", functions.percent_rank().over(Window.orderBy(functions.desc("score"))))
                        .where("share < 0.3")
                        .write()
                        .mode("overwrite")
                        .parquet(out)));
    }

    private record RowByRow(byte[] pmml) implements MapPartitionsFunction<Row, Row> {
        @Override
        public Iterator<Row> call(Iterator<Row> rows) throws Exception {
            Evaluator evaluator = new LoadingModelEvaluatorBuilder()
                    .load(new ByteArrayInputStream(pmml))
                    .build();
            return Iterators.transform(rows, row -> {
                Map<String, Object> arguments = new HashMap<>();
                evaluator
                        .getInputFields()
                        .forEach(field -> arguments.put(
                                field.getName(), field.prepare(row.get(row.fieldIndex(field.getName())))));
                return RowFactory.create(
                        row.getLong(0),
                        ((Number) requireNonNull(evaluator.evaluate(arguments).get("probability(1)"))).doubleValue());
            });
        }
    }
}
