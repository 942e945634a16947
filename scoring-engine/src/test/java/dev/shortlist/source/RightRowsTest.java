package dev.shortlist.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.catalog.Workspace;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.engine.WorkspaceInvariants;
import dev.shortlist.model.Pmml;
import dev.shortlist.run.store.Run;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A run holds the rows that its source holds, or it stops. */
class RightRowsTest extends EngineTest {
    private static final String FOLDER = "{location: data, key: id}";

    @ParameterizedTest
    @CsvSource({
        "Delta, data/_delta_log/0.json, data/table/day=1",
        "Delta, data/table/_delta_log/0.json, data",
        "Hudi, data/.hoodie/hoodie.properties, data/table",
        "Iceberg, data/metadata/v1.metadata.json, data/table",
        "Iceberg, data/metadata/00001-7f3a.metadata.json, data"
    })
    void aLakehouseTableIsRefusedByName(String format, String marker, String location) {
        parquet("data/table/day=1", "select 1 id, 1 x");
        write(marker, "{}");
        assertThatThrownBy(() -> scoreByX("{location: " + location + ", key: id}", "", ""))
                .hasMessageContaining("the " + format + " table");
    }

    @Test
    void parquetInPlainSubfoldersIsReadAndAFileOutsideThePartitionsIsNamed() {
        parquet("data", "select 1 id, 1 x");
        parquet("data/late/later", "select 2 id, 2 x");
        assertThat(keys(scoreByX(FOLDER, "", ""))).containsExactly("2", "1");

        parquet("data/region=north", "select 3 id, 3 x");
        assertThatThrownBy(() -> run("")).hasMessageContaining("not partitioned alike");
    }

    @Test
    void aColumnThatOneFileLacksStopsWhateverUsesItAndNothingElse() {
        parquet("data/a", "select 1 id, 1 x, 5 y");
        parquet("data/b c", "select 2 id, 2 x");
        assertThat(keys(scoreByX(FOLDER, "", ""))).containsExactly("2", "1");

        source("files", FOLDER);
        assertThat(scoreByX("{query: 'select id, coalesce(y, 0) x from files', key: id}", "", "")
                        .failure()
                        .message())
                .contains("b c/part", "has no column \"y\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"age > 60", "not (age <= 60)", "age <> 20", "sqrt(age - 30) > 1", "age is not null and id > 1"})
    void nanIsMissing(String where) {
        parquet("data", "select id, 1 x, double(age) age from values (1, '20'), (2, 'NaN'), (3, '70') t(id, age)");
        assertThat(keys(scoreByX(FOLDER, "where: '" + where + "'", ""))).containsExactly("3");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"key: id | Grand Total,,3", "key: id | TOTAL:,,3", "key: id | Summe,,3", " | Total,,3"})
    void aTotalAtTheFootIsNoCustomer(String key, String foot) {
        write("data.csv", "id,name,x\n1,a,1\n2,b,2\n" + foot + "\n\n");
        Run run = scoreByX("{location: data.csv, " + Objects.toString(key, "") + "}", "", "");
        assertThat(keys(run)).containsExactly("2", "1");
        assertThat(run.result().rows().read()).isEqualTo(2);
    }

    @Test
    void aSubtotalIsARejectAndAPlanNamedTotalIsAValue() {
        write("data.csv", "id,x\n1,1\nNorth Total,1\n2,2\n");
        assertThat(rejects(scoreByX("{location: data.csv, key: id}", "", "max_rejects: 1")))
                .singleElement()
                .asString()
                .contains("North Total", "is a total");
        write("data.csv", "id,x\n1,1\nGRAND TOTAL,1\n2,2\n");
        assertThat(keys(scoreByX("{location: data.csv}", "", "max_rejects: 1"))).containsExactly("3", "1");
        write("data.csv", "plan,x\nTotal,1\nBasic,2\nTotal,3\n");
        assertThat(keys(scoreByX("{location: data.csv}", "", ""))).containsExactly("3", "2", "1");
    }

    @Test
    void aKeyHasNoSurroundingSpacesAndARoundedOneIsRefused() {
        parquet("data", "select * from values (' a', 1), ('b ', 2), ('1e5', 3) t(id, x)");
        assertThat(keys(scoreByX(FOLDER, "", ""))).containsExactly("1e5", "b", "a");
        parquet("data", "select * from values ('a', 1), ('a ', 2), ('c', 3) t(id, x)");
        assertThat(run("").failure().message()).contains("\"a\" occurs 2 times");
        parquet("data", "select * from values ('1.23457E+11', 1) t(id, x)");
        assertThat(run("").failure().message()).contains("spreadsheet has rounded");
    }

    @Test
    void aFileThatIsWrittenDuringTheRunIsNotPublishedAndAResumeReadsItAsItIsThen() {
        write("data.csv", "id,x\n1,1\n2,2\n");
        define("{location: data.csv, key: id}", "", Pmml.sumOf("x"));
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> loader = CompletableFuture.runAsync(() -> {
            try (RandomAccessFile file =
                    new RandomAccessFile(directory.resolve("data.csv").toFile(), "rw")) {
                while (!done.get()) {
                    file.seek("id,x\n1,".length());
                    file.write('9');
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        org.awaitility.Awaitility.await()
                .until(() -> Files.readString(directory.resolve("data.csv")).contains("9"));
        Run torn = run("");
        done.set(true);
        loader.join();
        assertThat(torn.failure().message()).contains("data.csv", "changed while it was read");
        assertThat(keys(resume(torn.id(), options -> options))).containsExactly("1", "2");
    }

    @Test
    void aRestoredBackupDoesNotTakeTheFilesOfARunThatItsCatalogNeverKnew() throws IOException {
        write("data.csv", "id,x,gender\n1,1,F\n2,2,M\n");
        define("{location: data.csv, key: id}", "where: \"gender = 'M'\"", Pmml.sumOf("x"));
        Path backup = Files.createDirectory(directory.resolve("backup"));
        engine.catalog()
                .read(handle -> handle.execute(
                        "vacuum into ?", backup.resolve("catalog.db").toString()));
        run("");
        for (String folder : List.of("runs", "models")) {
            Files.move(engine.folder().local().orElseThrow().resolve(folder), backup.resolve(folder));
        }
        engine.workspace().close();
        Workspace.Address restored = new Workspace.Address(backup.toString(), null);
        WorkspaceInvariants.skip();
        WorkspaceInvariants.watch(restored);
        engine = ScoringEngine.on(Workspace.open(restored), SPARK);

        segment("s", "{source: s, where: \"gender = 'F'\"}");
        assertThat(keys(run(""))).containsExactly("1");
    }
}
