package dev.shortlist.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.primitives.Bytes;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.load.PmmlModel;
import dev.shortlist.text.TextFormat;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PmmlModelTest {
    private static final String ABOVE_TEN = "<SimplePredicate field='x' operator='greaterThan' value='10'/>";

    /** The score of one row, or its reject as text; the same under both engines. */
    private static Object answer(byte[] pmml, RankBy rankBy, Consumer<InputColumn> cell) {
        PmmlModel model = PmmlModel.load(pmml);
        Scorer compiled = model.scorer(new Scorer.Request(model.results().resolve(rankBy), List.of()));
        assertThat(compiled.engineName()).as(compiled.reason()).isEqualTo("compiled");
        List<Object> answers = Stream.of(compiled, compiled.onReference("asked"))
                .map(scorer -> {
                    Batch batch = scorer.newBatch(TextFormat.CSV, 1);
                    cell.accept(batch.column(0));
                    batch.score(1);
                    return batch.rejectOf(0) == null
                            ? (Object) batch.scoreOf(0)
                            : batch.rejectOf(0).toString();
                })
                .toList();
        assertThat(answers.get(0)).isEqualTo(answers.get(1));
        return answers.get(0);
    }

    private static Object answer(byte[] pmml, String cell) {
        return answer(pmml, RankBy.DEFAULT, column -> column.setText(0, cell));
    }

    private static String equalTo(String value) {
        return "<SimplePredicate field='x' operator='equal' value='" + value + "'/>";
    }

    @ParameterizedTest
    @CsvSource({"integer,1,0", "double,1.0,0.0", "string,yes,no", "string,TRUE,FALSE", "boolean,true,false"})
    void thePositiveClassIsTakenWhereverItStands(String type, String positive, String negative) {
        assertThat((Double) answer(Pmml.logistic(type, positive, negative), "2"))
                .isCloseTo(0.8807970779778823, within(1e-15));
        assertThat((Double) answer(Pmml.logistic(type, negative, positive), "2"))
                .isCloseTo(0.1192029220221177, within(1e-15));
    }

    @Test
    void aClassIsFoundHoweverItsNumberIsSpelled() {
        assertThat(answer(
                        Pmml.logistic("double", "1.0", "2.0"),
                        new RankBy("1", null, false),
                        column -> column.setLong(0, 0)))
                .isEqualTo(0.5);
    }

    @Test
    void otherClassesMustBeNamedAndUnknownOnesAreRefused() {
        Results results = PmmlModel.load(Pmml.logistic("string", "good", "bad")).results();
        assertThatThrownBy(() -> results.resolve(RankBy.DEFAULT))
                .hasMessageContainingAll("Say what to rank by", "good, bad");
        assertThatThrownBy(() -> results.resolve(new RankBy("ugly", null, false)))
                .hasMessageContainingAll("no class \"ugly\"", "good, bad");
    }

    @Test
    void aRegressionRefusesToRankByAClass() {
        assertThatThrownBy(() -> PmmlModel.load(Pmml.sumOf("x")).results().resolve(new RankBy("1", null, false)))
                .hasMessageContainingAll("gives no probabilities", "prediction");
    }

    @Test
    void flagsAndNumbersTakeTheSpellingOfTheModelsCategories() {
        byte[] logical = Pmml.stump(Pmml.category("x", "string", "FALSE", "TRUE"), "", equalTo("TRUE"));
        assertThat(answer(logical, RankBy.DEFAULT, column -> column.setBoolean(0, true)))
                .isEqualTo(1.0);
        assertThat(answer(logical, "true")).isEqualTo(1.0);
        byte[] codes = Pmml.stump(Pmml.category("x", "string", "1", "2"), "", equalTo("1"));
        assertThat(answer(codes, RankBy.DEFAULT, column -> column.setDouble(0, 1.0)))
                .isEqualTo(1.0);
        assertThat(answer(codes, "1.0")).isEqualTo(1.0);
    }

    @Test
    void letterCaseIsIgnoredOnlyWhereTheModelListsEveryValue() {
        assertThat(answer(Pmml.stump(Pmml.category("x", "string", "North", "South"), "", equalTo("North")), "NORTH"))
                .isEqualTo(1.0);
        assertThat(answer(Pmml.stump(Pmml.category("x", "string"), "", equalTo("a")), "A"))
                .isEqualTo(0.0);
    }

    @Test
    void textAsBytesFindsTheCategoryThatItDoesAsAString() {
        Random random = new Random(5);
        List<String> texts = random.ints(3000, 0, 30)
                .mapToObj(length -> random.ints(length, 0, 9)
                        .mapToObj(letter -> letter == 0 ? "é" : "a")
                        .collect(joining()))
                .toList();
        String members =
                texts.stream().limit(400).filter(text -> !text.isEmpty()).collect(joining(" "));
        PmmlModel model = PmmlModel.load(Pmml.stump(
                Pmml.category("x", "string"),
                "",
                "<SimpleSetPredicate field='x' booleanOperator='isIn'><Array type='string'>" + members
                        + "</Array></SimpleSetPredicate>"));
        Batch batch = model.scorer(new Scorer.Request(model.results().resolve(RankBy.DEFAULT), List.of()))
                .newBatch(TextFormat.TYPED, texts.size());
        for (int row = 0; row < texts.size(); row++) {
            batch.column(0)
                    .setUtf8(
                            row,
                            ("?" + texts.get(row) + "a".repeat(random.nextInt(9))).getBytes(UTF_8),
                            1,
                            texts.get(row).getBytes(UTF_8).length);
        }
        batch.score(texts.size());
        assertThat(IntStream.range(0, texts.size()).mapToObj(batch::scoreOf))
                .isEqualTo(texts.stream()
                        .map(text -> (" " + members + " ").contains(" " + text + " ") ? 1.0 : 0.0)
                        .toList());
    }

    @Test
    void aFloatInputIsRoundedBeforeItMeetsAThreshold() {
        byte[] model = Pmml.stump(
                Pmml.number("x", "float", ""), "", "<SimplePredicate field='x' operator='lessThan' value='0.1'/>");
        assertThat(answer(model, RankBy.DEFAULT, column -> column.setDouble(0, 0.0999999999)))
                .isEqualTo(0.0);
        assertThat(answer(model, RankBy.DEFAULT, column -> column.setDouble(0, Math.nextDown(0.1f))))
                .isEqualTo(1.0);
    }

    @Test
    void nanBlankAndMarkersAreMissingUnlessTheModelListsThem() {
        byte[] number = Pmml.stump(Pmml.number("x", "double", ""), "missingValueReplacement='11'", ABOVE_TEN);
        assertThat(answer(number, RankBy.DEFAULT, column -> column.setDouble(0, Double.NaN)))
                .isEqualTo(1.0);
        assertThat(Stream.of("", " ", "NA", "N/A", "NULL").map(cell -> answer(number, cell)))
                .containsOnly(1.0);
        assertThat(answer(Pmml.stump(Pmml.category("x", "string", "NA", "US"), "", equalTo("NA")), "NA"))
                .isEqualTo(1.0);
    }

    @Test
    void aRowWithNoPredictionIsARejectAndNeverZero() {
        assertThat(answer(Pmml.sumOf("x"), "")).isEqualTo("x is missing, and the model gave no score");
        assertThat(answer(Pmml.sumOf("x"), RankBy.DEFAULT, column -> column.setDouble(0, Double.POSITIVE_INFINITY)))
                .isEqualTo("prediction is infinite");
    }

    @Test
    void invalidValuesAreRejectsThatShowWhatIsValid() {
        assertThat(answer(Pmml.stump(Pmml.category("x", "string", "FR", "US"), "", equalTo("US")), "XK"))
                .isEqualTo("x \"XK\" is not one of the model's values (FR, US)");
        assertThat(answer(
                        Pmml.stump(
                                Pmml.number(
                                        "x",
                                        "double",
                                        "<Interval closure='closedClosed' leftMargin='0' rightMargin='99'/>"),
                                "",
                                ABOVE_TEN),
                        "99.5"))
                .isEqualTo("x \"99.5\" is outside the model's valid range [0, 99]");
    }

    @Test
    void aCellThatWillNotConvertIsARejectEvenWhereInvalidMeansMissing() {
        byte[] model = Pmml.stump(Pmml.number("x", "integer", ""), "invalidValueTreatment='asMissing'", ABOVE_TEN);
        assertThat(answer(model, "ten")).isEqualTo("x \"ten\" is not a number");
        assertThat(answer(model, "10.5")).isEqualTo("x \"10.5\" is not a whole number");
        assertThat(answer(model, RankBy.DEFAULT, column -> column.setLong(0, 4_294_967_307L)))
                .isEqualTo("x \"4294967307\" is too large for the model's 32-bit integers");
        assertThat(answer(model, RankBy.DEFAULT, column -> column.setDecimal(0, new BigDecimal("11.000"))))
                .isEqualTo(1.0);
    }

    @Test
    void datesCompareByTimeHoweverTheyAreSpelled() {
        PmmlModel model = PmmlModel.load(Pmml.stump(
                "<DataField name='x' optype='continuous' dataType='dateTime'/>",
                "",
                "<SimplePredicate field='x' operator='greaterThan' value='2024-03-01T12:00:00'/>"));
        Scorer scorer = model.scorer(new Scorer.Request(model.results().resolve(RankBy.DEFAULT), List.of()));
        assertThat(scorer.isCompiled()).as(scorer.reason()).isTrue();
        Batch batch = scorer.newBatch(TextFormat.CSV, 3);
        batch.column(0).setText(0, "2024-03-01 12:00:01");
        batch.column(0).setText(1, "2024-03-01T13:30:00+02:00");
        batch.column(0).setDate(2, LocalDate.of(2024, 3, 2));
        batch.score(3);
        IntStream.range(0, 3).forEach(batch::verify);
        assertThat(IntStream.range(0, 3).mapToObj(batch::scoreOf)).containsExactly(1.0, 0.0, 1.0);
    }

    @Test
    void badMarkupIsRefusedWithItsElementAndLine() {
        String category = Pmml.category("x", "string", "a");
        assertThatThrownBy(() -> PmmlModel.load(
                        Pmml.stump(category, "", "<SimplePredicate field='x' operator='greaterOrEqual' value='a'/>")))
                .hasMessageContainingAll("element SimplePredicate at line 4", "categorical");
        assertThatThrownBy(() -> PmmlModel.load(
                        Pmml.stump(category, "", "<SimplePredicate field='z' operator='equal' value='a'/>")))
                .hasMessageContainingAll("element SimplePredicate at line 4", "\"z\" is not defined");
        assertThatThrownBy(() -> PmmlModel.load(Pmml.stump(Pmml.number("x", "integer", ""), "", equalTo("3.5"))))
                .hasMessageContainingAll("line 4", "\"3.5\" is not a value");
        assertThatThrownBy(() -> PmmlModel.load(
                        "<PMML xmlns='http://www.dmg.org/PMML-4_4' version='4.4'>\n<Header>".getBytes(UTF_8)))
                .hasMessageContainingAll("not valid PMML", "line 2");
        assertThatThrownBy(() -> PmmlModel.load("id,score".getBytes(UTF_8)))
                .isInstanceOf(ShortlistException.class)
                .hasMessageContaining("not valid PMML");
    }

    private static byte[] derived(String fields) {
        return Pmml.file(
                Pmml.number("x", "double", ""),
                "<RegressionModel functionName='regression'>" + Pmml.schema("x") + "<LocalTransformations>" + fields
                        + "</LocalTransformations><RegressionTable intercept='0'><NumericPredictor name='d' coefficient='1'/></RegressionTable></RegressionModel>");
    }

    @Test
    void aFileCannotLoadClassesReadFilesRecurseOrNestWithoutEnd() {
        String field = "<DerivedField name='d' optype='continuous' dataType='double'>%s</DerivedField>";
        assertThatThrownBy(() -> PmmlModel.load(
                        derived(field.formatted("<Apply function='java.lang.Thread'><FieldRef field='x'/></Apply>"))))
                .hasMessageContaining("neither in the PMML standard");
        assertThatThrownBy(() -> PmmlModel.load(derived(field.formatted("<FieldRef field='d'/>"))))
                .hasMessageContaining("in terms of itself");
        assertThatThrownBy(() -> PmmlModel.load(derived(field.formatted(
                        "<Apply function='abs'>".repeat(600) + "<FieldRef field='x'/>" + "</Apply>".repeat(600)))))
                .hasMessageContaining("limit of 500");
        assertThatThrownBy(() -> PmmlModel.load(
                        ("<!DOCTYPE PMML [<!ENTITY e SYSTEM 'file:///nothing'>]>" + new String(Pmml.sumOf("x"), UTF_8))
                                .getBytes(UTF_8)))
                .hasMessageContaining("DOCTYPE is not allowed");
    }

    @Test
    void aSegmentsOwnReplacementHoldsAfterASegmentWithoutOne() {
        String segment =
                "<Segment><True/><TreeModel functionName='regression' noTrueChildStrategy='returnLastPrediction'>%s<Node score='0'><True/><Node score='1'>"
                        + ABOVE_TEN + "</Node></Node></TreeModel></Segment>";
        byte[] model = Pmml.file(
                Pmml.number("x", "double", ""),
                "<MiningModel functionName='regression'>" + Pmml.schema("x")
                        + "<Segmentation multipleModelMethod='sum'>" + segment.formatted(Pmml.schema("x"))
                        + segment.formatted(Pmml.schema("<MiningField name='x' missingValueReplacement='11'/>"))
                        + "</Segmentation></MiningModel>");
        assertThat(answer(model, "")).isEqualTo(1.0);
    }

    @Test
    void embeddedTestRowsAreRun() {
        String rows =
                "<ModelVerification><VerificationFields><VerificationField field='x'/><VerificationField field='y'/></VerificationFields><InlineTable><row><x>2</x><y>%s</y></row></InlineTable></ModelVerification></RegressionModel>";
        Function<String, byte[]> expecting = label -> new String(Pmml.logistic("string", "yes", "no"), UTF_8)
                .replace("</RegressionModel>", rows.formatted(label))
                .getBytes(UTF_8);
        assertThat(PmmlModel.load(expecting.apply("yes")).isVerified()).isTrue();
        assertThat(PmmlModel.load(Pmml.sumOf("x")).isVerified()).isFalse();
        assertThatThrownBy(() -> PmmlModel.load(expecting.apply("no"))).hasMessageContaining("fails the test rows");
    }

    @Test
    void threeThousandInputsLoadAndAnUnreadOneIsNotAskedFor() {
        assertThat(PmmlModel.load(Pmml.sumOf(
                                IntStream.range(0, 3000).mapToObj(i -> "x" + i).toArray(String[]::new)))
                        .inputs())
                .hasSize(3000);
        byte[] unread = new String(Pmml.sumOf("x", "z"), UTF_8)
                .replace("<NumericPredictor name='z' coefficient='1'/>", "")
                .getBytes(UTF_8);
        assertThat(PmmlModel.load(unread).inputs()).extracting(Input::name).containsExactly("x");
    }

    @Test
    void markupThatTheCompilerDoesNotKnowSendsTheModelToJpmml() {
        PmmlModel model = PmmlModel.load(Pmml.stump(
                "<DataField name='x' optype='ordinal' dataType='string'><Value value='b'/><Value value='a'/></DataField>",
                "",
                "<SimplePredicate field='x' operator='greaterThan' value='b'/>"));
        Scorer scorer = model.scorer(new Scorer.Request(model.results().resolve(RankBy.DEFAULT), List.of()));
        assertThat(scorer.engineName()).isEqualTo("reference");
        assertThat(scorer.reason()).contains("an order among categories", "element SimplePredicate at line 4");
    }

    @Test
    void aScorerThatDiffersFromJpmmlIsCaught() {
        Scorer.Request request = new Scorer.Request(new Result(Result.Kind.PROBABILITY, "yes"), List.of());
        Scorer right = PmmlModel.load(Pmml.logistic("string", "yes", "no")).scorer(request);
        Scorer other = PmmlModel.load(Pmml.logistic("string", "no", "yes")).scorer(request);
        Batch batch =
                new Scorer(right.inputs(), request, other.engine(), right.reference(), "").newBatch(TextFormat.CSV, 1);
        batch.column(0).setDouble(0, 1e-9);
        batch.score(1);
        assertThatThrownBy(() -> batch.verify(0))
                .isInstanceOf(Disagreement.class)
                .hasMessageContainingAll("0.49999999975", "0.50000000025");
    }

    @Test
    void gzipIsReadAndABombIsRefused() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(new byte[1 << 20]);
        }
        assertThat(PmmlModel.read(new ByteArrayInputStream(zipped.toByteArray())))
                .hasSize(1 << 20);
        byte[] bomb =
                Bytes.concat(Collections.nCopies(257, zipped.toByteArray()).toArray(byte[][]::new));
        assertThatThrownBy(() -> PmmlModel.read(new ByteArrayInputStream(bomb)))
                .hasMessageContaining("limit of 256 MiB");
    }

    @Test
    void trueAndFalseAreTheCategoriesOneAndZeroOfAModelThatKnowsOnlyThose() {
        PmmlModel model = PmmlModel.load(Pmml.stump(
                Pmml.category("x", "string", "0", "1"), "", "<SimplePredicate field='x' operator='equal' value='1'/>"));
        Batch batch = model.scorer(new Scorer.Request(model.results().resolve(RankBy.DEFAULT), List.of()))
                .newBatch(TextFormat.CSV, 2);
        batch.column(0).setText(0, "True");
        batch.column(0).setText(1, "False");
        batch.score(2);
        assertThat(List.of(batch.scoreOf(0), batch.scoreOf(1))).containsExactly(1.0, 0.0);
    }
}
