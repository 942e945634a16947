package dev.shortlist.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.primitives.Doubles;
import dev.shortlist.model.load.PmmlModel;
import dev.shortlist.text.TextFormat;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the compiler leaves to JPMML, what JPMML lacks, and what is repaired or refused. */
class ForeignMarkupTest {
    private static final String TEXT = Pmml.category("x", "string");

    /** A regression whose score is the derived field d. */
    private static byte[] derived(String dataFields, String fields, String... inputs) {
        return Pmml.file(
                dataFields,
                "<RegressionModel functionName='regression'>" + Pmml.schema(inputs) + "<LocalTransformations>" + fields
                        + "</LocalTransformations><RegressionTable intercept='0'><NumericPredictor name='d' coefficient='1'/></RegressionTable></RegressionModel>");
    }

    private static String field(String name, String type, String expression) {
        return "<DerivedField name='" + name + "' optype='" + (type.equals("string") ? "categorical" : "continuous")
                + "' dataType='" + type + "'>" + expression + "</DerivedField>";
    }

    private static String apply(String function, String... operands) {
        return "<Apply function='" + function + "'>"
                + Stream.of(operands)
                        .map(operand -> operand.startsWith("<")
                                ? operand
                                : operand.startsWith("$")
                                        ? "<FieldRef field='" + operand.substring(1) + "'/>"
                                        : "<Constant>" + operand + "</Constant>")
                        .collect(joining())
                + "</Apply>";
    }

    /** @param rows the cells of each, between bars; a reject scores null */
    private static List<Double> scores(byte[] pmml, RankBy rankBy, String engine, List<String> rows) {
        PmmlModel model = PmmlModel.load(pmml);
        Scorer scorer = model.scorer(new Scorer.Request(model.results().resolve(rankBy), List.of()));
        assertThat(scorer.engineName()).as(scorer.reason()).isEqualTo(engine);
        Batch batch = scorer.newBatch(TextFormat.CSV, rows.size());
        for (int row = 0; row < rows.size(); row++) {
            String[] cells = rows.get(row).split("[|]", -1);
            for (int input = 0; input < cells.length; input++) {
                batch.column(input).setText(row, cells[input]);
            }
        }
        batch.score(rows.size());
        IntStream.range(0, Math.min(rows.size(), 100)).forEach(batch::verify);
        return IntStream.range(0, rows.size())
                .mapToObj(row -> batch.rejectOf(row) == null ? batch.scoreOf(row) : null)
                .toList();
    }

    private static List<Double> compiled(byte[] pmml, String... rows) {
        return scores(pmml, RankBy.DEFAULT, "compiled", List.of(rows));
    }

    @Test
    void textThatTheModelNeverMentionsKeepsItsSpellingThroughSeveralFunctions() {
        byte[] pmml = derived(
                TEXT + Pmml.category("y", "string"),
                field("upper", "string", apply("uppercase", "$x"))
                        + field("same", "boolean", apply("equal", "$upper", "$y"))
                        + field("d", "double", apply("if", "$same", apply("stringLength", "$upper"), "-1")),
                "x",
                "y");

        assertThat(compiled(pmml, "abc|ABC", "abc|ABD", "wxyz|WXYZ", "|A", "abc|ABC"))
                .containsExactly(3.0, -1.0, 4.0, null, 3.0);
    }

    @Test
    void moreDistinctValuesThanAreRememberedAreStillRight() {
        byte[] pmml = derived(TEXT, field("d", "integer", apply("substring", "$x", "2", "9")), "x");
        int[] numbers = IntStream.concat(IntStream.range(0, 140_000), IntStream.range(0, 1000))
                .toArray();

        assertThat(scores(
                        pmml,
                        RankBy.DEFAULT,
                        "compiled",
                        IntStream.of(numbers).mapToObj(number -> "n" + number).toList()))
                .isEqualTo(IntStream.of(numbers).asDoubleStream().boxed().toList());
    }

    @Test
    void aModelThatTakesNoProbeStillScoresAndAValueThatItCannotConvertIsAReject() {
        byte[] pmml =
                derived(TEXT, field("d", "integer", apply("replace", apply("concat", "!", "$x"), "^!C", "0")), "x");

        assertThat(compiled(pmml, "C12", "D12")).containsExactly(12.0, null);
        assertThat(compiled(
                        derived(
                                Pmml.number("x", "double", ""),
                                field("d", "double", apply("sqrt", apply("-", "$x", "1000"))),
                                "x"),
                        "1004",
                        "3"))
                .containsExactly(2.0, null);
    }

    @Test
    void daysAndSecondsAreCountedFromBefore1970Too() {
        String moment = "<DataField name='x' optype='continuous' dataType='dateTime'/>";

        assertThat(compiled(
                        derived(moment, field("d", "integer", apply("dateDaysSinceYear", "$x", "1960")), "x"),
                        "1960-01-02 23:59:59",
                        "1959-12-31 12:00",
                        "9999-12-31 23:59:59.999999"))
                .containsExactly(1.0, -1.0, (double)
                        ChronoUnit.DAYS.between(LocalDate.of(1960, 1, 1), LocalDate.of(9999, 12, 31)));
        assertThat(compiled(
                        derived(moment, field("d", "integer", apply("dateSecondsSinceMidnight", "$x")), "x"),
                        "1960-01-02 00:01:05.9"))
                .containsExactly(65.0);
    }

    @Test
    void aTableIsLookedUpBySeveralColumns() {
        String table =
                "<MapValues outputColumn='v' dataType='double' defaultValue='0' mapMissingTo='-1'><FieldColumnPair field='x' column='a'/><FieldColumnPair field='y' column='b'/><InlineTable>"
                        + "<row><a>p</a><b>1</b><v>10</v></row><row><a>p</a><b>2</b><v>20</v></row><row><a>q</a><b>1</b><v>30</v></row></InlineTable></MapValues>";

        assertThat(compiled(
                        derived(TEXT + Pmml.category("y", "integer"), field("d", "double", table), "x", "y"),
                        "p|1",
                        "p|2",
                        "q|1",
                        "q|2",
                        "r|1",
                        "p|3",
                        "|1"))
                .containsExactly(10.0, 20.0, 30.0, 0.0, 0.0, 0.0, -1.0);
    }

    /** Three leaves with 3 of 10, 24 of 30 and 6 of 60; the first two share a parent of 50 records. */
    private static byte[] tree(String strategy) {
        String node =
                "<Node score='no' recordCount='%d'><SimplePredicate field='%s' operator='%s' value='0'/><ScoreDistribution value='yes' recordCount='%d'/><ScoreDistribution value='no' recordCount='%d'/>%s</Node>";
        return Pmml.file(
                Pmml.number("x", "double", "")
                        + Pmml.number("z", "double", "")
                        + Pmml.category("y", "string", "yes", "no"),
                "<TreeModel functionName='classification' missingValueStrategy='" + strategy + "'>"
                        + Pmml.schema("x", "z", "<MiningField name='y' usageType='target'/>") + "<Node><True/>"
                        + node.formatted(
                                50,
                                "x",
                                "greaterThan",
                                30,
                                20,
                                node.formatted(10, "z", "greaterThan", 3, 7, "")
                                        + node.formatted(30, "z", "lessOrEqual", 24, 6, ""))
                        + node.formatted(60, "x", "lessOrEqual", 6, 54, "") + "</Node></TreeModel>");
    }

    @Test
    void aMissingValueFollowsEveryBranchThatItMightTake() {
        List<String> rows = List.of("1|1", "1|", "|1", "|");

        assertThat(Doubles.toArray(scores(tree("weightedConfidence"), RankBy.DEFAULT, "reference", rows)))
                .containsExactly(
                        new double[] {0.3, 27 / 40.0, (50 * 0.3 + 60 * 0.1) / 110, (50 * 27 / 40.0 + 6) / 110},
                        within(1e-15));
        assertThat(Doubles.toArray(scores(tree("aggregateNodes"), RankBy.DEFAULT, "reference", rows)))
                .containsExactly(new double[] {0.3, 27 / 40.0, 9 / 70.0, 33 / 100.0}, within(1e-15));
    }

    @Test
    void aLeafWithoutRecordsHasNoWeight() {
        for (String strategy : List.of("weightedConfidence", "aggregateNodes")) {
            byte[] pmml = new String(tree(strategy), UTF_8)
                    .replaceAll("recordCount='(10|3|7)'", "recordCount='0'")
                    .getBytes(UTF_8);
            assertThat(scores(pmml, RankBy.DEFAULT, "reference", List.of("1|", "1|1")))
                    .containsExactly(0.8, 0.0);
        }
    }

    @Test
    void aClassifierThatGivesNoProbeAPredictionStillKnowsItsClasses() {
        String area = field("area", "string", apply("substring", apply("concat", "!", "$x"), "2", "2"))
                + field(
                        "d",
                        "double",
                        "<MapValues outputColumn='v' dataType='double'><FieldColumnPair field='area' column='a'/><InlineTable><row><a>AB</a><v>0</v></row></InlineTable></MapValues>");
        byte[] pmml = Pmml.file(
                TEXT + Pmml.category("y", "string"),
                "<RegressionModel functionName='classification' normalizationMethod='logit'>"
                        + Pmml.schema("x", "<MiningField name='y' usageType='target'/>")
                        + "<LocalTransformations>" + area
                        + "</LocalTransformations><RegressionTable intercept='0' targetCategory='yes'><NumericPredictor name='d' coefficient='1'/></RegressionTable>"
                        + "<RegressionTable intercept='0' targetCategory='no'/></RegressionModel>");
        assertThat(compiled(pmml, "AB1 2CD", "ZZ9")).containsExactly(0.5, null);
    }

    private static byte[] ensemble(String method, String outputs, String member) {
        return Pmml.file(
                Pmml.number("x", "double", ""),
                "<MiningModel functionName='regression'>" + Pmml.schema("x") + "<Output>" + outputs
                        + "</Output><Segmentation multipleModelMethod='" + method + "'><Segment><True/>" + member
                        + "</Segment></Segmentation></MiningModel>");
    }

    @Test
    void anEnsembleMayUseTheResidualOrTheReasonCodeOfItsMember() {
        assertThat(compiled(
                        ensemble(
                                "modelChain",
                                "<OutputField name='size' optype='continuous' dataType='double' feature='transformedValue'>"
                                        + apply("abs", "$r") + "</OutputField>",
                                "<RegressionModel functionName='regression'>" + Pmml.schema("x")
                                        + "<Output><OutputField name='r' dataType='double' feature='residual'/></Output>"
                                        + "<RegressionTable intercept='1'><NumericPredictor name='x' coefficient='1'/></RegressionTable></RegressionModel>"),
                        "2"))
                .containsExactly(3.0);
        assertThat(PmmlModel.load(
                                ensemble(
                                        "selectFirst",
                                        "<OutputField name='why' dataType='string' feature='reasonCode'/>",
                                        "<Scorecard functionName='regression'>" + Pmml.schema("x")
                                                + "<Characteristics><Characteristic reasonCode='low' baselineScore='9'><Attribute partialScore='1'>"
                                                + "<SimplePredicate field='x' operator='isNotMissing'/></Attribute></Characteristic></Characteristics></Scorecard>"))
                        .results()
                        .find("why"))
                .isPresent();
    }

    @Test
    void anIntervalWithoutEndsHoldsEveryNumber() {
        String all = "<Interval closure='openOpen' leftMargin='-INF' rightMargin='INF'/>";

        assertThat(compiled(
                        derived(
                                Pmml.number("x", "double", all),
                                field(
                                        "d",
                                        "double",
                                        "<Discretize field='x' dataType='double'><DiscretizeBin binValue='7'>" + all
                                                + "</DiscretizeBin></Discretize>"),
                                "x"),
                        "-1e300",
                        "1e300"))
                .containsExactly(7.0, 7.0);
    }

    private static byte[] withOutputs(String outputs) {
        return new String(Pmml.logistic("string", "yes", "no"), UTF_8)
                .replace("</MiningSchema>", "</MiningSchema><Output>" + outputs + "</Output>")
                .getBytes(UTF_8);
    }

    @Test
    void whatIsMadeOfAResidualGoesWithIt() {
        assertThat(compiled(
                        withOutputs(
                                "<OutputField name='r' dataType='double' feature='residual' value='yes'/><OutputField name='size' optype='continuous' dataType='double' feature='transformedValue'>"
                                        + apply("abs", "$r") + "</OutputField>"),
                        "0"))
                .containsExactly(0.5);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "<OutputField name='o' dataType='dubble' feature='probability'/>|its dataType is \"dubble\", which is none of: string, integer",
                "<OutputField name='o' dataType='double' feature='probability'  rannk='2'/>|may be meant as rank",
                "<OutputField name='o' dataType='double' feature='transformedValue'><Apply function='abs'><Constant dataType='double'>abc</Constant></Apply></OutputField>|is not a value of type double",
                "<Foo/>|PMML has no such element",
                "<OutputField name='o' dataType='string' feature='reasonCode'/>|an output asks for its reason code",
                "<OutputField name='o' dataType='double' feature='transformedValue'/>|lacks an expression",
                "<OutputField name='o' dataType='double' feature='probability' value='yes'/><OutputField name='o' dataType='double' feature='probability' value='no'/>|\"o\""
            })
    void aRefusalSaysWhatIsWrongInPlainWords(String outputs, String words) {
        assertThatThrownBy(() -> PmmlModel.load(withOutputs(outputs)))
                .hasMessageContaining(words)
                .message()
                .doesNotContainPattern("is not valid(?! PMML)|Exception|java[.]|jpmml[.]");
    }

    @Test
    void aKeywordInAnotherLetterCaseMeansTheSame() {
        String pmml = new String(Pmml.logistic("string", "yes", "no"), UTF_8);
        assertThat(pmml).contains("logit");
        assertThat(compiled(pmml.replace("logit", "Logit").getBytes(UTF_8), "0"))
                .containsExactly(0.5);
    }
}
