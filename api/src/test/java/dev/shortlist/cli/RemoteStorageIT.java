package dev.shortlist.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Pmml;
import dev.shortlist.rest.StoredBytes;
import dev.shortlist.source.jdbc.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The workspace, the sources and the outbox on a server, with the catalog in PostgreSQL. */
@Tag("slow")
class RemoteStorageIT {
    private static final String ERASED = "customer-0998";

    @TempDir
    Path directory;

    private Daemons daemons;
    private Stores stores;
    private Stores.Store store;
    private FileSystem files;
    private Map<String, String> workspace;

    @BeforeEach
    void prepare() {
        daemons = new Daemons(directory);
        stores = new Stores(daemons, directory);
    }

    @AfterEach
    void stop() throws IOException {
        try (Daemons unused = daemons;
                FileSystem unusedToo = files) {
            files = null;
        }
    }

    /** A thousand customers in 20 files, whose x is their number; every fiftieth has none. The best one has opted out. */
    private void load(Stores.Store started) throws IOException {
        store = started;
        files = store.open();
        workspace = Map.of(
                "SHORTLIST_WORKSPACE",
                store.url() + "/workspace",
                "SHORTLIST_CATALOG",
                TestDatabase.create("postgres", directory).catalogUrl());
        EngineTest.SPARK
                .session()
                .sql(
                        "select format_string('customer-%04d', id) id, if(id % 50 = 0, '?', string(id)) x from range(0, 1000, 1, 20)")
                .write()
                .parquet(directory.resolve("customers").toString());
        files.copyFromLocalFile(
                new org.apache.hadoop.fs.Path(directory.resolve("customers").toUri()), at("customers"));
        try (OutputStream out = files.create(at("opted-out.csv"))) {
            out.write("id\ncustomer-0999\n".getBytes(UTF_8));
        }
        Files.write(directory.resolve("x.pmml"), Pmml.sumOf("x"));
        Files.writeString(directory.resolve("all.yaml"), """
            sources: {customers: {location: 'URL/customers', key: id}, opted-out: {location: 'URL/opted-out.csv', key: id}}
            segments: {all: {source: customers}, opted-out: {source: opted-out}}
            models: {x: {file: x.pmml}}
            campaigns: {week: {segment: all, model: x, top: 3, exclude: [{name: opted out, segment: opted-out, consent: true}]}}
            """.replace("URL", store.url()));
    }

    private org.apache.hadoop.fs.Path at(String name) {
        return new org.apache.hadoop.fs.Path(store.url() + "/" + name);
    }

    private List<String> keysIn(String file) throws IOException {
        try (InputStream in = files.open(at(file))) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .skip(1)
                    .map(line -> line.substring(0, line.indexOf(',')))
                    .toList();
        }
    }

    private Path download(String folder) throws IOException {
        Path copy = Files.createTempDirectory(directory, "copy").resolve("files");
        files.copyToLocalFile(false, at(folder), new org.apache.hadoop.fs.Path(copy.toUri()), true);
        return copy;
    }

    @Test
    void theWholeCycleRunsOnS3() throws Exception {
        load(stores.s3());
        runTheWholeCycleOnTwoExecutors();
    }

    @Test
    void theWholeCycleRunsOnHdfsAndKeepsOthersOut() throws Exception {
        load(stores.hdfs());
        runTheWholeCycleOnTwoExecutors();
        assertThat(Stream.of("workspace", "workspace/runs/2/profile"))
                .allSatisfy(folder -> assertThat(files.getFileStatus(at(folder)).getPermission())
                        .hasToString("rwx------"));
    }

    private void runTheWholeCycleOnTwoExecutors() throws Exception {
        SparkSubmit cluster = SparkSubmit.bundled(directory)
                .set(store.sparkSettings())
                .set("spark.serializer=org.apache.spark.serializer.KryoSerializer")
                .withEnvironment(workspace);
        try (SubmittedDriver driver = new SubmittedDriver(cluster)) {
            runTheWholeCycle(driver);
        }
    }

    private void runTheWholeCycle(SubmittedDriver submit) throws Exception {
        submit.json("apply", "all.yaml");

        assertThat(submit.run("score", "--segment", "all", "--model", "x").err())
                .contains("20 of 1,000 rows were rejected");
        JsonNode run = submit.json("resume", 1, "--max-rejects", 20, "--top", 5, "--out", at("out/list.parquet"));
        assertThat(run.at("/rows/scored").asInt()).isEqualTo(980);
        JsonNode next = submit.json(
                "score",
                "--segment",
                "all",
                "--model",
                "x",
                "--max-rejects",
                20,
                "--top",
                2,
                "--out",
                at("out/list.parquet"));
        assertThat(next.at("/rows/rescored").asInt(-1)).isZero();
        assertThat(EngineTest.SPARK
                        .session()
                        .read()
                        .parquet(download("out/list.parquet").toString())
                        .count())
                .isEqualTo(2);

        submit.json("prune", "--older-than", "0");
        assertThat(files.listStatus(at("workspace/runs")))
                .extracting(file -> file.getPath().getName())
                .containsExactly("2");
        submit.json("release", "week", "--out", at("out/list.csv"));
        assertThat(keysIn("out/list.csv")).containsExactly(ERASED, "customer-0997", "customer-0996");

        assertThat(StoredBytes.holding(download("workspace"), ERASED)).isNotEmpty();
        assertThat(submit.json("erase", ERASED).path("status").asText()).isEqualTo("done");
        assertThat(StoredBytes.holding(download("workspace"), ERASED)).isEmpty();
        submit.json("export", 1, "--out", at("out/list.csv"));
        assertThat(keysIn("out/list.csv")).containsExactly("customer-0997", "customer-0996");
        assertThat(files.listStatus(at("out")))
                .extracting(file -> file.getPath().getName())
                .containsExactlyInAnyOrder("list.csv", "list.parquet");
    }

    @Test
    void theArchiveReachesS3AsItShips() throws Exception {
        load(stores.s3());
        Path launcher = InstalledIT.unpackInto(directory);
        for (String arguments : List.of(
                "--data URL/customers --max-rejects 20 --top 9 --out URL/list.delta",
                "--data URL/customers --max-rejects 20 --top 2 --out URL/list.delta",
                "--data URL/list.delta --map x=score --out URL/back.csv")) {
            ProcessBuilder builder = new ProcessBuilder(Lists.asList(
                    launcher.toString(),
                    ("score --key id --model x.pmml " + arguments.replace("URL", store.url())).split(" ", -1)));
            builder.environment()
                    .put(
                            "SHORTLIST_JAVA_OPTS",
                            Stream.of(store.sparkSettings())
                                    .map(setting -> "-D" + setting)
                                    .collect(joining(" ")));
            Cli.Result result = SparkSubmit.finish(builder, directory);
            assertThat(result.status()).as(result.err()).isZero();
        }
        assertThat(keysIn("back.csv")).containsExactly("customer-0999", ERASED);
    }

    @Test
    void onYarnTheDriverRunsInTheCluster() throws Exception {
        load(stores.hdfs());
        SparkSubmit installed = SparkSubmit.installed(directory);
        SparkSubmit submit = installed
                .on("yarn")
                .withEnvironment(Map.of("HADOOP_CONF_DIR", stores.yarn().toString()))
                .with("--deploy-mode", "cluster", "--num-executors", "2", "--files", "all.yaml,x.pmml")
                .set("spark.yarn.jars=local:" + installed.home() + "/jars/*", "spark.yarn.maxAppAttempts=1")
                .set(workspace.entrySet().stream()
                        .map(variable -> "spark.yarn.appMasterEnv." + variable)
                        .toArray(String[]::new));

        for (String command :
                List.of("apply all.yaml", "release week --score --max-rejects 20 --out " + at("out/list.csv"))) {
            Cli.Result result = submit.run((Object[]) command.split(" ", -1));
            assertThat(result.status()).as(result.err()).isZero();
        }
        Cli.Result refused = submit.run("score", "--segment", "nobody", "--model", "x");

        assertThat(keysIn("out/list.csv")).containsExactly(ERASED, "customer-0997", "customer-0996");
        assertThat(refused.status()).isNotZero();
        assertThat(refused.err()).contains("There is no segment");
    }
}
