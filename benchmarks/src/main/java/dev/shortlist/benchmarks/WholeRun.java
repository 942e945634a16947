package dev.shortlist.benchmarks;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import dev.shortlist.campaign.cut.Cut;
import dev.shortlist.export.OutFile;
import dev.shortlist.json.Json;
import dev.shortlist.ranking.Portion;
import dev.shortlist.ranking.Scores;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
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
    private static final int REPEATS = 3;

    private WholeRun() {}

    /** @param extras {@code usual} adds the usual way, which takes minutes; {@code large} adds 100 million rows */
    static void run(List<String> extras) throws IOException {
        try (Bench bench = Bench.open()) {
            String data = bench.parquet(ROWS, "id");
            String out = bench.directory().resolve("out").toString();
            bench.define("customers", Json.object().put("location", data));
            bench.define("text", Json.object().put("location", bench.parquet(ROWS, "hex(xxhash64(id))")));
            double floor = bench.floor(data);
            BiConsumer<String, Double> report =
                    (title, seconds) -> Bench.row("| %s | %.1f | %.1f |", title, seconds, seconds / floor);
            System.out.println("| Ten million rows | Seconds | Times the floor |\n|---|--:|--:|");
            report.accept("Floor: Spark reads the same columns, and writes the key and one number", floor);
            report.accept("A run", Bench.median(Bench.seconds(REPEATS, () -> bench.run("customers", "audit"))));
            report.accept(
                    "A run with random text keys",
                    Bench.median(Bench.seconds(REPEATS, () -> bench.run("text", "audit"))));
            report.accept(
                    "A run, and its top 30% written as Parquet",
                    Bench.median(Bench.seconds(REPEATS, () -> {
                        Scores scores = bench.run("customers", "audit")
                                .scores(bench.engine().folder());
                        OutFile.at(out + ".parquet", List.of())
                                .write(scores.rows()
                                        .first(Cut.top(scores, Portion.parse("30%"))
                                                .selected())
                                        .in(scores.folder()));
                    })));
            if (extras.contains("usual")) {
                byte[] pmml = Workload.corpusModel("PyXGBoostAudit");
                report.accept(
                        "The usual way: JPMML row by row, then a percent_rank window",
                        Bench.seconds(() -> bench.spark()
                                .read()
                                .parquet(data)
                                .mapPartitions(
                                        new RowByRow(pmml), Encoders.row(StructType.fromDDL("id long, score double")))
                                .withColumn(
                                        "share", functions.percent_rank().over(Window.orderBy(functions.desc("score"))))
                                .where("share < 0.3")
                                .write()
                                .mode("overwrite")
                                .parquet(out)));
            }
            if (extras.contains("large")) {
                bench.define("large", Json.object().put("location", bench.parquet(10 * ROWS, "id")));
                report.accept("A run of a hundred million rows", Bench.seconds(() -> bench.run("large", "audit")));
            }
        }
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
                        .forEach(field -> arguments.put(field.getName(), field.prepare(row.getAs(field.getName()))));
                return RowFactory.create(
                        row.getLong(0),
                        ((Number) requireNonNull(evaluator.evaluate(arguments).get("probability(1)"))).doubleValue());
            });
        }
    }
}
