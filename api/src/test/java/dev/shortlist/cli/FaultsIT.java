package dev.shortlist.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Pmml;
import dev.shortlist.source.jdbc.TestDatabase;
import dev.shortlist.storage.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** After each fault, readers see the earlier state or the whole new one, and going on gives the list of an unbroken run. */
@Tag("slow")
class FaultsIT {
    private static final String DATE = "2027-01-15";
    private static final String ROWS = "select id, hash(id) % 1000 x from range(0, 400000, 1, 8)";

    @TempDir
    static Path shared;

    @TempDir
    Path directory;

    private static String unbroken;
    private static String unbrokenChecksum;

    @BeforeAll
    static void makeAnUnbrokenRun() throws IOException {
        EngineTest.SPARK
                .session()
                .sql(ROWS)
                .write()
                .parquet(shared.resolve("data").toString());
        Files.write(shared.resolve("x.pmml"), Pmml.sumOf("x"));
        Cli cli = define(shared.resolve("workspace"), "{location: data, key: id}");
        unbroken = list(cli, "score", "--segment", "all", "--model", "x");
        unbrokenChecksum =
                cli.json("release", "offer", "--date", DATE).path("checksum").asText();
    }

    private static Cli define(Path workspace, String source) throws IOException {
        Cli cli = new Cli(workspace);
        cli.json(
                "apply",
                Files.writeString(
                        shared.resolve("all.yaml"),
                        "{sources: {data: " + source
                                + "}, segments: {all: {source: data}}, models: {x: {file: x.pmml}},"
                                + " campaigns: {offer: {segment: all, model: x, top: 90%, control: 10%, contact_cap: {contacts: 1, days: 7}}}}"));
        return cli;
    }

    private Cli define() throws IOException {
        return define(directory.resolve(".shortlist"), "{location: data, key: id}");
    }

    /** The digest of the list that a command writes. */
    private static String list(Cli cli, Object... command) throws IOException {
        Path out = shared.resolve("list.csv");
        cli.json(Stream.concat(Arrays.stream(command), Stream.of("--out", out)).toArray());
        return digest(out);
    }

    private static String digest(Path file) throws IOException {
        return Hashing.sha256().hashBytes(Files.readAllBytes(file)).toString();
    }

    private Process launch(String arguments) throws IOException {
        return Launcher.of(arguments)
                .directory(directory.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** Returns at a seeded moment, shortly after a file or folder first shows in a folder. */
    static void awaitMoment(Path folder, String name, int seed, int mostMillis) {
        org.awaitility.Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(1))
                .until(() -> Stream.ofNullable(folder.toFile().list())
                        .flatMap(Arrays::stream)
                        .anyMatch(found -> found.matches(name)));
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(new SplittableRandom(seed).nextInt(mostMillis)));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "scoring, staged, .*\\.json, 1, 200",
        "ranking, '', scores-.*, 2, 200",
        "publishing, '', profile, 3, 5",
        "publishing, '', profile, 4, 120"
    })
    void aKilledRunIsWholeOrAbsent(String stage, String folder, String sign, int seed, int mostMillis)
            throws Exception {
        Cli cli = define();
        Process process = launch("score --segment all --model x");
        awaitMoment(cli.workspace().resolve("runs/1").resolve(folder), sign, seed, mostMillis);
        process.destroyForcibly().waitFor();

        JsonNode run = cli.json("show", "run", 1);
        if (!stage.equals("publishing") || !run.path("status").asText().equals("succeeded")) {
            assertThat(run.path("status").asText()).isEqualTo("interrupted");
            assertThat(run.path("error").asText()).contains("stopped or killed");
            assertThat(cli.refusal("preview", "offer")).contains("no published run");
            assertThat(list(cli, "resume", 1)).isEqualTo(unbroken);
        }
        assertThat(cli.json("release", "offer", "--date", DATE).path("checksum").asText())
                .isEqualTo(unbrokenChecksum);
    }

    @ParameterizedTest
    @CsvSource({"5, 100", "6, 2500"})
    void aKilledReleaseIsWholeOrAbsentAndCapsNobodyByHalves(int seed, int mostMillis) throws Exception {
        Cli cli = define();
        cli.json("score", "--segment", "all", "--model", "x");
        Process process = launch("release offer --out list.csv --date " + DATE);
        awaitMoment(cli.workspace().resolve("releases"), ".*", seed, mostMillis);
        process.destroyForcibly().waitFor();

        boolean released = !cli.json("list", "releases").isEmpty();
        assertThat(cli.json("preview", "offer", "--date", "2027-01-16")
                        .at("/waterfall/0/removed")
                        .asInt())
                .isEqualTo(released ? 324_000 : 0);
        Path written = directory.resolve("list.csv");
        assertThat(!Files.exists(written) || (released && digest(written).equals(unbrokenChecksum)))
                .isTrue();
        assertThat(list(cli, "release", "offer", "--date", DATE)).isEqualTo(unbrokenChecksum);
    }

    @Test
    void twoProcessesOnOneSegmentEachPublishTheWholeList() throws Exception {
        Cli cli = define();
        cli.json("score", "--segment", "all", "--model", "x");
        for (Process process : List.of(
                launch("score --segment all --model x --out a.csv"),
                launch("score --segment all --model x --out b.csv"))) {
            assertThat(process.waitFor()).isZero();
        }
        assertThat(List.of(
                        digest(directory.resolve("a.csv")),
                        digest(directory.resolve("b.csv")),
                        list(cli, "score", "--segment", "all", "--model", "x")))
                .containsOnly(unbroken);
    }

    @Test
    void anExecutorThatIsKilledCostsOnlyTime() throws Exception {
        Cli cli = define();
        SparkSubmit submit = SparkSubmit.bundled(directory);
        CompletableFuture<Boolean> killed = CompletableFuture.supplyAsync(() -> {
            awaitMoment(cli.workspace().resolve("runs/1"), "scores-.*", 7, 200);
            return ProcessHandle.current()
                    .descendants()
                    .filter(process -> process.info()
                            .commandLine()
                            .orElse("")
                            .contains(directory.resolve("spark/jars").toString()))
                    .filter(process -> process.parent()
                            .filter(ProcessHandle.current()::equals)
                            .isEmpty())
                    .findFirst()
                    .orElseThrow()
                    .destroyForcibly();
        });
        Cli.Result result = submit.run("score", "--segment", "all", "--model", "x", "--out", "list.csv");
        assertThat(killed.join()).isTrue();
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(Files.readString(cli.workspace().resolve("logs/shortlist.log")))
                .contains("Lost executor");
        assertThat(digest(directory.resolve("list.csv"))).isEqualTo(unbroken);
    }

    @Test
    void aDatabaseThatGoesAwayFailsTheRunByNameAndAResumeFinishesIt() throws Exception {
        TestDatabase database = TestDatabase.create("postgres", directory);
        TestDatabase other = TestDatabase.create("postgres", directory);
        String name = database.query("select current_database()").get(0);
        database.execute("create table t (id bigint primary key, x integer)");
        database.insert(
                "t",
                EngineTest.SPARK.session().sql(ROWS).collectAsList().stream()
                        .map(row -> List.of(row.get(0), row.get(1)))
                        .toList());
        Cli cli = define(directory.resolve(".shortlist"), database.source("table: t, key: id"));
        CompletableFuture<Cli.Result> broken =
                CompletableFuture.supplyAsync(() -> cli.run("score", "--segment", "all", "--model", "x"));
        awaitMoment(cli.workspace().resolve("runs/1/staged"), ".*\\.json", 8, 50);
        other.execute(
                "alter database " + name + " allow_connections false",
                "select pg_terminate_backend(pid) from pg_stat_activity where datname = '" + name + "'");

        assertThat(broken.join().status()).isEqualTo(1);
        assertThat(broken.join().err())
                .contains("not currently accepting connections", "shortlist resume 1")
                .doesNotContain("\tat ");
        assertThat(cli.refusal("preview", "offer")).contains("no published run");
        other.execute("alter database " + name + " allow_connections true");
        assertThat(list(cli, "resume", 1)).isEqualTo(unbroken);
    }

    /** -Dshortlist.small.disk names a file system of some 100 MB that the test may fill. */
    @ParameterizedTest(name = "with {0} kB left")
    @ValueSource(ints = {100, 5_000, 14_000})
    void aFullDiskIsNamedAndLeavesTheEarlierRunStanding(int kilobytes) throws Exception {
        String disk = System.getProperty("shortlist.small.disk", "");
        assumeTrue(!disk.isEmpty(), "needs -Dshortlist.small.disk");
        Path home = Files.createTempDirectory(Path.of(disk), "faults");
        try {
            Cli cli = define(home.resolve("workspace"), "{location: data, key: id}");
            cli.json("score", "--segment", "all", "--model", "x");
            Path ballast = Files.write(
                    home.resolve("ballast"),
                    new byte[Math.toIntExact(home.toFile().getUsableSpace() - 1024L * kilobytes)]);
            Cli.Result result = cli.run("score", "--segment", "all", "--model", "x", "--full");
            assertThat(result.status()).isEqualTo(1);
            assertThat(result.err()).contains("The disk is full").doesNotContain("\tat ");

            Files.delete(ballast);
            assertThat(cli.json("preview", "offer").path("run").asInt()).isOne();
            assertThat(list(cli, "score", "--segment", "all", "--model", "x", "--full"))
                    .isEqualTo(unbroken);
        } finally {
            Folder.at(home.toString()).delete("");
        }
    }

    @Test
    void aKilledExportLeavesNothingInTheOutbox() throws Exception {
        Cli cli = define();
        cli.json("release", "offer", "--score", "--date", DATE);
        Process process = launch("export 1 --out outbox/list.csv");
        Path drafts = cli.workspace().resolve("drafts");
        org.awaitility.Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(1))
                .until(() -> Stream.ofNullable(drafts.toFile().listFiles())
                        .flatMap(Arrays::stream)
                        .anyMatch(draft ->
                                draft.toPath().resolve("list.csv").toFile().length() > 0));
        process.destroyForcibly().waitFor();
        assertThat(directory.resolve("outbox")).isEmptyDirectory();
        assertThat(list(cli, "export", 1)).isEqualTo(unbrokenChecksum);
    }

    @ParameterizedTest
    @CsvSource({"runs/1, erased-.*, 1, 50", "erasures, .*[.]committed, 2, 30", "erasures, .*[.]committed, 3, 300"})
    void aKilledErasureHasHappenedOrHasNotAndCanBeRepeated(String folder, String sign, int seed, int mostMillis)
            throws Exception {
        Cli cli = define();
        Path out = directory.resolve("list.csv");
        cli.json("release", "offer", "--score", "--date", DATE, "--out", out);
        List<String> before = Files.readAllLines(out);
        List<String> after =
                before.stream().filter(line -> !line.equals(before.get(1))).toList();
        String key = before.get(1).substring(0, before.get(1).indexOf(','));
        Process process = launch("erase " + key);
        awaitMoment(cli.workspace().resolve(folder), sign, seed, mostMillis);
        process.destroyForcibly().waitFor();
        cli.json("export", 1, "--out", out);
        assertThat(Files.readAllLines(out).equals(cli.json("list", "erasures").isEmpty() ? before : after))
                .isTrue();
        cli.json("erase", key);
        cli.json("export", 1, "--out", out);
        assertThat(Files.readAllLines(out).equals(after)).isTrue();
        assertThat(cli.json("list", "erasures").findValuesAsText("status")).containsOnly("done");
    }
}
