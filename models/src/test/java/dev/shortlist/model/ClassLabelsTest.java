package dev.shortlist.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.shortlist.model.load.PmmlModel;
import dev.shortlist.text.TextFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Expected values are worked out by hand, or are scikit-learn's own: JPMML is what gets these files wrong. */
class ClassLabelsTest {
    private static final String TARGET = "<MiningField name='y' usageType='target'/>";
    private static final double[] INPUTS = {-2, 0.5, 90};

    private static String probability(String name) {
        return "<Output><OutputField name='" + name
                + "' optype='continuous' dataType='double' feature='probability' value='1'/></Output>";
    }

    private static String regression(String link, String input, String target, String output) {
        return "<RegressionModel functionName='classification' normalizationMethod='" + link + "'>"
                + Pmml.schema(input).replace("</", target + "</") + output
                + "<RegressionTable intercept='0' targetCategory='1'><NumericPredictor name='" + input
                + "' coefficient='1'/></RegressionTable><RegressionTable intercept='0' targetCategory='0'/></RegressionModel>";
    }

    private static String ensemble(String method, String target, String output, String... members) {
        return "<MiningModel functionName='classification'>" + Pmml.schema("x").replace("</", target + "</") + output
                + "<Segmentation multipleModelMethod='" + method + "'>"
                + Arrays.stream(members)
                        .map(member -> "<Segment><True/>" + member + "</Segment>")
                        .collect(joining())
                + "</Segmentation></MiningModel>";
    }

    private static String calibrated(String outerTarget, String foldTarget, String output) {
        String fold = ensemble("modelChain", foldTarget, "", regression("logit", "x", foldTarget, ""));
        return ensemble("average", outerTarget, probability(output), fold, fold);
    }

    private static PmmlModel load(String model) {
        return PmmlModel.load(
                Pmml.file(Pmml.number("x", "double", "") + Pmml.category("y", "integer", "0", "1"), model));
    }

    private static void assertScores(PmmlModel model, Result result, DoubleUnaryOperator expected) {
        Scorer compiled = model.scorer(new Scorer.Request(result, List.of()));
        assertThat(compiled.isCompiled()).as(compiled.reason()).isTrue();
        for (Scorer scorer : List.of(compiled, compiled.onReference("asked"))) {
            Batch batch = scorer.newBatch(TextFormat.TYPED, INPUTS.length);
            IntStream.range(0, INPUTS.length).forEach(row -> batch.column(0).setDouble(row, INPUTS[row]));
            batch.score(INPUTS.length);
            for (int row = 0; row < INPUTS.length; row++) {
                assertThat(batch.scoreOf(row)).isCloseTo(expected.applyAsDouble(INPUTS[row]), within(1e-12));
            }
        }
    }

    private static double logistic(double x) {
        return 1 / (1 + Math.exp(-x));
    }

    @Test
    void foldsThatNameNoTargetGiveTheEnsembleItsProbability() {
        assertScores(load(calibrated(TARGET, "", "p")), new Result(Result.Kind.OUTPUT, "p"), ClassLabelsTest::logistic);
    }

    @ParameterizedTest
    @CsvSource({"true, false", "false, true", "false, false", "true, true"})
    void aMemberOfAStackPassesOnItsProbabilityWhoeverNamesTheTarget(boolean member, boolean folds) {
        PmmlModel stack = load(ensemble(
                "modelChain",
                TARGET,
                "",
                calibrated(member ? TARGET : "", folds ? TARGET : "", "p"),
                regression("logit", "p", TARGET, probability("stacked"))));
        assertScores(stack, stack.results().resolve(RankBy.DEFAULT), x -> logistic(logistic(x)));
    }

    @Test
    void aCalibratedFilePassesItsOwnTestRows() {
        String rows = "<ModelVerification><VerificationFields><VerificationField field='x'/>"
                + "<VerificationField field='p'/></VerificationFields>"
                + "<InlineTable><row><x>0</x><p>0.5</p></row></InlineTable></ModelVerification></MiningModel>";
        assertThat(load(calibrated(TARGET, "", "p").replaceFirst("</MiningModel>$", rows))
                        .isVerified())
                .isTrue();
    }

    @Test
    void aLinearSvmIsRankedByItsWholeMargin() {
        PmmlModel svm = load(regression("none", "x", TARGET, ""));
        assertScores(svm, svm.results().resolve(RankBy.DEFAULT), x -> x);
        assertScores(svm, svm.results().resolve(new RankBy("0", null, false)), x -> 1 - x);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GradientBoostingSigmoid",
                "RandomForestSigmoid",
                "DecisionTreeIsotonic",
                "LinearSVCIsotonic",
                "StackingEnsemble"
            })
    void calibratedAndStackedPipelinesGiveScikitLearnsProbabilities(String name) throws IOException {
        Path pipelines = Corpus.shared("pmml/pipelines");
        PmmlModel model = PmmlModel.load(PmmlModel.read(
                new ByteArrayInputStream(Files.readAllBytes(pipelines.resolve(name + "Audit.pmml.gz")))));
        List<Map<String, String>> rows = Corpus.table(pipelines.resolve("Audit.csv"));
        List<Map<String, String>> expected = Corpus.table(pipelines.resolve(name + "Audit.expected.csv"));
        Batch batch = CorpusTest.score(
                model.scorer(new Scorer.Request(model.results().require("probability(1)"), List.of())), rows);
        for (int row = 0; row < rows.size(); row++) {
            assertThat(batch.scoreOf(row))
                    .isCloseTo(Double.parseDouble(expected.get(row).get("probability(1)")), within(1e-12));
        }
    }
}
