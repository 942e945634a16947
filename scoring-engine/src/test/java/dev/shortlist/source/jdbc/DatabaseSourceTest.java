package dev.shortlist.source.jdbc;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Ints;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.export.Manifest;
import dev.shortlist.export.OutgoingList;
import dev.shortlist.json.Json;
import dev.shortlist.model.Pmml;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.Runs;
import dev.shortlist.segment.Filter;
import dev.shortlist.source.Piece;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Splits;
import dev.shortlist.storage.StoredRows;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"sqlite", "postgres", "mariadb"})
class DatabaseSourceTest extends EngineTest {
    @org.junit.jupiter.params.Parameter
    String kind;

    private TestDatabase database;

    @BeforeEach
    void createDatabase() {
        database = TestDatabase.create(kind, directory);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void eachRowIsInExactlyOnePieceAndSkewedKeysGiveEvenPieces(long seed) {
        Random random = new Random(seed * 104_729);
        boolean text = seed % 2 == 0;
        Set<Object> keys = new LinkedHashSet<>();
        for (int size = 1500 + random.nextInt(2000); keys.size() < size; ) {
            long skewed =
                    Math.round(Math.exp(40 * Math.pow(random.nextDouble(), 2))) * (random.nextInt(9) == 0 ? -1 : 1);
            keys.add(text ? List.of("a", "A", "é", "Z'", "_ ").get(random.nextInt(5)) + skewed : (Object) skewed);
        }
        int nulls = random.nextInt(5);
        database.execute("create table t (id " + (text ? "varchar(40)" : "bigint") + ", x integer)");
        database.insert("t", keys.stream().map(key -> List.of(key, 1)).toList());
        Collections.nCopies(nulls, "insert into t values (null, 1)").forEach(database::execute);
        Run run = scoreByX(
                database.source(seed < 3 ? "table: t, key: id" : "query: 'select * from t;', key: id"), "", "");
        assertThat(keys(run).stream().sorted())
                .isEqualTo(keys.stream().map(Object::toString).sorted().toList());
        assertThat(run.result().rows().rejected()).isEqualTo(nulls);
        List<Long> sizes = engine.runs().slowestPieces(run.id(), 100).stream()
                .map(Runs.PieceTiming::rows)
                .toList();
        // Only PostgreSQL can share a snapshot between pieces.
        assertThat(sizes)
                .hasSizeBetween(kind.equals("postgres") ? 5 : 1, kind.equals("postgres") ? 100 : 1)
                .allMatch(size -> size <= 2 * run.result().rows().read() / sizes.size());
    }

    @Test
    void binaryKeysAreWrittenInHex() {
        database.execute("create table t (id "
                + Map.of("postgres", "bytea", "mariadb", "binary(4)", "sqlite", "blob")
                        .get(kind) + ", x integer)");
        List<Integer> numbers = new Random(5).ints(2000).boxed().toList();
        database.insert(
                "t",
                numbers.stream()
                        .map(number -> List.of(Ints.toByteArray(number), 1))
                        .toList());
        assertThat(keys(scoreByX(database.source("table: t, key: id"), "", "")).stream()
                        .sorted())
                .isEqualTo(numbers.stream().map("%08x"::formatted).sorted().toList());
    }

    @Test
    void aTableThatIsWrittenAllTheTimeIsStillReadInOneState() {
        database.execute("create table t (id integer, x integer)");
        database.insert(
                "t", IntStream.range(0, 3000).mapToObj(id -> List.of(id, 0)).toList());
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(
                () -> {
                    while (!done.get()) {
                        database.execute("update t set x = x + 1");
                    }
                },
                work -> new Thread(work).start());
        try {
            assertThat(rows(scoreByX(database.source("table: t, key: id"), "", "")).stream()
                            .map(row -> row.get(1))
                            .distinct())
                    .hasSize(1);
        } finally {
            done.set(true);
            writer.join();
        }
    }

    @Test
    void aFilterSelectsTheRowsThatItWouldOnParquet() {
        List<String> names = Arrays.asList("f", "F", "F ", "é", "E", "a", "B", "it's", null);
        List<List<Object>> rows = IntStream.range(0, 90)
                .mapToObj(i -> Arrays.<Object>asList(
                        i, i % 7 == 0 ? null : i % 45, names.get(i % 9), i / 4.0, i % 3 == 0 ? null : i % 2 == 0))
                .toList();
        database.execute("create table t (id integer, age integer, name varchar(9)"
                + (kind.equals("sqlite") ? " collate nocase" : "") + ", x double precision, vip boolean, day date)");
        database.insert("t (id, age, name, x, vip)", rows);
        database.execute(
                "update t set day = '2024-02-29' where id < 40", "update t set day = '2024-03-01' where id > 50");
        SPARK.session()
                .createDataFrame(
                        rows.stream()
                                .map(row -> RowFactory.create(row.toArray()))
                                .toList(),
                        StructType.fromDDL("id int, age int, name string, x double, vip boolean"))
                .selectExpr("*", "case when id < 40 then date'2024-02-29' when id > 50 then date'2024-03-01' end day")
                .write()
                .parquet(directory.resolve("copy").toString());
        for (String filter : List.of(
                "name = 'F'",
                "name <> 'f'",
                "name > 'B'",
                "name not in ('a', 'E') or age is null",
                "name in ('é', \"it's\") and x >= 2.5",
                "age between 30 and 40 and name like 'F%'",
                "not (age = 3 or x < 4)",
                "vip",
                "vip is not true and age > 10.5",
                "vip = 1",
                "day > '2024-02-29' or day is null")) {
            String where = "where: " + Json.write(filter);
            List<List<Object>> expected = rows(scoreByX("{location: copy, key: id}", where, "allow_shrink: true"));
            assertThat(rows(scoreByX(database.source("table: t, key: id"), where, "allow_shrink: true")))
                    .as(filter)
                    .isEqualTo(expected);
        }
    }

    @Test
    void columnsAndSafeConditionsArePushedDown() {
        database.execute("create table t (id integer, x integer, gender varchar(1), name varchar(9), unused text)");
        source("s", database.source("table: t, key: id"));
        try (Table table = engine.sources().open(engine.sources().resolve("s"))) {
            Dataset<Row> rows = table.rows()
                    .where(Filter.bind("gender = 'F' and x between 30 and 40 and name > 'm'", table, LocalDate.EPOCH)
                            .candidates())
                    .select("id");
            assertThat(Piece.of(new Splits(rows, Set.of()).all().get(0))
                            .identity()
                            .replaceAll("[\"`]", ""))
                    .contains("gender in (?)", "x >= ?", "x <= ?")
                    .doesNotContain("name >", "unused");
        }
    }

    @Test
    void valuesOfEveryTypeReachTheModelAndTheListAsTheyAre() {
        database.execute(
                "create table t (id char(6), x decimal(12,3), wide decimal(30,0), flag boolean, day date, moment "
                        + (kind.equals("mariadb") ? "datetime(6)" : "timestamp") + ", code char(5))",
                "insert into t values ('007   ', 1234.567, 123456789012345, true, '2024-02-29', '2024-03-31 02:30:00.000001', 'ab   ')");
        String all = "<CompoundPredicate booleanOperator='and'>"
                + Stream.of(
                                "x' value='1234.567",
                                "flag' value='TRUE",
                                "day' value='2024-02-29",
                                "moment' value='2024-03-31T02:30:00.000001",
                                "code' value='ab")
                        .map(test -> "<SimplePredicate operator='equal' field='" + test + "'/>")
                        .collect(joining())
                + "</CompoundPredicate>";
        define(
                database.source("table: t, key: id"),
                "keep: [x, wide, flag, day, moment, code]",
                Pmml.file(
                        Pmml.number("x", "double", "")
                                + Pmml.category("flag", "string", "TRUE", "FALSE")
                                + Pmml.number("day", "date", "")
                                + Pmml.number("moment", "dateTime", "")
                                + Pmml.category("code", "string"),
                        "<TreeModel functionName='regression' noTrueChildStrategy='returnLastPrediction'>"
                                + Pmml.schema("x", "flag", "day", "moment", "code")
                                + "<Node score='0'><True/><Node score='1'>" + all + "</Node></Node></TreeModel>"));
        assertThat(rows(run("")).get(0).stream().map(String::valueOf))
                .containsExactly(
                        "007",
                        "1.0",
                        "1",
                        "1234.567",
                        "123456789012345",
                        "true",
                        "2024-02-29",
                        "2024-03-31T02:30:00.000001Z",
                        "ab");
    }

    @Test
    void partitionsArePiecesWhereTheyCanShareASnapshot() {
        database.execute(
                switch (kind) {
                    case "postgres" ->
                        "create table t (id integer, x integer) partition by hash (id); create table a partition of t for values with (modulus 2, remainder 0); create table b partition of t for values with (modulus 2, remainder 1)";
                    case "mariadb" ->
                        "create table t (id integer, x integer) partition by hash (id) (partition a, partition b)";
                    default -> "create table t (id integer, x integer)";
                },
                "insert into t values (1, 1), (2, 2), (3, 3)");
        Run run = scoreByX(database.source("table: t, key: id"), "", "");
        assertThat(keys(run)).containsExactly("3", "2", "1");
        assertThat(engine.runs().slowestPieces(run.id(), 9).stream()
                        .map(Runs.PieceTiming::piece)
                        .sorted())
                .isEqualTo(kind.equals("postgres") ? List.of("partition a", "partition b") : List.of("all rows"));
    }

    @Test
    void aListReplacesOnlyShortlistsOwnTableAndNoReaderSeesHalfOrNone() throws Exception {
        database.execute("create table theirs (precious integer)", "insert into theirs values (42)");
        source("db", database.source(""));
        parquet(
                "data",
                "select id, id / 10 x, if(id = 2999, 'it\\'s \"é\",\\n', if(id = 2998, '', null)) `the note`, date'2024-02-29' day, id % 2 = 0 even from range(3000)");
        StoredRows rows = scoreByX("{location: data, key: id}", "keep: [the note, day, even]", "")
                .scores(engine.folder())
                .rows();
        assertThatThrownBy(() -> TableDestination.at("db:theirs", engine.sources(), TableDestination.Foreign.KEEP))
                .hasMessageContainingAll("did not create it", "--replace-table");
        assertThat(database.query("select * from theirs")).containsExactly("42");
        TableDestination.at("db:theirs", engine.sources(), TableDestination.Foreign.REPLACE)
                .write(list(rows.first(3)));
        assertThat(rows(scoreByX(
                        database.source("table: theirs, key: id"),
                        "map: {x: score}, keep: [the note, day, even]",
                        "allow_shrink: true")))
                .isEqualTo(rows(rows.first(3)));

        assertThatThrownBy(() -> TableDestination.at("db:theirs", engine.sources(), TableDestination.Foreign.KEEP))
                .hasMessageContaining("is that of source s");
        source("s", "{location: data, key: id}");

        database.execute("create view mailing as select id from theirs");
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Set<String>> counts = CompletableFuture.supplyAsync(() -> {
            Set<String> seen = new HashSet<>();
            while (!done.get()) {
                seen.addAll(database.query("select count(*) from mailing"));
            }
            return seen;
        });
        for (int count : new int[] {3000, 2000, 3000, 2000}) {
            TableDestination.at("db:theirs", engine.sources(), TableDestination.Foreign.KEEP)
                    .write(list(rows.first(count)));
        }
        done.set(true);
        assertThat(counts.get()).isNotEmpty().isSubsetOf("3", "2000", "3000");
        assertThat(database.query("select count(*) from theirs")).containsExactly("2000");
    }

    @Test
    void mistakesAreNamedAndNoPasswordIsStored() throws IOException {
        assertThatThrownBy(() -> scoreByX(database.source("table: absent, key: id"), "", ""))
                .hasMessageContainingAll("database of source s", "absent");
        assertThatThrownBy(() ->
                        source("s", "{location: 'jdbc:postgresql://127.0.0.1/db?user=a&password=hunter2', table: t}"))
                .hasMessageContaining("password_env")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> scoreByX(
                        "{location: '" + database.url() + "', table: t, password_env: NOT_SET_ANYWHERE}", "", ""))
                .hasMessageContaining("NOT_SET_ANYWHERE");
        assertThatThrownBy(() -> scoreByX("{location: 'jdbc:other:thing', table: t}", "", ""))
                .hasMessageContaining("No JDBC driver");
        database.execute("create table t (id integer, x integer)", "insert into t values (1, 1)");
        scoreByX(database.source("table: t, key: id"), "", "");
        try (Stream<Path> files = Files.walk(Path.of(address().folder()))) {
            assertThat(files.filter(Files::isRegularFile).toList())
                    .allSatisfy(file -> assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
                            .doesNotContain(requireNonNullElse(TestDatabase.PASSWORD, "hunter2")));
        }
    }

    @Test
    void aCellThatIsNotOfItsColumnsTypeIsARejectWhereTheDatabaseAllowsOne() {
        database.execute(
                "create table t (id integer, x "
                        + (kind.equals("mariadb") ? "boolean" : kind.equals("sqlite") ? "integer" : "text") + ")",
                "insert into t values (1, '1'), (2, " + (kind.equals("mariadb") ? "2" : "'two'") + ")");
        Run run = scoreByX(database.source("table: t, key: id"), "where: x = 1", "max_rejects: 1");
        assertThat(keys(run)).containsExactly("1");
        assertThat(rejects(run)).singleElement().asString().startsWith("2|x|is not ");
    }

    private OutgoingList list(StoredRows rows) {
        return OutgoingList.of(rows.in(engine.folder()), rows.count(), new Manifest.Subject("scores"));
    }
}
