package dev.shortlist.benchmarks;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import com.google.common.primitives.Floats;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.json.Json;
import dev.shortlist.model.RankBy;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.Shapley;
import dev.shortlist.model.load.PmmlModel;
import dev.shortlist.service.ErasureService;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import ml.dmlc.xgboost4j.java.Booster;
import ml.dmlc.xgboost4j.java.DMatrix;
import ml.dmlc.xgboost4j.java.XGBoost;
import ml.dmlc.xgboost4j.java.XGBoostError;
import org.jspecify.annotations.Nullable;

/** Looking up, explaining and erasing a customer, each beside Spark or XGBoost doing the like. */
final class Erasing {
    private static final int RUNS = 100;
    private static final int SAMPLE = 100;

    private Erasing() {}

    /** Across a hundred runs of so many customers, each with a release. */
    static void lookUp(long rows) throws IOException {
        try (Bench bench = Bench.open()) {
            bench.define("customers", Json.object().put("location", bench.parquet(rows, "id")), "Age", "Income");
            Selecting.define(bench, "top: 30%, control: 10%");
            List<String> files = new ArrayList<>();
            for (int week = 0; week < RUNS; week++) {
                bench.run("customers", "audit")
                        .ranked()
                        .scores()
                        .parts()
                        .forEach(part -> files.add(bench.engine().folder().url(part.file())));
                requireNonNull(bench.services()
                        .releases()
                        .order(
                                Bench.CALLER,
                                new Releaser.Order(
                                        "offer",
                                        bench.engine().catalog().today().minusDays(week),
                                        false,
                                        Confirmation.NOT_GIVEN,
                                        List.of(),
                                        null))
                        .get());
            }
            Random keys = new Random(1);
            double[] seconds = Bench.inTurns(
                    7,
                    List.of(
                            () -> Preconditions.checkState(bench.services()
                                            .customers()
                                            .find(Bench.CALLER, Long.toString(keys.nextLong(rows)), null)
                                            .decisions()
                                            .size()
                                    == RUNS),
                            () -> Preconditions.checkState(bench.spark()
                                            .read()
                                            .parquet(files.toArray(String[]::new))
                                            .where("_key = " + keys.nextLong(rows))
                                            .collectAsList()
                                            .size()
                                    == RUNS)));
            Bench.row(
                    "| `customer` across %d runs and releases of %,d | %.2f | Spark finds the scores alone | %.2f |",
                    RUNS, rows, seconds[0], seconds[1]);
        }
    }

    static void explain() throws IOException, XGBoostError {
        Workload workload = Workload.named("500x6x50");
        PmmlModel model = PmmlModel.load(workload.pmml());
        Scorer scorer = model.scorer(new Scorer.Request(model.results().resolve(RankBy.DEFAULT), List.of()));
        List<List<@Nullable String>> rows = IntStream.rangeClosed(0, SAMPLE)
                .mapToObj(row -> scorer.inputs().stream()
                        .<@Nullable String>map(input ->
                                String.valueOf(requireNonNull(workload.columns().get(input.name()))[row]))
                        .toList())
                .toList();
        Supplier<Shapley.Attribution> explain = () -> new Shapley(scorer, rows.subList(1, rows.size()))
                .explain(rows.get(0))
                .orElseThrow();
        double first = Bench.seconds(() -> requireNonNull(explain.get()));
        double warm = Bench.median(Bench.seconds(5, () -> requireNonNull(explain.get())));
        Booster booster = XGBoost.loadModel(requireNonNull(workload.booster()));
        booster.setParam("nthread", 1);
        DMatrix row = new DMatrix(
                Floats.toArray(workload.columns().values().stream()
                        .map(cells -> (Double) requireNonNull(cells[0]))
                        .toList()),
                1,
                workload.columns().size(),
                Float.NaN);
        double peer = Bench.median(Bench.seconds(5, () -> {
            try {
                booster.predictContrib(row, 0);
            } catch (XGBoostError e) {
                throw new IllegalStateException(e);
            }
        }));
        List<Shapley.Contribution> found = explain.get().contributions();
        Bench.row(
                "| `why` with 500 trees of 50 inputs | %.2f, the first %.2f | XGBoost's TreeSHAP, from node counts | %.3f |",
                warm, first, peer);
        Bench.row(
                "The largest standard error is %.1f%% of the largest contribution.",
                100
                        * found.stream()
                                .mapToDouble(Shapley.Contribution::standardError)
                                .max()
                                .orElseThrow()
                        / Math.abs(found.get(0).contribution()));
    }

    static void erase() throws IOException {
        long rows = 10_000_000;
        try (Bench bench = Bench.open()) {
            bench.define("customers", Json.object().put("location", bench.parquet(rows, "id")), "Age", "Income");
            Selecting.define(bench, "top: 30%, control: 10%");
            double before = Bench.median(Bench.seconds(1, () -> bench.run("customers", "audit")));
            requireNonNull(bench.services()
                    .releases()
                    .order(
                            Bench.CALLER,
                            new Releaser.Order(
                                    "offer",
                                    bench.engine().catalog().today(),
                                    false,
                                    Confirmation.NOT_GIVEN,
                                    List.of(),
                                    null))
                    .get());
            double copy = Bench.seconds(() -> bench.engine()
                    .runs()
                    .ofEntity("customer")
                    .forEach(run -> run.ranked()
                            .scores()
                            .dataset(bench.spark(), bench.engine().folder())
                            .where("_key % 10 <> 0")
                            .write()
                            .mode("overwrite")
                            .parquet(bench.directory().resolve("copy").toString())));
            for (int count : new int[] {1, ErasureService.MAX_KEYS}) {
                List<String> keys = LongStream.range(0, count)
                        .mapToObj(key -> Long.toString(10 * key + (count == 1 ? 1 : 0)))
                        .toList();
                ErasureService erasures = bench.services().erasures();
                double seconds = Bench.seconds(() -> Preconditions.checkState(erasures.erase(
                                        Bench.CALLER,
                                        erasures.prepare(
                                                Bench.CALLER, () -> new ErasureService.Request(keys, null, false)))
                                .get()
                                .receipt()
                                .found()
                        == count));
                Bench.row(
                        "| `erase` of %,d from two runs of ten million and a release | %.1f | Spark copies the two runs, filtered | %.1f |",
                        count, seconds, copy);
            }
            Bench.row(
                    "| A run of those ten million afterwards | %.1f | The run before | %.1f |",
                    Bench.median(Bench.seconds(1, () -> bench.run("customers", "audit"))), before);
        }
    }
}
