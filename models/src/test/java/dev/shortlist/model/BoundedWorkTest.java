package dev.shortlist.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.model.load.PmmlModel;
import dev.shortlist.text.TextFormat;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Markup of a few hundred bytes that would keep a core busy for years. The timeout only ends a test that has failed. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BoundedWorkTest {
    private static final String X = "<FieldRef field='x'/>";

    /** A model of the text x, whose score is an expression. */
    private static PmmlModel scoring(String functions, String expression) {
        return PmmlModel.load(
                Pmml.file(
                        Pmml.category("x", "string"),
                        "<TransformationDictionary>" + functions
                                + "<DerivedField name='d' optype='continuous' dataType='double'>" + expression
                                + "</DerivedField></TransformationDictionary><RegressionModel functionName='regression'>"
                                + Pmml.schema("x")
                                + "<RegressionTable intercept='0'><NumericPredictor name='d' coefficient='1'/></RegressionTable></RegressionModel>"));
    }

    private static double score(String expression, String x) {
        PmmlModel model = scoring("", expression);
        Batch batch = model.scorer(new Scorer.Request(model.results().resolve(RankBy.DEFAULT), List.of()))
                .newBatch(TextFormat.TYPED, 1);
        batch.column(0).setText(0, x);
        batch.score(1);
        batch.verify(0);
        return batch.scoreOf(0);
    }

    private static String apply(String function, String... operands) {
        return Arrays.stream(operands)
                .map(each -> each.startsWith("<") ? each : "<Constant>" + each + "</Constant>")
                .collect(joining("", "<Apply function='" + function + "'>", "</Apply>"));
    }

    private static String matches(String pattern) {
        return apply("if", apply("matches", X, pattern), "1", "0");
    }

    @Test
    void aPatternThatWouldBacktrackForeverGetsItsAnswer() {
        assertThat(score(matches("^(.*b){25}$"), "b".repeat(400) + "c")).isZero();
        assertThat(score(matches("^(.*b){25}$"), "b".repeat(25) + "c".repeat(400) + "b"))
                .isOne();
        assertThat(score(apply("stringLength", apply("replace", X, "(.*b){25}d|(c)", "$2$$")), "b".repeat(400) + "c"))
                .isEqualTo(402);
    }

    @Test
    void lookaroundStillWorksAndIsRefusedOnlyWhereItTakesTooLong() {
        assertThat(score(matches("^(?!test).*@"), "anna@example.com")).isOne();
        assertThatThrownBy(() -> score(matches("^(?!test)(.*b){25}$"), "b".repeat(400) + "c"))
                .hasMessageContaining("takes too long to match");
    }

    @Test
    void aSlowPatternOfATextIndexIsRefusedWhenTheModelIsLoaded() {
        String index = "<TextIndex textField='x' x-wordRE='%s'><Constant>b</Constant></TextIndex>";
        assertThat(score(index.formatted("\\w+(?:-\\w+)*"), "a b b-c")).isOne();
        assertThatThrownBy(() -> scoring("", index.formatted("^(.*b){25}$")))
                .hasMessageContaining("takes too long to match");
    }

    @Test
    void functionsThatDoubleTheWorkAtEachStepAreRefused() {
        String functions = IntStream.range(0, 60)
                .mapToObj(i -> "<DefineFunction name='f" + i
                        + "' optype='continuous' dataType='double'><ParameterField name='x'/>"
                        + (i == 0
                                ? apply("stringLength", X)
                                : apply("+", apply("f" + (i - 1), X), apply("f" + (i - 1), X)))
                        + "</DefineFunction>")
                .collect(joining());
        assertThatThrownBy(() -> scoring(functions, apply("f59", X))).hasMessageContaining("limit of 100000 terms");
    }
}
