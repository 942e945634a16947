package dev.shortlist.run.incremental;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Sets;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Pmml;
import dev.shortlist.model.Trials;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.store.Lineage;
import dev.shortlist.run.store.Run;
import dev.shortlist.source.jdbc.TestDatabase;
import dev.shortlist.storage.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IncrementalTest extends EngineTest {
    private static final String SEGMENT = "where: \"region <> 'out'\", keep: [region]";
    private static final String OPTIONS = "max_rejects: 50%, allow_shrink: true";
    private static final LocalDateTime START = LocalDateTime.of(2024, 1, 1, 0, 0);

    private final Random random = new Random(7);
    private TestDatabase database;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "postgres | integer | updated: upd",
                "postgres | varchar(9) | updated: upd, deleted: gone, deleted_key: k, deleted_at: moment",
                "postgres | integer | log: cdc, log_key: k, sequence: seq",
                "mariadb | integer | updated: upd, deleted: gone, deleted_key: k",
                "sqlite | varchar(9) | updated: upd",
                "sqlite | integer | log: cdc, log_key: k, sequence: seq"
            })
    void aDatabaseThatChangesAtRandomGivesWhatAFullRunGives(String kind, String keyType, String changes) {
        database = TestDatabase.create(kind, directory);
        String time = kind.equals("mariadb") ? "datetime" : "timestamp";
        database.execute(
                "create table t (id " + keyType + ", x integer, region varchar(9), upd " + time + ")",
                "create table gone (k " + keyType + ", moment " + time + ")",
                "create table cdc (k " + keyType + ", op char(1), seq integer)");
        database.execute(
                "insert into t values "
                        + IntStream.range(0, 300)
                                .mapToObj(id ->
                                        row(id, "'" + START.minusDays(3 + id).toLocalDate() + " 00:00:00'"))
                                .collect(joining(", ")),
                "insert into t values (null, 1, 'in', '2020-01-01 00:00:00'), ('900', 1, 'in', '2099-01-01 00:00:00'), ('901', 1, 'in', null)");
        define(database.source("table: t, key: id, changes: {" + changes + "}"), SEGMENT, Pmml.sumOf("x"));
        Run before = run(OPTIONS);
        int sequence = 0;
        for (int night = 1; night <= Trials.of(2, 3); night++) {
            for (int change = 0; change < 25; change++) {
                int id = random.nextInt(330);
                // Some commits are late, and carry a time before the last mark.
                String moment = "'" + START.plusDays(night - random.nextInt(3)).toLocalDate() + " 12:00:00'";
                boolean deletes = random.nextInt(3) == 0;
                database.execute(
                        "delete from t where id = '" + id + "'",
                        deletes
                                ? "insert into gone values ('" + id + "', " + moment + ")"
                                : "insert into t values " + row(id, moment),
                        "insert into cdc values ('" + id + "', '" + (deletes ? 'D' : 'U') + "', " + ++sequence + ")");
            }
            before = compareWithFull(before, night == 2);
        }
    }

    private String row(int id, String moment) {
        return "('" + id + "', " + (random.nextInt(15) == 0 ? null : random.nextInt(20)) + ", '"
                + (random.nextInt(4) == 0 ? "out" : "in" + random.nextInt(9)) + "', " + moment + ")";
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet"})
    void soDoFilesThatComeChangeAndGo(String format) {
        IntStream.range(0, 6).forEach(part -> writePart(format, part));
        define("{location: data, key: id}", SEGMENT, Pmml.sumOf("x"));
        Run before = run(OPTIONS);
        for (int night = 1; night <= Trials.of(2, 3); night++) {
            writePart(format, 3 + random.nextInt(3));
            writePart(format, 6 + night);
            Folder.at(directory.toString()).delete("data/part=" + (night - 1));
            before = compareWithFull(before, night == 2);
        }
    }

    private void writePart(String format, int part) {
        String values = IntStream.range(40 * part, 40 * part + 40)
                .mapToObj(id -> row(id, "0"))
                .collect(joining(", "));
        SPARK.session()
                .sql("select * from values " + values + " t(id, x, region, upd)")
                .coalesce(1)
                .write()
                .mode("overwrite")
                .format(format)
                .option("header", true)
                .save(directory.resolve("data/part=" + part).toString());
    }

    /** The full run is a trial, so that the next night builds on the incremental one, whose base is gone by then. */
    private Run compareWithFull(Run before, boolean crash) {
        if (crash) {
            assertThat(run("max_rejects: 0, allow_shrink: true").status()).isEqualTo(Run.Status.FAILED);
        }
        Run incremental = run(OPTIONS);
        Run full = fullTrial();
        Set<String> old = everyone(before);
        engine.runs().remove(before.id());
        assertThat(full.published().lineage().increment()).isNull();
        assertThat(rows(incremental)).isEqualTo(rows(full));
        assertThat(rejects(incremental)).isNotEmpty().containsExactlyInAnyOrderElementsOf(rejects(full));
        assertThat(incremental.published().rows()).isEqualTo(full.published().rows());
        Lineage.Increment increment = incremental.published().lineage().increment();
        assertThat(increment).as(incremental.published().lineage().fullReason()).isNotNull();
        assertThat(List.of(increment.base(), increment.entered(), increment.left()))
                .containsExactly(
                        before.id(), (long) Sets.difference(everyone(full), old).size(), (long)
                                Sets.difference(old, everyone(full)).size());
        assertThat(increment.rescored()).isBetween(1L, full.published().rows().read() / 2);
        return incremental;
    }

    private Set<String> everyone(Run run) {
        return Stream.concat(rows(run).stream(), rows(run.published().rejects()).stream())
                .map(row -> row.get(0))
                .filter(Objects::nonNull)
                .map(Object::toString)
                .collect(Collectors.toSet());
    }

    @Test
    void whateverMakesReuseUnsafeGivesAFullRunThatSaysWhy() {
        database = TestDatabase.create("postgres", directory);
        database.execute("create table t as select 1 id, 2 x, 3 y", "create table cdc as select 1 id, 1 seq");
        String source = "table: t, key: id, changes: {log: cdc, sequence: seq";
        define(database.source(source + "}"), "", Pmml.sumOf("x"));
        assertThat(reason("")).contains("no earlier run");
        database.execute("alter table t add unused text");
        assertThat(reason("")).isNull();
        assertThat(reason("full: true")).contains("asked for");
        database.execute("alter table t alter x type real");
        assertThat(reason("")).contains("changed its type");
        database.execute("update cdc set seq = 5");
        assertThat(reason("")).contains("no longer reaches back");
        engine.models().adding("m", RankOverrides.NONE).add(ModelFile.of(Pmml.sumOf("x", "y")));
        assertThat(reason("")).contains("model version");
        segment("s", "{source: s, keep: [y]}");
        assertThat(reason("")).contains("segment's definition");
        source("s", database.source(source + ", full_every: 0}"));
        assertThat(reason("")).contains("source's definition");
        assertThat(reason("")).contains("last full run");
        segment("s", "{source: s, where: year(current_date) > x}");
        assertThat(reason("")).contains("depends on the date");
        segment("s", "{source: s}");
        source("s", database.source(source + "}, types: {id: text}"));
        assertThat(reason("")).contains("changes its keys");
        source(
                "s",
                database.source(source.replace("table: t", "query: \"select *, age(date '2000-01-01')::text a from t\"")
                        + "}"));
        assertThat(reason("")).contains("depends on the date");
        source("s", database.source(source + "}"));
        database.execute("alter table t rename x to z");
        assertThatThrownBy(() -> run("")).hasMessageContaining("\"x\"");
    }

    @Test
    void aKeyThatGainsATwinFailsTheRunAndATwinOutsideTheSegmentEvictsNobody() {
        database = TestDatabase.create("sqlite", directory);
        database.execute(
                "create table t (id integer, x integer, region text, upd timestamp)",
                "insert into t values (1, 1, 'in', '2020-01-01'), (2, 2, 'in', '2024-01-01')");
        scoreByX(database.source("table: t, key: id, changes: {updated: upd}"), SEGMENT, "");
        database.execute("insert into t values (1, 5, 'out', '2024-01-02')");
        assertThat(keys(run(""))).containsExactly("2", "1");
        database.execute("insert into t values (1, 5, 'in', '2024-01-03')");
        assertThat(run("").failure().message()).contains("duplicated");
    }

    @Test
    void aFileThatIsRewrittenWithItsOldSizeAndTimeIsReadAgain() throws IOException {
        Path file = write("data.csv", "id,x\n1,1\n2,2\n");
        scoreByX("{location: data.csv, key: id}", "", "");
        java.nio.file.attribute.FileTime time = Files.getLastModifiedTime(file);
        Files.setLastModifiedTime(write("data.csv", "id,x\n1,3\n2,2\n"), time);
        assertThat(keys(run(""))).containsExactly("1", "2");
    }

    @Test
    void anUnreadableKeyAndRecodedLabelsAreTreatedAsInAFullRun() {
        database = TestDatabase.create("sqlite", directory);
        database.execute(
                "create table t (id integer, x text, upd timestamp)",
                "insert into t values (1, 'north', '2024-01-01'), ('abc', 'north', '2020-01-01')");
        define(
                database.source("table: t, key: id, changes: {updated: upd}"),
                "",
                Pmml.stump(
                        Pmml.category("x", "string", "north", "south"),
                        "invalidValueTreatment='asMissing'",
                        "<SimplePredicate field='x' operator='equal' value='north'/>"));
        Run full = run(OPTIONS);
        Run incremental = run(OPTIONS);
        assertThat(incremental.published().lineage().increment()).isNotNull();
        assertThat(rejects(incremental)).hasSize(1).isEqualTo(rejects(full));
        database.execute("update t set x = '1', upd = '2024-01-02'");
        assertThat(run(OPTIONS).failure().message()).contains("the column holds codes");
    }

    private void logged(String kind, String entries) {
        database = TestDatabase.create(kind, directory);
        database.execute(
                "create table t (id integer, x integer)",
                "insert into t values (1, 1), (2, 2), (3, 3), (4, 4)",
                "create table cdc (seq integer, id integer)",
                "insert into cdc values " + entries);
        scoreByX(database.source("table: t, key: id, changes: {log: cdc, sequence: seq}"), "", "");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgres", "mariadb"})
    void aChangeThatCommitsAfterAHigherNumberIsFoundNightsLater(String kind) {
        logged(kind, "(2, 2), (5, 4)");
        run("");
        database.execute("update t set x = 10 * id where id in (1, 3)", "insert into cdc values (1, 1), (4, 3)");
        Run run = run("");
        assertThat(keys(run)).containsExactly("3", "1", "4", "2");
        assertThat(run.published().lineage().increment().rescored()).isEqualTo(2);
    }

    @Test
    void moreGapsThanAreListedLoseNoChange() {
        logged(
                "sqlite",
                IntStream.rangeClosed(1, 900)
                        .mapToObj(i -> "(" + 10 * i + ", 4)")
                        .collect(joining(", ")));
        database.execute("update t set x = 10 * id where id in (1, 3)", "insert into cdc values (15, 1), (7995, 3)");
        assertThat(keys(run(""))).containsExactly("3", "1", "4", "2");
    }

    @Test
    void aLogThatIsPurgedUpToTheWatermarkServesAndOneThatStartsAgainDoesNot() {
        logged("sqlite", "(1, 1), (2, 2)");
        database.execute("delete from cdc", "insert into cdc values (3, 2)");
        assertThat(reason("")).isNull();
        database.execute(
                "delete from cdc",
                "update t set x = 9 where id = 1",
                "insert into cdc values (1, 1), (2, 3), (3, 4), (4, 4)");
        Run run = run("");
        assertThat(keys(run)).containsExactly("1", "4", "3", "2");
        assertThat(run.published().lineage().fullReason()).contains("no longer reaches back");
    }

    @Test
    void aPurgedTableOfDeletedKeysAndARowWithAnOldTimestampEachGiveAFullRun() {
        database = TestDatabase.create("sqlite", directory);
        database.execute(
                "create table t (id integer, x integer, upd timestamp)",
                "insert into t values (1, 1, '2020-01-01'), (2, 2, '2024-01-01')",
                "create table gone (id integer, moment timestamp)",
                "insert into gone values (7, '2023-01-01')");
        scoreByX(
                database.source("table: t, key: id, changes: {updated: upd, deleted: gone, deleted_at: moment}"),
                "",
                "");
        database.execute("delete from t where id = 1", "delete from gone");
        assertThat(keys(run(OPTIONS))).containsExactly("2");

        scoreByX(database.source("table: t, key: id, changes: {updated: upd}"), "", "");
        database.execute("insert into t values (3, 3, '2019-01-01')");
        assertThat(keys(run(""))).containsExactly("3", "2");
    }

    private String reason(String options) {
        return run(options).published().lineage().fullReason();
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "true"})
    void keptScoresAndNewOnesMergeWhereverTheChangesFall(boolean ascending) {
        database = TestDatabase.create("postgres", directory);
        database.execute(
                "create table t as select id, id % 40 x, 'in' region, id % 2 = 0 flag, date '2020-01-01' + id since, (id / 8.0)::real share,"
                        + " nullif(id % 5, 0)::numeric(30, 2) spend from generate_series(1, 2000) id",
                "create table cdc as select 1 id, 1 seq");
        source("s", database.source("table: t, key: id, changes: {log: cdc, sequence: seq}"));
        segment("s", "{source: s, keep: [region, flag, since, share, spend]}");
        engine.models().adding("m", new RankOverrides(null, null, ascending)).add(ModelFile.of(Pmml.sumOf("x")));
        Run before = run(OPTIONS);
        for (String change : List.of(
                "delete from t where x < 12 or x = 39",
                "insert into t (id, x) select id, 20 from generate_series(3001, 3900) id",
                "update t set x = id % 3 * 100 - 50 where id % 11 = 0",
                "update t set x = x where false",
                "update t set x = -x")) {
            database.execute(
                    "with changed as (" + change
                            + " returning id) insert into cdc select id, (select max(seq) from cdc) + row_number() over () from changed");
            Run incremental = run(OPTIONS);
            Run full = fullTrial();
            assertThat(incremental.published().lineage().increment().base()).isEqualTo(before.id());
            assertThat(rows(incremental)).as(change).isEqualTo(rows(full));
            assertThat(incremental.distribution())
                    .usingRecursiveComparison()
                    .withEqualsForType((one, other) -> Math.abs(one - other) < 1e-9, Double.class)
                    .isEqualTo(full.distribution());
            before = incremental;
        }
    }

    private Run fullTrial() {
        return engine.runner()
                .run(
                        engine.resolve(new RunRequest(
                                "s",
                                null,
                                null,
                                List.of(),
                                Map.of("x", "x"),
                                "m",
                                null,
                                RankOverrides.NONE,
                                spec(OPTIONS).options(),
                                null)),
                        progress -> {});
    }

    @Test
    void aTableThatIsLoadedAfreshIsReadInFull() {
        database = TestDatabase.create("postgres", directory);
        database.execute(
                "create table t as select id, id x, date '2020-01-01' + 9 * (id = 1)::int upd from generate_series(1, 100001) id");
        scoreByX(database.source("table: t, key: id, changes: {updated: upd}"), "", "");
        assertThat(reason("")).isNull();
        database.execute("update t set upd = '2021-01-01'");
        assertThat(reason("")).contains("100,001 keys");
    }

    @Test
    void aFileThatGrowsFromRunToRunIsSplit() {
        database = TestDatabase.create("postgres", directory);
        database.execute("create table t as select 0 id, 0 x, '' note", "create table cdc as select 0 id, 0 seq");
        Run run =
                scoreByX(database.source("table: t, key: id, changes: {log: cdc, sequence: seq}"), "keep: [note]", "");
        // A night's 39 rows, or 47 MB, are too few to be cut into ranges. The third night takes the file past 128 MiB.
        for (int night = 0; night < 3; night++) {
            database.execute(
                    "with added as (insert into t select id, id % 7, repeat('n', 1200000) from generate_series("
                            + (39 * night + 1) + ", " + (39 * night + 39)
                            + ") id returning id) insert into cdc select id, id from added");
            run = run("");
            assertThat(run.published().lineage().fullReason()).isNull();
        }
        assertThat(run.scores(engine.folder()).rows().parts()).hasSize(2);
        assertThat(keys(run)).hasSize(118).isEqualTo(keys(fullTrial()));
    }
}
