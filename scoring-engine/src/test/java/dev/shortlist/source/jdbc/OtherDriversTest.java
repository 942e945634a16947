package dev.shortlist.source.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.engine.EngineTest;
import dev.shortlist.export.Manifest;
import dev.shortlist.export.OutgoingList;
import dev.shortlist.run.store.Run;
import dev.shortlist.source.Table;
import dev.shortlist.storage.StoredRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.UUID;
import org.apache.spark.sql.Row;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Drivers that users add themselves. */
class OtherDriversTest extends EngineTest {
    @Test
    void throughMySqlsDriverATinyIntKeepsItsNumber() {
        TestDatabase database = TestDatabase.create("mariadb", directory);
        database.execute("create table t (id integer, x tinyint(1))", "insert into t values (1, 5), (2, 1)");
        Run run = scoreByX(database.source("table: t, key: id").replace("jdbc:mariadb", "jdbc:mysql"), "", "");
        assertThat(rows(run)).extracting(row -> row.get(1)).containsExactly(5.0, 1.0);
    }

    @Test
    void whereEmptyTextIsNullAChangeToATextKeyIsStillFound() {
        String url = "jdbc:h2:" + directory.resolve("oracle") + ";MODE=Oracle";
        try (Handle database = Jdbi.open(url)) {
            database.execute("create table t (id varchar2(9), x integer, upd timestamp)");
            database.execute(
                    "insert into t values ('a', 1, timestamp '2020-01-01 00:00:00'), ('b', 2, timestamp '2024-01-01 00:00:00')");
            scoreByX("{location: '" + url + "', table: t, key: id, changes: {updated: upd}}", "", "");
            database.execute("update t set x = 3, upd = timestamp '2024-01-02 00:00:00' where id = 'a'");
            Run run = run("");
            assertThat(run.published().lineage().increment()).isNotNull();
            assertThat(keys(run)).containsExactly("a", "b");
        }
    }

    private void export(Run run, String target) {
        StoredRows rows = run.scores(engine.folder()).rows();
        TableDestination.at(target, engine.sources(), TableDestination.Foreign.KEEP)
                .write(OutgoingList.of(rows.in(engine.folder()), rows.count(), new Manifest.Subject("list")));
    }

    /** In a zone where the last moment of the table does not exist, and whose day is not UTC's. */
    @ParameterizedTest
    @ValueSource(strings = {"duckdb", "oracle:h2", "sqlserver:h2", "snowflake:h2"})
    void anyOtherDatabaseIsReadWrittenTwiceAndAskedForItsChanges(String vendor) {
        TimeZone own = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Auckland"));
        String url = "jdbc:" + vendor + ":" + directory.resolve("warehouse");
        Properties streaming = new Properties();
        if (vendor.equals("duckdb")) {
            streaming.setProperty("jdbc_stream_results", "true");
        }
        try (Handle database = Jdbi.open(StrictDriver.direct(url), streaming)) {
            database.execute(
                    "create table t (id integer, x double precision, born date, upd timestamp, vip boolean, note varchar(400))");
            database.execute(
                    "insert into t values (1, 0.123456789012, date '1975-01-01', timestamp '2024-09-29 02:30:00.123456', true, repeat('n', 300)), (2, 0.1, null, timestamp '2020-01-01 00:00:00', null, null), (3, 5, date '1974-12-31', timestamp '2020-01-01 00:00:00', false, 'c')");
            List<List<Object>> expected = List.of(
                    List.of(
                            1L,
                            0.123456789012,
                            1L,
                            vendor.startsWith("oracle")
                                    ? Instant.parse("1975-01-01T00:00:00Z")
                                    : LocalDate.of(1975, 1, 1),
                            Instant.parse("2024-09-29T02:30:00.123456Z"),
                            true,
                            "n".repeat(300)),
                    Arrays.asList(2L, 0.1, 2L, null, Instant.parse("2020-01-01T00:00:00Z"), null, null));
            String source = "{location: '" + url + "', table: t, key: id, changes: {updated: upd}}";
            Run run = scoreByX(
                    source,
                    "where: \"x < 1 and upd <= timestamp '2024-09-29 02:31:00'\", keep: [born, upd, vip, note]",
                    "");
            assertThat(rows(run)).isEqualTo(expected);

            export(run, "s:best_ones");
            if (vendor.startsWith("sqlserver")) {
                assertThatThrownBy(() -> export(run, "s:best_ones")).hasMessageContaining("--replace-table");
            } else {
                export(run, "s:best_ones");
            }
            assertThat(database.select(
                                    "select concat(\"score\", ' ', substring(cast(born as varchar(30)), 1, 10), ' ', upd) from best_ones where id = 1")
                            .mapTo(String.class)
                            .list())
                    .containsExactly("0.123456789012 1975-01-01 2024-09-29 02:30:00.123456");
            assertThatThrownBy(() -> export(run, "s:t")).hasMessageContaining("did not create it");

            database.execute("update t set x = 0.5, upd = timestamp '2024-09-29 02:30:30' where id = 2");
            Run next = run("");
            assertThat(next.published().lineage().increment()).isNotNull();
            assertThat(keys(next)).containsExactly("2", "1");
            assertThat(keys(scoreByX(source, "where: born >= date '1975-01-01'", "allow_shrink: true")))
                    .containsExactly("1");
        } finally {
            TimeZone.setDefault(own);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:mariadb", "jdbc:mysql"})
    void aDayThatNeverWasIsARejectAndShortlistKnowsItsOwnTable(String scheme) {
        TestDatabase database = TestDatabase.create("mariadb", directory);
        database.execute(
                "set sql_mode = 'ALLOW_INVALID_DATES'",
                "create table t (id integer, x float, born date, seen datetime(6))",
                "insert into t values (1, 1.2345678, '1980-02-03', '2024-01-02 03:04:05.678'), (2, 2, '1975-00-00', null), (3, 3, '0000-00-00', null), (4, 4, '1990-01-01', '2024-02-30 00:00:00'), (5, 5, '1970-01-01', null)");

        Run run = scoreByX(
                database.source("table: t, key: id").replace("jdbc:mariadb", scheme),
                "where: born > date '1975-06-01', keep: [born, seen]",
                "max_rejects: 2");

        assertThat(rows(run))
                .containsExactly(List.of(
                        1L,
                        (double) 1.2345678f,
                        1L,
                        LocalDate.of(1980, 2, 3),
                        Instant.parse("2024-01-02T03:04:05.678Z")));
        assertThat(rejects(run))
                .containsExactlyInAnyOrder(
                        "2|born|is not a date|1975-00-00", "4|seen|is not a date|2024-02-30 00:00:00.000000");
        export(run, "s:best");
        export(run, "s:best");
        assertThat(database.query("select id, cast(seen as char) from best"))
                .containsExactly("1|2024-01-02 03:04:05.678000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void aRightToSomeColumnsIsEnough(String kind) {
        TestDatabase database = TestDatabase.create(kind, directory);
        String user = "reader_" + UUID.randomUUID().toString().substring(0, 8);
        String account = kind.equals("postgres") ? user : user + "@'127.0.0.1'";
        database.execute(
                "create user " + account + (kind.equals("postgres") ? " password '" : " identified by '")
                        + TestDatabase.PASSWORD + "'",
                "create table t (id integer, x integer, secret integer) partition by range (id)"
                        + (kind.equals("postgres")
                                ? "; create table t1 partition of t default"
                                : " (partition p values less than maxvalue)"),
                "insert into t values (1, 1, 1), (2, 2, 2)",
                "grant select (id, x) on t to " + account);

        assertThat(keys(scoreByX(database.as(user).source("table: t, key: id, columns: [X]"), "", "")))
                .containsExactly("2", "1");
        assertThat(keys(scoreByX(database.as(user).source("table: t, key: id"), "", "")))
                .containsExactly("2", "1");
    }

    /** The driver takes no other statement while rows stream, and would if it had fetched them all. */
    @Test
    void mySqlsDriverStreamsItsRows() throws SQLException {
        source("s", TestDatabase.create("mariadb", directory).source("table: t").replace("jdbc:mariadb", "jdbc:mysql"));
        Database database = Database.of(engine.sources().resolve("s"));
        try (Connection connection = database.connect();
                PreparedStatement statement =
                        new Sql("select * from seq_1_to_1000").prepare(connection, database.dialect())) {
            database.dialect().stream(statement, 16);
            assertThat(statement.executeQuery().next()).isTrue();
            assertThatThrownBy(() -> Sql.execute(connection, "select 1")).hasMessageContaining("Streaming result set");
        }
    }

    @Test
    void aMariaDbUpdateThatCommitsDuringARunIsSeenWholeOrNotAtAll() {
        TestDatabase database = TestDatabase.create("mariadb", directory);
        database.execute(
                "create table t (id int primary key, x int) partition by hash (id) partitions 4",
                "insert into t select seq, 1 from seq_1_to_4000");
        source("s", database.source("table: t, key: id, connections: 2"));
        try (Handle writer = database.open();
                Table table = engine.sources().open(engine.sources().resolve("s"))) {
            writer.begin().execute("update t set x = 2");
            Iterator<Row> rows = table.rows().select("x").toLocalIterator();
            Set<Long> seen = new HashSet<>(List.of(rows.next().getLong(0)));
            writer.commit();
            rows.forEachRemaining(row -> seen.add(row.getLong(0)));
            assertThat(seen).containsExactly(1L);
        }
    }

    @Test
    void aSqliteFileThatIsReplacedDuringARunIsSeenWholeOrNotAtAll() throws IOException {
        for (int x : new int[] {1, 2}) {
            new TestDatabase("sqlite", "jdbc:sqlite:" + directory.resolve(x + ".db"))
                    .execute(
                            "create table t (id integer, x integer)",
                            "insert into t with recursive n (id) as (select 1 union all select id + 1 from n where id < 4000) select id, "
                                    + x + " from n");
        }
        source("s", "{location: 'jdbc:sqlite:1.db', table: t, key: id}");
        try (Table table = engine.sources().open(engine.sources().resolve("s"))) {
            Iterator<Row> rows = table.rows().select("x").toLocalIterator();
            Set<Long> seen = new HashSet<>(List.of(rows.next().getLong(0)));
            Files.move(directory.resolve("2.db"), directory.resolve("1.db"), StandardCopyOption.REPLACE_EXISTING);
            rows.forEachRemaining(row -> seen.add(row.getLong(0)));
            assertThat(seen).containsExactly(1L);
        }
    }

    @Test
    void theHistoryOfASystemVersionedTableHoldsNoCustomers() {
        TestDatabase database = TestDatabase.create("mariadb", directory);
        database.execute(
                "create table t (id int primary key, x int) with system versioning partition by system_time (partition past history, partition now current)",
                "insert into t values (1, 1), (2, 2), (3, 3)",
                "delete from t where id = 2");
        assertThat(keys(scoreByX(database.source("table: t, key: id, connections: 2"), "", "")))
                .containsExactly("3", "1");
    }
}
