package dev.shortlist.benchmarks;

import java.util.List;
import java.util.Locale;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link KernelBenchmark} for each model and engine, and prints the table. */
final class Kernels {
    private static final List<String> MODELS = List.of(
            "PyXGBoostAudit",
            "PyLightGBMAudit",
            "PyRandomForestAudit",
            "PyLogisticRegressionAudit",
            "GBDTLRAudit",
            "LogisticRegressionAuditNA",
            "71x6x8",
            "500x6x50",
            "500x6x50-missing",
            "100x12x50");

    private Kernels() {}

    /** @param only models and engines to keep to; all if none is named */
    static void run(List<String> only) throws RunnerException {
        List<String> models = MODELS.stream().anyMatch(only::contains)
                ? MODELS.stream().filter(only::contains).toList()
                : MODELS;
        List<String> engines = List.of("shortlist", "jpmml", "xgboost");
        System.out.println(
                "| Model | Shortlist, ns a row | JPMML | Times as fast | XGBoost | Times as fast |\n|---|--:|--:|--:|--:|--:|");
        for (String model : models) {
            double ours = measure(model, "shortlist");
            StringBuilder line = new StringBuilder(String.format(Locale.ROOT, "| %s | %,.0f |", model, ours));
            for (String peer : engines.subList(1, engines.size())) {
                boolean wanted = (only.contains(peer) || engines.stream().noneMatch(only::contains))
                        && (peer.equals("jpmml") || Character.isDigit(model.charAt(0)));
                double theirs = wanted ? measure(model, peer) : 0;
                line.append(wanted ? String.format(Locale.ROOT, " %,.0f | %,.1f |", theirs, theirs / ours) : " | |");
            }
            System.out.println(line);
        }
    }

    private static double measure(String model, String engine) throws RunnerException {
        return new org.openjdk.jmh.runner.Runner(new OptionsBuilder()
                        .include(KernelBenchmark.class.getName())
                        .param("model", model)
                        .param("engine", engine)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle()
                .getPrimaryResult()
                .getScore();
    }
}
