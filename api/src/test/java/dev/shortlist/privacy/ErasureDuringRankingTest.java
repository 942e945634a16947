package dev.shortlist.privacy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.access.Caller;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.run.retention.WatchedDisk;
import dev.shortlist.run.store.Run;
import dev.shortlist.service.ErasureService;
import dev.shortlist.service.Services;
import dev.shortlist.source.jdbc.TestDatabase;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ErasureDuringRankingTest extends EngineTest {
    @Override
    protected Workspace.Address address() {
        return new Workspace.Address(
                "watched://" + directory.resolve("remote"), "jdbc:sqlite:" + directory.resolve("catalog.db"));
    }

    @Test
    void anIncrementalRunWhoseBaseIsRewrittenStartsOver() {
        TestDatabase database = TestDatabase.create("sqlite", directory);
        database.execute(
                "create table t (id text, x integer, upd timestamp)",
                "insert into t values ('ANN', 1, '2020-01-01'), ('ZOE', 2, '2020-01-01'), ('BOB', 3, '2024-01-01')");
        scoreByX(database.source("table: t, key: id, changes: {updated: upd}"), "", "");
        database.execute("update t set x = 0 where id = 'BOB'");
        Caller caller = Caller.ofCommandLine();
        ErasureService erasures = Services.open(address(), SPARK).erasures();
        WatchedDisk.BEFORE_OPEN.set(path -> {
            if (path.endsWith(".positions")) {
                WatchedDisk.BEFORE_OPEN.set(unused -> {});
                // On another thread, since a Spark task may not start a job.
                CompletableFuture.supplyAsync(() -> erasures.erase(
                                        caller,
                                        erasures.prepare(
                                                caller, () -> new ErasureService.Request(List.of("ZOE"), null, false)))
                                .get())
                        .orTimeout(1, TimeUnit.MINUTES)
                        .join();
            }
        });
        Run run = run("");
        assertThat(keys(run)).containsExactly("ANN", "BOB");
        assertThat(run.published().lineage().fullReason()).contains("erased");
    }
}
