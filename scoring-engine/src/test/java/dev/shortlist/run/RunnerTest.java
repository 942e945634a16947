package dev.shortlist.run;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.shortlist.catalog.Workspace;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.model.Pmml;
import dev.shortlist.run.plan.Pass;
import dev.shortlist.run.store.RejectReason;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunLease;
import dev.shortlist.run.store.RunOutcome;
import dev.shortlist.run.store.RunResult;
import dev.shortlist.run.store.Runs;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class RunnerTest extends EngineTest {
    private static final String CSV = "{location: data.csv, key: id}";
    private static final String PARQUET = "{location: data, key: id}";

    private static String numbers(int from, int to) {
        return "id,x\n"
                + IntStream.range(from, to).mapToObj(i -> i + "," + i + "\n").collect(joining());
    }

    @Test
    void everyRowIsScoredOrStoredAsARejectWithKeyFieldAndReason() {
        write("data.csv", "id,x\na,1\nb,oops\n,3\nd,\ne,5,6\nf,2\n");
        Run run = scoreByX(CSV, "", "max_rejects: 4");
        assertThat(run.result().rows()).isEqualTo(new RunResult.Rows(6, 2, 4, 0));
        assertThat(keys(run)).containsExactly("f", "a");
        assertThat(rejects(run))
                .containsExactly(
                        "b|x|is not a number|oops",
                        "null|id|is missing, so the row has no key|null",
                        "d|x|is missing, and the model gave no score|null",
                        "e|row|has too many cells for the 2 columns|data.csv, line 6");
    }

    @Test
    void onePercentOfRejectsPassesAndMorePublishesNothing() {
        write("data.csv", numbers(0, 99) + "bad,?\n");
        assertThat(scoreByX(CSV, "", "").status()).isEqualTo(Run.Status.SUCCEEDED);
        write("data.csv", numbers(0, 98) + "bad,?\n");
        Run failed = run("");
        assertThat(failed.failure().message())
                .contains("1 of 99 rows were rejected", "1% allowed", "x is not a number", "--max-rejects");
        assertThat(failed.result().rejectReasons().get(0).examples())
                .containsExactly(new RejectReason.Example("bad", "?"));
        assertThatThrownBy(() -> failed.scores(engine.folder())).hasMessageContaining("has no scores");
    }

    @Test
    void aDuplicatedKeyFailsTheRunEvenAcrossPiecesOrAsAReject() {
        parquet("data/part=1", "select id, 1.0 x from range(0, 50, 1, 1)");
        parquet("data/part=2", "select id, 2.0 x from range(49, 99, 1, 1)");
        assertThat(scoreByX(PARQUET, "", "").failure().message())
                .contains("\"id\" is duplicated", "\"49\" occurs 2 times");
        write("data.csv", "id,x\na,1\nb,2\na,?\n");
        assertThat(scoreByX(CSV, "", "max_rejects: 1").failure().message()).contains("\"a\" occurs 2 times");
    }

    @Test
    void anEmptySegmentSaysSo() {
        write("data.csv", numbers(0, 5));
        assertThat(scoreByX(CSV, "where: x > 9", "").failure().message()).contains("segment is empty", "x > 9");
        parquet("data", "select id, 1.0 x from range(5)");
        assertThat(scoreByX(PARQUET, "where: 1 = 0", "").failure().message()).contains("segment is empty");
    }

    @Test
    void aSegmentThatLostOverAFifthIsPublishedOnlyIfAllowed() {
        write("data.csv", numbers(0, 100));
        scoreByX(CSV, "", "");
        write("data.csv", numbers(0, 80));
        assertThat(run("").status()).isEqualTo(Run.Status.SUCCEEDED);
        write("data.csv", numbers(0, 63));
        assertThat(run("").failure().message()).contains("has 63 rows, and had 80 in run 2", "--allow-shrink");
        assertThat(run("allow_shrink: true").status()).isEqualTo(Run.Status.SUCCEEDED);
    }

    @Test
    void allUnboundInputsAndOtherMistakesAreReportedTogetherBeforeAnyRun() {
        write("data.csv", "id,Total Spent,AGE,Age,x\n1,2,3,4,5\n");
        define(CSV, "keep: [emial], where: regoin = 1", Pmml.sumOf("total_spend", "age", "x", "visits"));
        assertThatThrownBy(() -> run(""))
                .hasMessageContainingAll(
                        "m@1 needs \"total_spend\"",
                        "Did you mean \"Total Spent\"?",
                        "several that it could be: AGE, Age",
                        "needs \"visits\"",
                        "\"emial\"",
                        "\"regoin\"");
        assertThat(engine.runs().list(10, 0)).isEmpty();
    }

    @Test
    void inputsBindByCaseSpacingOrMap() {
        parquet("data", "select id, 1 `Sepal.Length`, 20 AGE, 300 other from range(1)");
        define(PARQUET, "map: {visits: other}", Pmml.sumOf("sepal_length", "age", "visits"));
        assertThat(rows(run(""))).containsExactly(List.of(0L, 321.0, 1L));
    }

    @Test
    void codesWhereTheModelExpectsLabelsAreRefused() {
        byte[] labels = Pmml.stump(
                Pmml.category("x", "string", "north", "south"),
                "invalidValueTreatment='asMissing'",
                "<SimplePredicate field='x' operator='equal' value='north'/>");
        parquet("data", "select id, id % 2 x from range(9)");
        define(PARQUET, "", labels);
        assertThatThrownBy(() -> run("")).hasMessageContainingAll("one of north, south", "holds bigint");
        write("data.csv", numbers(0, 9));
        define(CSV, "", labels);
        assertThat(run("").failure().message()).contains("as labels", "holds codes");
    }

    @Test
    void oneScoreForAllIsWarnedOf() {
        write("data.csv", "id,x\n1,4\n2,4\n");
        assertThat(scoreByX(CSV, "", "").result().warnings())
                .singleElement()
                .asString()
                .contains("same score");
    }

    @Test
    void keysHaveOneTextWhateverTheirTypeOfNumber() {
        parquet("data", "select cast(id as decimal(38, 10)) id, id x from range(10, 12)");
        assertThat(keys(scoreByX(PARQUET, "", ""))).containsExactly("11", "10");
        parquet("data", "select cast(id as double) id, id x from range(3)");
        assertThat(keys(run(""))).containsExactly("2", "1", "0");
    }

    @Test
    void keptColumnsAndOutputsKeepTheirTypesAndSparkReadsThem() {
        parquet(
                "data",
                "select id, 2 x, 'é' t, 1.50 d, 12345678901234567890.5 big, float(0.1) f, true b, date'1990-02-28' day, timestamp'2024-02-29 01:02:03.000004' at, int(null) n, array(1) a from range(1)");
        define(PARQUET, "keep: [t, d, big, f, b, day, at, n, a, y]", Pmml.logistic("string", "yes", "no"));
        Run run = run("");
        List<Object> kept = Arrays.asList(
                "é",
                new BigDecimal("1.50"),
                new BigDecimal("12345678901234567890.5"),
                0.1f,
                true,
                LocalDate.of(1990, 2, 28),
                Instant.parse("2024-02-29T01:02:03.000004Z"),
                null,
                "[1]",
                "yes");
        assertThat(run.result().engine()).isEqualTo("compiled");
        assertThat(rows(run).get(0).subList(3, 13)).isEqualTo(kept);
        Row row = run.scores(engine.folder())
                .rows()
                .dataset(SPARK.session(), engine.folder())
                .first();
        assertThat(IntStream.range(3, 13).mapToObj(row::get)).containsExactlyElementsOf(kept);
    }

    @Test
    void onlyTheNeededPartitionsAndColumnsAreRead() {
        parquet("data/year=2024/region=north", "select id, id x, 'wide' unused from range(3)");
        write("data/year=2024/region=south/part-0.parquet", "PAR1 is not followed by Parquet");
        write("data/year=2025/region=north/part-0.parquet", "PAR1 is not followed by Parquet");
        assertThat(keys(scoreByX(PARQUET, "where: region = 'north' and year < 2025", "")))
                .containsExactly("2", "1", "0");
        try (Pass pass = Pass.of(
                List.of(spec("")), LocalDate.EPOCH, () -> engine.sources().open(spec("").source()), engine.models())) {
            assertThat(pass.rows().dataset().queryExecution().executedPlan().toString())
                    .contains("ReadSchema: struct<id:bigint,x:bigint>");
        }
    }

    @Test
    void aFileThatLacksAnInputStopsTheRun() {
        parquet("data/day=1", "select id, 1 x from range(0, 3, 1, 1)");
        parquet("data/day=2", "select id, 1 renamed from range(3, 6, 1, 1)");
        assertThat(scoreByX(PARQUET, "", "max_rejects: 100%").failure().message())
                .contains("day=2", "has no column \"x\"");
    }

    @Test
    void aFaultOfTheModelFailsTheRunInsteadOfRejectingRows() {
        write("data.csv", "id,x\n1,1\n2,123456\n");
        String rare =
                "<Apply function='if'><Apply function='greaterThan'><Apply function='/'><FieldRef field='x'/><Constant>1000.0</Constant></Apply><Constant>100</Constant></Apply>"
                        + "<Apply function='ln'><FieldRef field='x'/><FieldRef field='x'/></Apply><FieldRef field='x'/></Apply>";
        define(
                CSV,
                "",
                Pmml.file(
                        Pmml.number("x", "double", ""),
                        "<RegressionModel functionName='regression'>" + Pmml.schema("x")
                                + "<LocalTransformations><DerivedField name='d' optype='continuous' dataType='double'>"
                                + rare
                                + "</DerivedField></LocalTransformations><RegressionTable intercept='0'><NumericPredictor name='d' coefficient='1'/></RegressionTable></RegressionModel>"));
        Run run = run("max_rejects: 100%");
        assertThat(run.status()).isEqualTo(Run.Status.FAILED);
        assertThat(run.failure().message()).contains("The model cannot score", "element Apply at line 3");
    }

    @Test
    void aDisagreementOnARealRowSendsTheWholeRunToJpmml() {
        parquet("data", "select id, if(id = 0, double('Infinity'), id) x from range(0, 3, 1, 1)");
        define(PARQUET, "", Pmml.compiledWronglyForInfinity());
        Run run = run("");
        assertThat(run.result().engine()).isEqualTo("reference");
        assertThat(run.result().engineReason()).contains("on a row of this run");
        assertThat(run.result().rows().scored()).isEqualTo(3);
    }

    @Test
    void resumeReadsOnlyUnfinishedAndChangedPiecesAndGivesTheUnbrokenResult() throws IOException {
        write("data/a.csv", numbers(0, 10));
        write("data/b.csv", numbers(10, 20));
        write("data/c.csv", numbers(19, 30));
        Run failed = scoreByX(PARQUET, "", "");
        assertThat(failed.status()).isEqualTo(Run.Status.FAILED);
        write("data/c.csv", numbers(20, 30));
        Path staged = Path.of(address().folder(), Runs.staged(failed.id()));
        List<String> before = Arrays.stream(staged.toFile().list())
                .filter(name -> name.endsWith(".rows"))
                .toList();
        write("data/0.csv", numbers(30, 31));
        Run resumed = resume(failed.id(), options -> options);
        // Each reading of a piece writes a file with a new name, and only those that were published are left.
        assertThat(before)
                .hasSize(3)
                .filteredOn(name -> Files.exists(staged.resolve(name)))
                .hasSize(2);
        assertThat(rows(resumed)).hasSize(31).isEqualTo(rows(run("full: true")));
        assertThat(engine.runs().slowestPieces(resumed.id(), 9))
                .extracting(Runs.PieceTiming::piece, Runs.PieceTiming::rows)
                .contains(tuple("a.csv", 10L), tuple("0.csv", 1L))
                .hasSize(4);
    }

    @Test
    void aLapsedLeaseMeansInterruptedAndItsHolderCannotPublish() {
        write("data.csv", numbers(0, 3));
        Run done = scoreByX(CSV, "", "");
        RunLease lease = engine.runs().start(spec(""), Instant.now());
        assertThatThrownBy(() -> engine.segments().remove("s")).hasMessageContaining("in use by run 2");
        assertThatThrownBy(() -> engine.runs().remove(lease.run())).hasMessageContaining("in progress");
        engine.catalog().change(handle -> handle.execute("update runs set lease_until = 1 where id = 2"));
        assertThat(engine.runs().get(2).status()).isEqualTo(Run.Status.INTERRUPTED);
        RunLease successor = engine.runs().resume(2, options -> options);
        assertThat(lease.renew(null)).isFalse();
        lease.publish(new RunOutcome(done.published(), done.ranked()));
        assertThat(engine.runs().get(2).status()).isEqualTo(Run.Status.RUNNING);
        engine.runs().cancel(2);
        successor.publish(new RunOutcome(done.published(), done.ranked()));
        assertThat(engine.runs().get(2).status()).isEqualTo(Run.Status.CANCELLED);
    }

    @Test
    void aWorkspaceIsItsOwnersAloneAndCanBeMoved() throws IOException {
        write("data.csv", numbers(0, 3));
        long id = scoreByX(CSV, "", "").id();
        try (Stream<Path> files = Files.walk(Path.of(address().folder()))) {
            assertThat(files.toList())
                    .hasSizeGreaterThan(5)
                    .allSatisfy(file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                            .as("%s", file)
                            .endsWith("------"));
        }
        engine.workspace().close();
        engine = ScoringEngine.on(
                Workspace.open(new Workspace.Address(
                        Files.move(Path.of(address().folder()), directory.resolve("moved"))
                                .toString(),
                        address().catalog())),
                SPARK);
        assertThat(keys(engine.runs().get(id))).containsExactly("2", "1", "0");
    }

    @Test
    void ofThousandsOfInputsWithNoColumnTheFirstAreDescribedAndTheOthersCounted() {
        write("data.csv", IntStream.range(0, 3000).mapToObj(i -> "column_" + i).collect(joining(",", "id,", "\n")));
        define(
                "{location: data.csv, key: id}",
                "",
                Pmml.sumOf(IntStream.range(0, 3000).mapToObj(i -> "input_" + i).toArray(String[]::new)));
        assertThatThrownBy(() -> run(""))
                .hasMessageContainingAll("input_19", "2,980 more inputs")
                .hasMessageNotContaining("input_20");
    }
}
