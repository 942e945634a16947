package dev.shortlist.scorer;

import static dev.shortlist.scorer.LocalSpark.SESSION;
import static dev.shortlist.scorer.LocalSpark.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.model.Pmml;
import dev.shortlist.model.load.ModelFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.feature.SQLTransformer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.types.Metadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScorerTest {
    private static final Scorer SUM = Scorer.load(Pmml.sumOf("a", "total_spend"));
    private static final Scorer LOGISTIC = Scorer.load(Pmml.logistic("string", "yes", "no"));

    @TempDir
    Path directory;

    @Test
    void everyRowIsKeptInOrderAndABadRowSaysWhy() {
        Dataset<Row> rows = SESSION.sql("""
                select id, case id when 1 then 'abc' when 2 then '1,234' when 3 then null else string(id) end A, 0.5 `Total Spend`
                from range(0, 3000, 1, 2)""");
        Dataset<Row> scored = SUM.transform(rows);
        assertThat(scored.columns()).containsExactly("id", "A", "Total Spend", "score", "reject_reason");
        List<String> lines = lines(scored);
        assertThat(lines.subList(0, 4))
                .containsExactly(
                        "0|0|0.5|0.5|null",
                        "1|abc|0.5|null|a \"abc\" is not a number",
                        "2|1,234|0.5|null|a \"1,234\" can be read in more than one way; convert the column from text first",
                        "3|null|0.5|null|a is missing, and the model gave no score");
        assertThat(lines.subList(4, lines.size()))
                .isEqualTo(IntStream.range(4, 3000)
                        .mapToObj(id -> id + "|" + id + "|0.5|" + id + ".5|null")
                        .toList());
        assertThat(lines(SUM.transform(rows.where("id < 0")))).isEmpty();
    }

    @Test
    void columnsOfEveryTypeComeBackUnchanged() {
        Dataset<Row> rows = SESSION.sql("""
                select id a, 1 total_spend, string(x'ff00fe') broken, date'1582-10-10' gap, timestamp'1500-03-01 01:02:03.456789' old,
                  timestamp_ntz'2027-03-14 02:30' skipped, 1.10 price, array('x', null) list, map(1, 'y') pairs, named_struct('z', date'2027-01-01') nested,
                  'Ab' collate utf8_lcase folded, null nothing, x'01' bytes, interval 3 days span, 1 twice, 2 twice, 3 `with.dot`, 4 _0
                from range(2)""")
                .select(functions.col("*"), functions.lit(5).as("noted", Metadata.fromJson("{\"comment\": \"kept\"}")));
        Dataset<Row> back = SUM.transform(rows).drop("score", "reject_reason");
        assertThat(back.schema()).isEqualTo(rows.schema());
        String[] asText = {"to_json(struct(*))", "hex(broken)", "string(gap)", "unix_micros(old)"};
        assertThat(lines(back.selectExpr(asText))).isEqualTo(lines(rows.selectExpr(asText)));
    }

    /** Each model scores 1 only if the cell arrives as the given value. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            double   | 7          | tinyint(7)
            double   | 7          | 7L
            double   | 0.1        | 0.10BD
            float    | 0.1        | 0.1F
            double   | 1          | true
            string   | 0.1        | 0.1F
            string   | Zoë        | 'Zoë'
            string   | 2027-01-02 | date'2027-01-02'
            date     | 2027-01-02 | date'2027-01-02'
            dateTime | 2027-01-02T03:04:05 | timestamp'2027-01-02 03:04:05Z'
            dateTime | 2027-01-02T03:04:05 | timestamp_ntz'2027-01-02 03:04:05'
            string   | 0001-01-01T00:00:00 | timestamp'0001-01-01 00:00:00Z'
            """)
    void aCellIsConvertedInTheSameWayByTransformAndSql(String type, String value, String cell) {
        Scorer scorer = Scorer.load(Pmml.stump(
                Pmml.category("x", type), "", "<SimplePredicate field='x' operator='equal' value='" + value + "'/>"));
        Dataset<Row> rows = SESSION.sql("select " + cell + " x from range(1)");
        scorer.register(SESSION, "matches");
        assertThat(lines(scorer.transform(rows).selectExpr("score", "matches(struct(x))")))
                .containsExactly("1.0|1.0");
    }

    @Test
    void optionsChooseTheScoreTheInputsAndTheAddedColumns() {
        Dataset<Row> rows = SESSION.sql("select ln(3) odds, 9 score");
        Scorer chosen = LOGISTIC.withMapping("X", "odds")
                .withClass("no")
                .withScoreColumn("stays")
                .withRejectColumn("why")
                .withExtraOutput("y", "answer")
                .withExtraOutput("probability(yes)", "leaves");
        for (Scorer scorer : List.of(chosen, chosen.withOutput("probability(no)"), chosen.withReferenceEngine())) {
            Dataset<Row> scored = scorer.transform(rows);
            assertThat(scored.columns()).containsExactly("odds", "score", "stays", "why", "answer", "leaves");
            assertThat(lines(scored.selectExpr("round(stays, 12)", "why", "answer", "round(leaves, 12)")))
                    .containsExactly("0.25|null|yes|0.75");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 a, 2 total_spent              | Did you mean "total_spent"? Map it with withMapping("total_spend", "total_spent").
            array(1) a, 2 total_spend       | the column "a" holds array<int>
            1 a, 1 a, 2 total_spend         | has several of that name
            1 a, 2 total_spend, 3 Score     | two columns named "score"
            """)
    void rowsThatCannotBeScoredAreRefusedBeforeAnyJob(String columns, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SUM.transform(SESSION.sql("select " + columns)))
                .withMessageContaining(message);
    }

    @Test
    void aWrongOptionNamesTheChoices() {
        Dataset<Row> rows = SESSION.sql("select 1 x");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> LOGISTIC.withClass("maybe").transform(rows))
                .withMessageContaining("(call withClass): yes, no");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SUM.withMapping("total_spent", "x"))
                .withMessageContaining("Did you mean \"total_spend\"?");
    }

    @Test
    void aModelIsLoadedFromAPathOrAUrl() throws IOException {
        Path file = Files.write(directory.resolve("my model 100% 06:00.pmml"), Pmml.sumOf("x"));
        for (Scorer scorer : List.of(
                Scorer.load(file),
                Scorer.load(file.toString()),
                Scorer.load("file://" + Files.copy(file, directory.resolve("my model.pmml"))))) {
            assertThat(lines(scorer.transform(SESSION.sql("select 2 x")))).containsExactly("2|2.0|null");
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Scorer.load(directory.resolve("gone.pmml")))
                .withMessageContaining("no readable file at");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Scorer.load(new byte[] {(byte) 0x80, 4}))
                .withMessageContaining("pickle");
    }

    @Test
    void aDisagreementWithJpmmlStopsTheJobAndNamesTheWayOut() {
        Scorer scorer = Scorer.load(Pmml.compiledWronglyForInfinity());
        Dataset<Row> rows = SESSION.sql("select double('Infinity') x from range(1)");
        assertThatThrownBy(() -> scorer.transform(rows).collect())
                .hasMessageContainingAll("where JPMML gave 7.0", "withReferenceEngine()");
        assertThat(lines(scorer.withReferenceEngine().transform(rows))).containsExactly("Infinity|7.0|null");
    }

    @Test
    void aSqlFunctionBindsEachStructByItsOwnNames() {
        SUM.register(SESSION, "total");
        assertThat(lines(SESSION.sql("""
                select total(struct(*)), total(struct(10 total_spend, 'x' other, total_spend a)), total_reject_reason(struct(*)), total(null)
                from values ('1', 2), ('b', 3) as t(a, total_spend)""")))
                .containsExactly("3.0|12.0|null|null", "null|13.0|a \"b\" is not a number|null");
        assertThatThrownBy(() ->
                        SESSION.sql("select total(struct(id a)) from range(1)").collect())
                .hasStackTraceContaining("needs \"total_spend\", and the struct has no such column");
        assertThatThrownBy(() -> SESSION.sql("select total(id) from range(1)").collect())
                .hasStackTraceContaining("takes one struct");
    }

    @Test
    void aStreamIsScoredAndKeepsItsWatermark() throws Exception {
        Path in = Files.createDirectory(directory.resolve("in"));
        Dataset<Row> events = SESSION.readStream()
                .schema("a int, total_spend int, at timestamp")
                .csv(in.toString())
                .withWatermark("at", "1 hour");
        StreamingQuery query = SUM.transform(events)
                .groupBy(functions.window(functions.col("at"), "1 day"))
                .sum("score")
                .writeStream()
                .format("memory")
                .queryName("days")
                .start();
        try {
            Files.writeString(in.resolve("1.csv"), "1,2,2027-01-01T10:00:00Z\n3,4,2027-01-01T11:00:00Z\n");
            query.processAllAvailable();
            Files.writeString(in.resolve("2.csv"), "5,6,2027-01-03T10:00:00Z\n");
            query.processAllAvailable();
            assertThat(lines(SESSION.table("days").drop("window"))).containsExactly("10.0");
        } finally {
            query.stop();
        }
    }

    @Test
    void aPipelineIsSavedWithItsModelAndItsOptions() throws IOException {
        Dataset<Row> rows = SESSION.sql("select 3 odds");
        ScorerStage stage = new ScorerStage(LOGISTIC.withMapping("x", "log_odds")
                .withClass("no")
                .withScoreColumn("stays")
                .withExtraOutput("y", "answer"));
        PipelineStage[] stages = {new SQLTransformer().setStatement("select ln(odds) log_odds from __THIS__"), stage};
        String saved = directory.resolve("pipeline").toString();
        new Pipeline().setStages(stages).fit(rows).save(saved);
        PipelineModel loaded = PipelineModel.load(saved);
        assertThat(loaded.stages()[1].uid()).isEqualTo(stage.uid());
        assertThat(lines(loaded.transform(rows).selectExpr("round(stays, 12)", "answer")))
                .containsExactly("0.25|yes");
    }

    @Test
    void aColumnOfCodesForAModelOfLabelsStopsTheJobThoughOneOddCellDoesNot() {
        Scorer scorer = Scorer.load(Pmml.stump(
                Pmml.category("x", "string", "red", "blue"),
                "invalidValueTreatment='asMissing'",
                "<SimplePredicate field='x' operator='equal' value='red'/>"));
        assertThatThrownBy(() -> scorer.transform(SESSION.sql("select string(id % 2) x from range(0, 200, 1, 1)"))
                        .collect())
                .hasMessageContaining("as labels (red, blue), and the column holds codes");
        assertThat(scorer.transform(SESSION.sql("select if(id = 0, '1', null) x from range(0, 200, 1, 1)"))
                        .collectAsList())
                .hasSize(200);
    }

    @Test
    void aModelThatAnExecutorHasLoadedIsNotFetchedAgain() {
        ModelFile file = ModelFile.of(Pmml.sumOf("x"));
        ShippedModel shipped = ShippedModel.of(
                SESSION, file, Options.DEFAULT.request(file.model().results()), false);
        shipped.pmml().destroy();
        assertThat(shipped.load()).isSameAs(file.model());
    }
}
