package dev.shortlist.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.ortools.Loader;
import com.google.ortools.linearsolver.MPConstraint;
import com.google.ortools.linearsolver.MPObjective;
import com.google.ortools.linearsolver.MPSolver;
import com.google.ortools.linearsolver.MPVariable;
import dev.shortlist.campaign.history.OfferPlan;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.json.Json;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.request.DefinitionReader;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.run.store.Run;
import dev.shortlist.service.Precondition;
import dev.shortlist.service.PreviewRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Previews of five offers under a budget, five capacities and a shared limit: beside the floor, and beside OR-Tools. */
final class Offering {
    private static final List<String> MODELS = List.of("audit", "m1", "m2", "m3", "m4");
    private static final double[] VALUES = {6, 8, 10, 12, 14};
    private static final int[] CENTS = {40, 55, 70, 90, 125};
    private static final int[] PERCENT = {12, 10, 15, 8, 10};
    private static final int SHARED_PERCENT = 16;
    private static final int BUDGET_CENTS_A_HEAD = 30;
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private Offering() {}

    /** @param sizes in customers */
    static void run(List<String> sizes) throws IOException {
        try (Bench bench = Bench.open()) {
            System.out.println(
                    "| Customers | Floor, seconds | Preview | Times the floor | Gap | Written order, below the bound |\n|--:|--:|--:|--:|--:|--:|");
            for (String size : sizes) {
                long customers = Long.parseLong(size);
                String data = bench.parquet(customers, "id");
                double floor = bench.floor(data);
                score(bench, data, customers);
                AtomicReference<OfferPlan> plan = new AtomicReference<>();
                Runnable preview = () -> plan.set(preview(bench));
                double seconds =
                        customers > 10_000_000 ? Bench.seconds(preview) : Bench.median(Bench.seconds(3, preview));
                OfferPlan found = requireNonNull(plan.get());
                Bench.row(
                        "| %,d | %.1f | %.1f | %.1f | %.5f%% | %.1f%% |",
                        customers,
                        floor,
                        seconds,
                        seconds / floor,
                        100 * found.gap(),
                        100 * (1 - found.writtenOrderProfit() / found.bound()));
            }
        }
    }

    /** @param arguments a solver of OR-Tools, such as GLOP or PDLP, and then sizes in customers */
    static void besideOrTools(List<String> arguments) throws IOException {
        Loader.loadNativeLibraries();
        try (Bench bench = Bench.open()) {
            System.out.println(
                    "| Customers | Solver | Its seconds | Its profit | Our preview, seconds | Our profit | Times as fast |\n|--:|---|--:|--:|--:|--:|--:|");
            for (String size : arguments.subList(1, arguments.size())) {
                int customers = Integer.parseInt(size);
                List<Run> runs = score(bench, bench.parquet(customers, "id"), customers);
                double ours = Bench.median(Bench.seconds(3, () -> preview(bench)));
                MPSolver solver = linearProgramme(arguments.get(0), bench, runs, customers);
                AtomicReference<MPSolver.ResultStatus> status = new AtomicReference<>();
                double theirs = Bench.seconds(() -> status.set(solver.solve()));
                Bench.row(
                        "| %,d | %s | %.1f | %s | %.1f | %,.1f | %.0f |",
                        customers,
                        arguments.get(0),
                        theirs,
                        status.get() == MPSolver.ResultStatus.OPTIMAL
                                ? String.format(
                                        Locale.ROOT, "%,.1f", solver.objective().value())
                                : "not solved",
                        ours,
                        preview(bench).expectedProfit(),
                        theirs / ours);
                solver.delete();
            }
        }
    }

    private static List<Run> score(Bench bench, String data, long customers) {
        IntStream.range(1, MODELS.size())
                .forEach(model -> bench.engine()
                        .models()
                        .adding(MODELS.get(model), RankOverrides.NONE)
                        .add(ModelFile.of(logistic(model))));
        bench.define("customers", Json.object().put("location", data));
        ObjectNode campaign =
                Json.object().put("segment", "customers").put("budget", customers * BUDGET_CENTS_A_HEAD / 100);
        IntStream.range(0, MODELS.size())
                .forEach(offer -> campaign.withObjectProperty("offers")
                        .putObject("offer" + offer)
                        .put("model", MODELS.get(offer))
                        .put("value", VALUES[offer])
                        .put("cost", CENTS[offer] / 100.0)
                        .put("capacity", PERCENT[offer] + "%"));
        campaign.putArray("limits")
                .addObject()
                .put("capacity", SHARED_PERCENT + "%")
                .putArray("offers")
                .add("offer3")
                .add("offer4");
        DefinitionReader.campaigns(bench.services()).put(Bench.CALLER, "week", () -> campaign, new Precondition.None());
        return bench.runTogether("customers", MODELS);
    }

    private static OfferPlan preview(Bench bench) {
        return requireNonNull(bench.services()
                .campaigns()
                .preview(
                        Bench.CALLER,
                        "week",
                        new PreviewRequest(bench.engine().catalog().today(), null, null, Releaser.Depths.WITHOUT))
                .get()
                .summary()
                .totals()
                .plan());
    }

    /** The same problem, in which customers may be split. Offers that lose money are left out. */
    private static MPSolver linearProgramme(String name, Bench bench, List<Run> runs, int customers) {
        MPSolver solver = MPSolver.createSolver(name);
        solver.setTimeLimit(PATIENCE.toMillis());
        boolean unused = solver.setNumThreads(Runtime.getRuntime().availableProcessors());
        List<MPConstraint> once = Stream.generate(() -> solver.makeConstraint(0, 1))
                .limit(customers)
                .toList();
        MPConstraint budget = solver.makeConstraint(0, (double) customers * BUDGET_CENTS_A_HEAD / 100);
        MPConstraint shared = solver.makeConstraint(0, (double) customers * SHARED_PERCENT / 100);
        MPObjective objective = solver.objective();
        IntStream.range(0, runs.size()).forEach(offer -> {
            MPConstraint capacity = solver.makeConstraint(0, (double) customers * PERCENT[offer] / 100);
            runs.get(offer)
                    .scores(bench.engine().folder())
                    .rows()
                    .in(bench.engine().folder())
                    .forEach(row -> {
                        double profit =
                                (Double) requireNonNull(row[Scores.SCORE]) * VALUES[offer] - CENTS[offer] / 100.0;
                        if (profit > 0) {
                            MPVariable given = solver.makeNumVar(0, 1, "");
                            objective.setCoefficient(given, profit);
                            once.get(Math.toIntExact((Long) requireNonNull(row[0])))
                                    .setCoefficient(given, 1);
                            capacity.setCoefficient(given, 1);
                            budget.setCoefficient(given, CENTS[offer] / 100.0);
                            shared.setCoefficient(given, offer >= 3 ? 1 : 0);
                        }
                    });
        });
        objective.setMaximization();
        return solver;
    }

    /** Made-up coefficients on three columns, so that each offer suits other customers. */
    private static byte[] logistic(int model) {
        List<String> inputs = List.of("Age", "Income", "Hours");
        double[] weights = {0.04 * Math.cos(2.0 * model), 1e-5 * Math.sin(2.0 * model), 0.03 * Math.cos(5.0 * model)};
        double intercept = -2 - 38 * weights[0] - 85_000 * weights[1] - 40 * weights[2];
        return ("<PMML xmlns='http://www.dmg.org/PMML-4_4' version='4.4'><Header/><DataDictionary>"
                        + inputs.stream()
                                .map(name -> "<DataField name='" + name + "' optype='continuous' dataType='double'/>")
                                .collect(joining())
                        + "</DataDictionary><RegressionModel functionName='regression' normalizationMethod='logit'><MiningSchema>"
                        + inputs.stream()
                                .map(name -> "<MiningField name='" + name + "'/>")
                                .collect(joining())
                        + "</MiningSchema><RegressionTable intercept='" + intercept + "'>"
                        + inputs.stream()
                                .map(name -> "<NumericPredictor name='" + name + "' coefficient='"
                                        + weights[inputs.indexOf(name)] + "'/>")
                                .collect(joining())
                        + "</RegressionTable></RegressionModel></PMML>")
                .getBytes(UTF_8);
    }
}
