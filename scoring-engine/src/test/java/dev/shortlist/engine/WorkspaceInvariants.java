package dev.shortlist.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * After each test, checks what must hold of any workspace that the test used, whatever the test did to it. The check
 * reads the catalog and the files directly. JUnit finds this extension through {@code META-INF/services}.
 */
public final class WorkspaceInvariants implements AfterEachCallback {
    private static final Set<Workspace.Address> WATCHED = ConcurrentHashMap.newKeySet();

    /** For each invariant, a query for the rows that break it. */
    private static final Map<String, String> VIOLATIONS = ImmutableMap.of(
            "A run that has succeeded has an outcome",
            "select id from runs where status = 'succeeded' and outcome is null",
            "A run that is pinned exists",
            "select holder from pins where target like 'run %' and target not in (select 'run ' || id from runs)",
            "A release that has been exported has a row in exports",
            "select id from releases where state = 'exported' and 'release ' || id not in (select subject from exports)",
            "A release whose list has left is not ready, pending or rejected",
            "select id from releases where state in ('ready', 'pending', 'rejected') and 'release ' || id in (select subject from exports where status = 'done')",
            "A superseded release names the later one that replaced it",
            "select id from releases where state = 'superseded' and coalesce(replaced_by, 0) <= id");

    /** The stored documents that name files of customer rows, each with the part of it that must be whole. */
    private static final String DOCUMENTS = """
            select outcome document, '' part from runs where status = 'succeeded'
            union all select document, case when pruned then '/selected' else '' end from releases
            union all select document, '' from withholdings
            union all select document, '' from bounces""";

    /** Has this workspace checked when the current test ends. */
    public static void watch(Workspace.Address address) {
        WATCHED.add(address);
    }

    /** For a test that damages a workspace on purpose, or leaves it in an old format. */
    public static void skip() {
        WATCHED.clear();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        List<Workspace.Address> addresses = List.copyOf(WATCHED);
        WATCHED.clear();
        addresses.forEach(WorkspaceInvariants::check);
    }

    static void check(Workspace.Address address) {
        Path folder = Path.of(address.folder());
        if (!Files.isDirectory(folder) || !Workspace.exists(address)) {
            return;
        }
        try (Workspace workspace = Workspace.open(address)) {
            workspace.catalog().change(handle -> {
                VIOLATIONS.forEach((invariant, query) -> assertThat(
                                handle.select(query).mapTo(String.class).list())
                        .as(invariant)
                        .isEmpty());
                handle.select(DOCUMENTS)
                        .map((row, context) -> Json.parse(
                                        row.getString("document").getBytes(UTF_8))
                                .at(row.getString("part")))
                        .forEach(document -> document.findParents("file").stream()
                                .filter(part -> part.has("rows"))
                                .forEach(part -> checkFile(folder, part)));
            });
        }
    }

    /** An erasure takes rows out of a release's files, which have ranks, and leaves placeholders in a run's. */
    private static void checkFile(Path folder, JsonNode part) {
        Path file = folder.resolve(part.path("file").asText());
        assertThat(file).as("A file that the catalog names").isRegularFile();
        long stated = part.path("rows").asLong();
        try (ParquetFileReader reader = ParquetFileReader.open(
                new LocalInputFile(file),
                ParquetReadOptions.builder(new PlainParquetConfiguration()).build())) {
            assertThat(reader.getRecordCount())
                    .as("The rows of %s", file)
                    .isBetween(part.has("first_rank") ? 0 : stated, stated);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
