package dev.shortlist.source.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Futures;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.export.Manifest;
import dev.shortlist.export.OutgoingList;
import dev.shortlist.json.Json;
import dev.shortlist.model.Pmml;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.Runs;
import dev.shortlist.storage.StoredRows;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What needs a live server: snapshots, broken connections and their number. */
class PostgresTest extends EngineTest {
    private static final String OURS =
            "from pg_stat_activity where application_name = 'shortlist' and datname = current_database()";

    private TestDatabase database;

    /** Reading the view stops at row 2000 for as long as the test holds lock 1. */
    @BeforeEach
    void createTable() {
        database = TestDatabase.create("postgres", directory);
        database.execute(
                "create table t as select id, 1 x from generate_series(1, 3000) id",
                "create function gate(id integer, x integer) returns integer stable language sql as 'select x + case when id = 2000 then length(pg_advisory_xact_lock_shared(1)::text) else 0 end'",
                "create view gated as select id, gate(id, x) x from t");
        define(database.source("table: gated, key: id, connections: 2"), "", Pmml.sumOf("x"));
    }

    private Run runWith(Consumer<Future<Run>> meanwhile) {
        CompletableFuture<Run> run;
        try (Handle gate = database.open()) {
            gate.execute("select pg_advisory_lock(1)");
            run = CompletableFuture.supplyAsync(() -> run(""));
            org.awaitility.Awaitility.await()
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> !database.query("select pid " + OURS + " and wait_event = 'advisory'")
                            .isEmpty());
            meanwhile.accept(run);
        }
        return run.join();
    }

    @Test
    void allPiecesSeeOneSnapshotWithinTheCapWhileTheTableIsWritten() {
        Run run = runWith(unused -> {
            org.awaitility.Awaitility.await()
                    .during(Duration.ofMillis(500))
                    .until(() -> database.query("select pid " + OURS).size() == 2);
            database.execute("update t set x = 2", "delete from t where id > 2900", "insert into t values (9999, 2)");
        });
        assertThat(rows(run)).hasSize(3000).allMatch(row -> row.get(1).equals(1.0));
        assertThat(run.result().warnings()).noneMatch(warning -> warning.contains("snapshot"));
    }

    @Test
    void aCutConnectionIsRetriedInTheSameSnapshot() {
        Run run = runWith(unused -> database.execute(
                "update t set x = 2", "select pg_terminate_backend(pid) " + OURS + " and wait_event = 'advisory'"));
        assertThat(rows(run)).hasSize(3000).allMatch(row -> row.get(1).equals(1.0));
        assertThat(engine.runs().slowestPieces(run.id(), 1).get(0).attempts()).isEqualTo(2);
    }

    @Test
    void afterALostSnapshotEveryPieceIsReadInTheNewOne() {
        Run run = runWith(unused -> database.execute("update t set x = 2", "select pg_terminate_backend(pid) " + OURS));
        assertThat(rows(run)).hasSize(3000).allMatch(row -> row.get(1).equals(2.0));
    }

    @Test
    void aTableThatIsTruncatedAndReloadedDuringTheRunLosesNoRow() {
        AtomicReference<CompletableFuture<Void>> reload = new AtomicReference<>();
        Run run = runWith(unused -> {
            reload.set(CompletableFuture.runAsync(
                    () -> database.execute(
                            "begin; truncate t; insert into t select id, 2 from generate_series(1, 3100) id; commit"),
                    work -> new Thread(work).start()));
            org.awaitility.Awaitility.await()
                    .until(() -> !database.query(
                                    "select 1 from pg_locks where mode = 'AccessExclusiveLock' and not granted")
                            .isEmpty());
        });
        reload.get().join();
        assertThat(rows(run)).hasSize(3100).allMatch(row -> row.get(1).equals(2.0));
    }

    @Test
    void aResumedRunKeepsNoPieceOfAnEarlierState() {
        Run broken = runWith(run -> {
            database.execute("select pg_cancel_backend(pid) " + OURS + " and wait_event = 'advisory'");
            Futures.getUnchecked(run);
        });
        assertThat(broken.failure().message())
                .contains("Piece \"id from 1501 below 2251\" failed", "canceling statement");
        database.execute("update t set x = 2", "insert into t select id, 2 from generate_series(3001, 5000) id");
        Run resumed = resume(broken.id(), options -> options);
        assertThat(rows(resumed)).hasSize(5000).allMatch(row -> row.get(1).equals(2.0));
    }

    @Test
    void aLargeTableIsCutByASampleOfItsPages() {
        database.execute(
                "create table wide as select (1.0001 ^ id)::numeric(30, 4) * 10000 id, id::numeric / 3 x, repeat(md5(id::text), 20) filler from generate_series(1, 30000) id");
        Run run = scoreByX(database.source("table: wide, key: id"), "", "allow_shrink: true");
        assertThat(rows(run).get(0))
                .containsExactly(
                        database.query("select max(id)::bigint from wide").get(0), 10000.0, 1L);
        List<Long> sizes = engine.runs().slowestPieces(run.id(), 100).stream()
                .map(Runs.PieceTiming::rows)
                .toList();
        assertThat(sizes).hasSizeGreaterThan(20).allMatch(size -> size <= 2 * 30_000 / sizes.size());
    }

    @Test
    void moneyIsReadAtAnySize() {
        database.execute("create table m as select 1 id, 1234567.89::money x union select 2, (-1000)::money");
        assertThat(rows(scoreByX(database.source("table: m, key: id"), "where: x <> 0", "")))
                .extracting(row -> row.get(1))
                .containsExactly(1234567.89, -1000.0);
    }

    @Test
    void onlyThePartitionsThatAFilterLeavesArePieces() {
        database.execute(
                "create schema \"My sales\"",
                "create table p (id integer, x integer, day date) partition by range (day)",
                "create table p1 partition of p for values from ('2024-01-01') to ('2025-01-01')",
                "create table \"My sales\".\"P 2\" partition of p for values from ('2025-01-01') to ('2026-01-01')",
                "create table p3 partition of p default",
                "insert into p values (1, 1, '2024-06-01'), (2, 2, '2025-06-01'), (3, 3, '2026-06-01')");

        Run run = scoreByX(database.source("table: p, key: id"), "where: day >= date '2025-01-01'", "");

        assertThat(keys(run)).containsExactly("3", "2");
        assertThat(engine.runs().slowestPieces(run.id(), 9))
                .extracting(Runs.PieceTiming::piece)
                .containsExactlyInAnyOrder("partition \"My sales\".\"P 2\"", "partition p3");
    }

    @Test
    void behindAPoolerNothingClashesAndNothingIsLeftForOtherClients() {
        TestDatabase unprepared = TestDatabase.create("postgres", directory);
        unprepared.execute("create schema shortlist");
        assertThatThrownBy(() -> Workspace.open(new Workspace.Address(
                        directory.resolve("refused").toString(),
                        unprepared.pooled().catalogUrl())))
                .hasMessageContainingAll("pooler", "search_path");
        database.execute(
                "create schema shortlist",
                "create table public.pooled as table t",
                "alter role shortlist in database "
                        + database.query("select current_database()").get(0) + " set search_path = shortlist, public");
        TestDatabase pooled = database.pooled();
        Workspace.Address address =
                new Workspace.Address(directory.resolve("pooled").toString(), pooled.catalogUrl());
        engine.workspace().close();
        engine = ScoringEngine.on(Workspace.open(address), SPARK);

        for (int round = 0; round < 2; round++) {
            Run run = scoreByX(pooled.source("table: public.pooled, key: id"), "where: id > 10", "");
            StoredRows rows = run.scores(engine.folder()).rows();
            TableDestination.at("s:best", engine.sources(), TableDestination.Foreign.KEEP)
                    .write(OutgoingList.of(rows.in(engine.folder()), rows.count(), new Manifest.Subject("list")));
            assertThat(database.query("select count(*) from best")).containsExactly("2990");
        }

        List<Handle> clients = Stream.generate(new TestDatabase("postgres", pooled.url() + "&prepareThreshold=0")::open)
                .limit(12)
                .toList();
        for (Handle client : clients) {
            // Each open transaction holds a session of its own. Flyway sets the search path to what it was.
            assertThat(client.begin()
                            .select(
                                    "select name from pg_prepared_statements union all select name from pg_settings where source = 'session' and name not in ('application_name', 'TimeZone', 'DateStyle', 'client_encoding') and setting <> reset_val")
                            .mapTo(String.class)
                            .list())
                    .isEmpty();
        }
        clients.forEach(client -> client.rollback().close());
    }

    @Test
    void aQueryMayUseTheQuestionMarkOperators() {
        database.execute(
                "create table subscribers (id int, x int, tags jsonb)",
                "insert into subscribers values (1, 1, '{\"city\": 1, \"a?\": 1}'), (2, 2, '{}'), (3, 3, '{\"city\": 1, \"a?\": 2}')");
        for (String test : List.of(
                "tags ? 'city'",
                "tags ?? 'a?'",
                "tags ?| array[$$a?$$] /* it's ? */",
                "tags ?& array[E'a?', 'city'] or 'x' = E'\\'?'",
                "tags @? '$.city ? (@ > 0)'")) {
            String query = Json.write("select id, x from subscribers where " + test);
            assertThat(keys(scoreByX(database.source("key: id, query: " + query), "where: x > 0", "")))
                    .as(test)
                    .containsExactly("3", "1");
        }
    }

    @Test
    void anyDriverPropertyMayComeFromTheEnvironment() {
        database.execute("create table secured (id int, x int)", "insert into secured values (1, 1)");
        assertThat(keys(scoreByX(
                        "{location: '" + database.url()
                                + "', table: secured, key: id, properties_env: {password: SHORTLIST_TEST_PASSWORD}}",
                        "",
                        "")))
                .containsExactly("1");
    }
}
