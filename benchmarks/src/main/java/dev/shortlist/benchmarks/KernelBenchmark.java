package dev.shortlist.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Preconditions;
import dev.shortlist.model.Batch;
import dev.shortlist.model.InputColumn;
import dev.shortlist.model.RankBy;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.model.load.PmmlModel;
import dev.shortlist.text.TextFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import ml.dmlc.xgboost4j.java.Booster;
import ml.dmlc.xgboost4j.java.XGBoost;
import ml.dmlc.xgboost4j.java.XGBoostError;
import org.jpmml.evaluator.Evaluator;
import org.jpmml.evaluator.InputField;
import org.jpmml.evaluator.LoadingModelEvaluatorBuilder;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Nanoseconds a row on one core. Each engine starts from cells in the form that suits it best, and its own preparation
 * of them is timed: converting, validating and binning.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 4, time = 1)
@Fork(1)
public class KernelBenchmark {
    static final int CHUNK = 4096;
    private static final int BATCH = 1024;

    /** Scores the chunk of rows that starts at {@code from}. */
    private interface Contender {
        void score(int from, double[] scores) throws XGBoostError;
    }

    @Param("PyXGBoostAudit")
    public String model = "";

    @Param("shortlist")
    public String engine = "";

    private final double[] scores = new double[CHUNK];
    private @Nullable Contender contender;
    private int next;

    /** Also checks that the contender gives Shortlist's scores. */
    @Setup
    public void prepare() throws Exception {
        Workload workload = Workload.named(model);
        contender = switch (engine) {
            case "jpmml" -> jpmml(workload);
            case "xgboost" -> xgboost(workload);
            default -> shortlist(workload);
        };
        double[] ours = new double[CHUNK];
        shortlist(workload).score(0, ours);
        contender.score(0, scores);
        for (int row = 0; row < CHUNK; row++) {
            Preconditions.checkState(
                    Math.abs(ours[row] - scores[row]) < 1e-5, "Row %s: %s against %s", row, ours[row], scores[row]);
        }
    }

    @Benchmark
    @OperationsPerInvocation(CHUNK)
    public double[] score() throws XGBoostError {
        requireNonNull(contender).score(next, scores);
        next = (next + CHUNK) % Workload.ROWS;
        return scores;
    }

    private static Contender shortlist(Workload workload) {
        PmmlModel loaded = ModelFile.of(workload.pmml()).model();
        Scorer scorer = loaded.scorer(new Scorer.Request(loaded.results().resolve(RankBy.DEFAULT), List.of()));
        Preconditions.checkState(scorer.isCompiled(), "Not compiled: %s", scorer.reason());
        Batch batch = scorer.newBatch(TextFormat.TYPED, BATCH);
        List<IntConsumer> feeders = IntStream.range(0, scorer.inputs().size())
                .mapToObj(input -> feeder(
                        batch.column(input),
                        requireNonNull(workload.columns()
                                .get(scorer.inputs().get(input).name()))))
                .toList();
        return (from, scores) -> {
            for (int start = 0; start < CHUNK; start += BATCH) {
                batch.clear();
                for (IntConsumer feeder : feeders) {
                    feeder.accept(from + start);
                }
                batch.score(BATCH);
                for (int row = 0; row < BATCH; row++) {
                    scores[start + row] = batch.rejectOf(row) == null ? batch.scoreOf(row) : Double.NaN;
                }
            }
        };
    }

    /** Text arrives as UTF-8 in one buffer, as it does from Parquet. */
    private static IntConsumer feeder(InputColumn column, @Nullable Object[] cells) {
        if (cells[0] instanceof String) {
            byte[] bytes =
                    Arrays.stream(cells).map(String::valueOf).collect(joining()).getBytes(UTF_8);
            int[] starts = new int[cells.length + 1];
            Arrays.setAll(
                    starts,
                    row -> row == 0
                            ? 0
                            : starts[row - 1] + String.valueOf(cells[row - 1]).getBytes(UTF_8).length);
            return from -> {
                for (int row = 0; row < BATCH; row++) {
                    column.setUtf8(row, bytes, starts[from + row], starts[from + row + 1] - starts[from + row]);
                }
            };
        }
        double[] numbers = Arrays.stream(cells)
                .mapToDouble(cell -> cell == null ? Double.NaN : (Double) cell)
                .toArray();
        return from -> {
            for (int row = 0; row < BATCH; row++) {
                column.setDouble(row, numbers[from + row]);
            }
        };
    }

    private static Contender jpmml(Workload workload) throws Exception {
        Evaluator evaluator = new LoadingModelEvaluatorBuilder()
                .load(new ByteArrayInputStream(workload.pmml()))
                .build();
        List<InputField> fields = evaluator.getInputFields();
        List<@Nullable Object[]> columns = fields.stream()
                .map(field -> requireNonNull(workload.columns().get(field.getName())))
                .toList();
        return (from, scores) -> {
            for (int row = 0; row < CHUNK; row++) {
                Map<String, Object> arguments = new HashMap<>();
                for (int i = 0; i < fields.size(); i++) {
                    arguments.put(fields.get(i).getName(), fields.get(i).prepare(columns.get(i)[from + row]));
                }
                scores[row] =
                        ((Number) requireNonNull(evaluator.evaluate(arguments).get("probability(1)"))).doubleValue();
            }
        };
    }

    /** Predicts in place from a dense matrix, which spares XGBoost the building of a DMatrix. */
    private static Contender xgboost(Workload workload) throws IOException, XGBoostError {
        Booster booster = XGBoost.loadModel(requireNonNull(workload.booster()));
        booster.setParam("nthread", 1);
        List<@Nullable Object[]> columns = List.copyOf(workload.columns().values());
        int width = columns.size();
        float[][] chunks = new float[Workload.ROWS / CHUNK][CHUNK * width];
        for (int cell = 0; cell < Workload.ROWS * width; cell++) {
            chunks[cell / width / CHUNK][cell % (CHUNK * width)] =
                    columns.get(cell % width)[cell / width] instanceof Double value ? value.floatValue() : Float.NaN;
        }
        return (from, scores) -> {
            float[][] predictions = booster.inplace_predict(chunks[from / CHUNK], CHUNK, width, Float.NaN);
            Arrays.setAll(scores, row -> predictions[row][0]);
        };
    }
}
