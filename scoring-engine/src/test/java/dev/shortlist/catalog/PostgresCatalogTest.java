package dev.shortlist.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.source.jdbc.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresCatalogTest {
    @TempDir
    Path directory;

    private Workspace open(TestDatabase database) {
        return Workspace.open(new Workspace.Address(directory.toString(), database.catalogUrl()));
    }

    @Test
    void aWriteSeesWhatWasCommittedWhileItWaitedWhateverTheDefaultIsolation() throws Exception {
        TestDatabase database = TestDatabase.create("postgres", directory);
        database.execute(
                "do $$ begin execute format('alter database %I set default_transaction_isolation = \"repeatable read\"', current_database()); end $$");
        try (Workspace workspace = open(database)) {
            Consumer<Handle> insertIfAbsent = handle -> handle.execute(
                    "insert into audit (logged_at, actor, role, action, subject, detail) select 0, '', '', '', '', '' where not exists (select 1 from audit)");
            CompletableFuture<Void> second = workspace.catalog().write(handle -> {
                insertIfAbsent.accept(handle);
                CompletableFuture<Void> waiting =
                        CompletableFuture.runAsync(() -> workspace.catalog().change(insertIfAbsent));
                while (database.query("select 1 from pg_locks where locktype = 'advisory' and not granted")
                        .isEmpty()) {
                    Thread.onSpinWait();
                }
                return waiting;
            });
            second.get();
            assertThat(database.query("select count(*) from shortlist.audit")).containsExactly("1");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"select 1", "select count(*) from shortlist.audit"})
    void deletedRowsStayInTheFilesUntilAnOlderSnapshotEnds(String olderQuery) {
        TestDatabase database = TestDatabase.create("postgres", directory);
        try (Workspace workspace = open(database);
                Handle older = database.open()) {
            Catalog catalog = workspace.catalog();
            catalog.change(
                    handle -> handle.execute(
                            "insert into audit (logged_at, actor, role, action, subject, detail) values (0, '', '', '', '', 'K1042')"));
            older.begin().execute("set transaction isolation level repeatable read");
            older.execute(olderQuery);
            catalog.change(handle -> handle.execute("delete from audit"));
            assertThat(catalog.compact()).isFalse();
            assertThat(isInDataFile(database)).isTrue();
            older.rollback();
            assertThat(catalog.compact()).isTrue();
            assertThat(isInDataFile(database)).isFalse();
        }
    }

    private static boolean isInDataFile(TestDatabase database) {
        database.execute("checkpoint");
        return database.query(
                        "select position('K1042'::bytea in pg_read_binary_file(pg_relation_filepath('shortlist.audit'))) > 0")
                .equals(List.of("true"));
    }

    @ParameterizedTest
    @CsvSource({"1, cancelled, cancelled", "2, exported, ready", "2, pending, pending"})
    void theCatalogItselfRefusesASecondStandingReleaseForADate(int revision, String first, String second) {
        try (Workspace workspace = open(TestDatabase.create("postgres", directory))) {
            String insert =
                    "insert into releases (campaign, send_date, revision, entity, created_at, document, state) values ('c', '2027-01-04', ?, '', 0, '', ?)";
            workspace.catalog().change(handle -> handle.execute(insert, 1, first));
            assertThatThrownBy(() -> workspace.catalog().change(handle -> handle.execute(insert, revision, second)))
                    .hasMessageContaining("unique constraint");
        }
    }
}
