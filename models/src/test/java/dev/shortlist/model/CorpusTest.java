package dev.shortlist.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Doubles;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.load.PmmlModel;
import dev.shortlist.text.TextFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class CorpusTest {
    private static final Set<String> MENDED = Set.of(
            "RLibSVMAudit",
            "RKernlabSVMAudit",
            "R2013SvmIris",
            "Knime28NeuralNetworkOzone",
            "Db2LinearElnino",
            "Sas31TreeIris",
            "SasLogisticRegressionAudit",
            "SasProbitRegressionAudit",
            "DmgAuditBinaryReg",
            "ShifuNeuralNetworkGolf");
    private static final Pattern COMPILED_TOO = Pattern.compile("(?i)(?!.*ensemble).*(kmeans|bayes).*");
    private static final String UNNAMED = "(default target)";

    @TestFactory
    Stream<DynamicTest> everyCaseScoresRightOrIsRefusedWithItsReason() {
        System.out.printf("%-62s %-10s %s%n", "case", "engine", "largest error");
        return Corpus.cases().stream().map(each -> DynamicTest.dynamicTest(each.name(), () -> check(each)));
    }

    private static void check(Corpus.Case each) throws IOException {
        boolean mustScore = each.get("jpmml").equals("ok") || MENDED.contains(each.name());
        PmmlModel model;
        try {
            model = PmmlModel.load(Files.readAllBytes(each.model()));
        } catch (ShortlistException e) {
            System.out.printf("%-62s %-10s %s%n", each.name(), "refused", e.getMessage());
            assertThat(mustScore).as(e.getMessage()).isFalse();
            assertThat(e.getMessage())
                    .containsPattern("element \\w+,? (at )?line \\d+")
                    .doesNotContainPattern("is not valid[.]|java[.]|jpmml[.]|Exception");
            return;
        }
        List<Map<String, String>> rows = Corpus.table(each.input());
        List<Result> rankable = Stream.concat(
                        model.results().probabilities().stream(), model.results().rankable().stream())
                .toList();
        assertThat(rankable).isNotEmpty();
        for (Result result : rankable) {
            Scorer scorer = model.scorer(new Scorer.Request(result, List.of()));
            if (each.get("compile").equals("yes")
                    || COMPILED_TOO.matcher(each.name()).matches()) {
                assertThat(scorer.engineName())
                        .as("%s: %s", result, scorer.reason())
                        .isEqualTo("compiled");
            }
            assertThat(scorer.reason()).doesNotContain("on a probe row");
            if (scorer.isCompiled()) {
                Batch batch = score(scorer, rows);
                IntStream.range(0, Math.min(rows.size(), 200)).forEach(batch::verify);
            }
        }
        Scorer first = model.scorer(new Scorer.Request(rankable.get(0), List.of()));
        Batch batch = score(first, rows);
        assertThat(IntStream.range(0, rows.size())
                        .filter(row -> batch.rejectOf(row) == null)
                        .count())
                .isGreaterThan(rows.size() / 2);
        String error = each.get("expected").equals("-")
                ? "no expected values"
                : String.format("%.1e", largestError(each, model, rankable.get(0), rows));
        System.out.printf("%-62s %-10s %s%n", each.name(), first.engineName(), error);
    }

    private static double largestError(
            Corpus.Case each, PmmlModel model, Result score, List<Map<String, String>> rows) {
        List<Map<String, String>> expected = Corpus.table(each.expected());
        Map<String, Result> columns = new LinkedHashMap<>();
        if (each.get("compared_columns").equals("-")) {
            expected.get(0)
                    .keySet()
                    .forEach(column -> model.results()
                            .find(column.equals("predict") ? "species" : column)
                            .ifPresent(result -> columns.put(column, result)));
        } else {
            for (String pair : Splitter.on(';').split(each.get("compared_columns"))) {
                List<String> names = Splitter.on("=>").splitToList(pair);
                String field = Iterables.getLast(names);
                columns.put(
                        names.get(0),
                        field.equals(UNNAMED)
                                ? model.results().fields().keySet().iterator().next()
                                : model.results().require(field));
            }
        }
        // Enterprise Miner rounds the coefficients that it exports, and prints the true outcome under the target's
        // name.
        boolean ofMiner = each.name().matches("Sas.*Audit");
        if (ofMiner) {
            columns.values().removeIf(result -> result.kind() == Result.Kind.TARGET);
            columns.put("EM_EVENTPROBABILITY", model.results().require("P_Adjusted1"));
        }
        assertThat(columns).isNotEmpty();
        double tolerance = Math.max(
                ofMiner ? 1e-7 : 1e-12,
                each.get("tolerance").equals("-") ? 0 : Double.parseDouble(each.get("tolerance")));
        Scorer scorer = model.scorer(new Scorer.Request(score, List.copyOf(columns.values())));
        assertThat(scorer.reason()).doesNotContain("on a probe row");
        double largest = 0;
        for (Scorer engine : List.of(scorer, scorer.onReference("asked"))) {
            Batch batch = score(engine, rows);
            for (int row = 0; row < rows.size(); row++) {
                int index = 0;
                for (String column : columns.keySet()) {
                    Object actual = batch.rejectOf(row) == null ? batch.keptOf(index++, row) : null;
                    double error = error(expected.get(row).get(column), actual);
                    assertThat(error)
                            .as(
                                    "%s, row %d, %s: %s, %s",
                                    engine.engineName(), row + 1, column, actual, batch.rejectOf(row))
                            .isLessThanOrEqualTo(tolerance);
                    largest = Math.max(largest, error);
                }
            }
        }
        return largest;
    }

    private static double error(String expected, Object actual) {
        if (actual instanceof Number number && Doubles.tryParse(expected) != null) {
            double wanted = Double.parseDouble(expected);
            return Math.abs(wanted - number.doubleValue()) / Math.max(1, Math.abs(wanted));
        }
        return (actual == null ? TextFormat.CSV.isAbsent(expected) : expected.equalsIgnoreCase(actual.toString()))
                ? 0
                : 1;
    }

    static Batch score(Scorer scorer, List<Map<String, String>> rows) {
        Batch batch = scorer.newBatch(TextFormat.CSV, rows.size());
        for (int input = 0; input < scorer.inputs().size(); input++) {
            for (int row = 0; row < rows.size(); row++) {
                String name = scorer.inputs().get(input).name();
                assertThat(rows.get(row)).containsKey(name);
                batch.column(input).setText(row, rows.get(row).get(name));
            }
        }
        batch.score(rows.size());
        return batch;
    }
}
