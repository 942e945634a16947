package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Sets;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.release.Receipt;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.cli.Cli;
import dev.shortlist.cli.Main;
import dev.shortlist.cli.SparkSubmit;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.export.FileDestination;
import dev.shortlist.json.Json;
import dev.shortlist.request.Requests;
import dev.shortlist.service.PreviewView;
import dev.shortlist.service.Services;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The releases in src/test/migration, which version 0.1.0 wrote and explained. */
class ReleaseMigrationTest {
    private static final Path STORED = SparkSubmit.ROOT.resolve("api/src/test/migration");
    private static final Caller ADMIN = Caller.ofCommandLine();

    @TempDir
    Path directory;

    private Path workspace;

    @BeforeEach
    void copyTheWorkspace() throws IOException {
        workspace = directory.resolve("workspace");
        try (Stream<Path> files = Files.walk(STORED.resolve("workspace"))) {
            for (Path file : files.toList()) {
                Files.copy(file, directory.resolve(STORED.relativize(file)));
            }
        }
    }

    private Services open() {
        return Services.open(new Workspace.Address(workspace.toString(), null), EngineTest.SPARK);
    }

    private List<Path> files(String pattern) throws IOException {
        try (Stream<Path> files = Files.walk(workspace.resolve("releases"))) {
            return files.filter(file -> file.toString().matches(pattern))
                    .sorted()
                    .toList();
        }
    }

    private void assertWhole() throws IOException {
        try (Services services = open()) {
            for (String line : Files.readAllLines(STORED.resolve("explanations.tsv"))) {
                String[] parts = line.split("\t", 3);
                assertThat(services.releases()
                                .explain(ADMIN, parts[0], parts[1])
                                .sentence())
                        .isEqualTo(parts[2]);
            }
            Path list = directory.resolve("audience.csv");
            Receipt receipt = services.exports()
                    .export(
                            ADMIN,
                            "2",
                            List.of(),
                            List.of(FileDestination.at(
                                    list.toString(), services.engine().folder(), List.of())));
            assertThat(list).hasSameBinaryContentAs(STORED.resolve("audience.csv"));
            assertThat(receipt.checksum())
                    .isEqualTo(services.releases().show(ADMIN, "2").checksum());
        }
        assertThat(files(".*/(verdicts|contacts)")).isEmpty();
    }

    @Test
    void listsChecksumsAndExplanationsStayTheSame() throws IOException {
        assertWhole();
    }

    @Test
    void aMigrationThatStopsHalfwayLosesNothing() throws IOException {
        Path last = files(".*/verdicts/part-2.gz").get(0);
        Path away = Files.move(last, directory.resolve("away"));
        assertThatThrownBy(this::open).hasMessageContainingAll("cannot be migrated", "backup");
        Files.move(away, last);
        assertThat(files(".*/verdicts")).isNotEmpty();
        assertWhole();
        assertThat(files(".*/decisions-[^/]*")).hasSize(3);
    }

    @Test
    void aMigrationThatIsKilledLosesNothing() throws Exception {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "list",
                        "releases",
                        "--workspace",
                        workspace.toString())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("output").toFile())
                .start();
        try {
            Awaitility.await()
                    .atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(2))
                    .ignoreExceptions()
                    .until(() -> !files(".*/decisions-[^/]*/.*").isEmpty());
        } finally {
            process.destroyForcibly().waitFor();
        }
        assertThat(files(".*/verdicts")).isNotEmpty();
        assertWhole();
    }

    @Test
    void aReleaseWhoseFilesAreLostCanKeepItsContactHistory() throws IOException {
        for (Path verdicts : files(".*/verdicts")) {
            Files.move(verdicts, Files.createTempDirectory(directory, "away").resolve("verdicts"));
        }
        try (Services services = open()) {
            Release release = new Releases(services.engine().workspace()).get(2);
            assertThat(release.pruned()).isTrue();
            assertThat(release.frozen().selected().count())
                    .isEqualTo(release.frozen().waterfall().selected())
                    .isPositive();
        }
    }

    @Test
    void pruningSweepsWhatAKilledMigrationLeftAndNothingElse() throws IOException {
        open().close();
        Path leftover = files(".*/decisions-[^/]*").get(0).resolveSibling("decisions-killed/part.parquet");
        Files.createDirectories(leftover.getParent());
        Files.writeString(leftover, "keys");
        for (Path file : files(".*")) {
            Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        }
        new Cli(workspace).json("prune", "--older-than", "9000d");
        assertThat(leftover).doesNotExist();
        assertWhole();
    }

    @Test
    void twoProcessesCanMigrateAtOnce() throws IOException {
        Stream.generate(() -> CompletableFuture.runAsync(() -> open().close(), work -> new Thread(work).start()))
                .limit(2)
                .toList()
                .forEach(CompletableFuture::join);
        assertWhole();
    }

    @Test
    void oldContactsAndControlsCapAndRowNumbersNoLongerDo() throws IOException {
        List<String[]> recorded = Files.readAllLines(STORED.resolve("explanations.tsv")).stream()
                .map(line -> line.split("\t", 3))
                .toList();
        Function<String, Set<String>> keysWith = words -> recorded.stream()
                .filter(line -> line[2].contains(words))
                .map(line -> line[1])
                .collect(Collectors.toSet());
        try (Services services = open()) {
            PreviewView preview = services.campaigns()
                    .preview(
                            ADMIN,
                            "groups",
                            new Requests(services)
                                    .preview("groups", Json.object().put("date", "2026-12-03")))
                    .get();
            assertThat(preview.summary().totals().steps().get(1).removed())
                    .isEqualTo(Sets.difference(keysWith.apply("was selected"), keysWith.apply("risky"))
                            .size());
            assertThatThrownBy(() -> services.releases().cancel(ADMIN, "2", Confirmation.NOT_GIVEN))
                    .hasMessageContaining("was exported");
        }
    }
}
