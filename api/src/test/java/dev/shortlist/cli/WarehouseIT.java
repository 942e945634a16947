package dev.shortlist.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.shortlist.model.Pmml;
import dev.shortlist.source.jdbc.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real launcher and job jar on real databases. */
@Tag("slow")
class WarehouseIT {
    @TempDir
    Path directory;

    private void define(Cli cli, String source, String segment) throws IOException {
        Files.write(directory.resolve("x.pmml"), Pmml.sumOf("x"));
        cli.json(
                "apply",
                Files.writeString(
                        directory.resolve("all.yaml"),
                        "{sources: {db: " + source + "}, segments: {all: {source: db, " + segment
                                + "}}, models: {x: {file: x.pmml}}}"));
    }

    private ProcessBuilder launcher(String options, String arguments) {
        ProcessBuilder builder = Launcher.of(arguments);
        builder.environment().put("SHORTLIST_JAVA_OPTS", options);
        builder.environment().put("SHORTLIST_LOG_LEVEL", "debug");
        return builder.directory(directory.toFile());
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void onePieceLargerThanTheHeapIsReadAndNoLogHoldsThePassword(String kind) throws Exception {
        TestDatabase database = TestDatabase.create(kind, directory);
        String rows = kind.equals("postgres") ? "generate_series(1, 9000) seq" : "seq_1_to_9000";
        define(
                new Cli(directory.resolve(".shortlist")),
                database.source("key: id, query: \"select 0 + seq id, 1 x, concat(seq, repeat('x', 100000)) wide from "
                        + rows + "\""),
                "where: length(wide) > 0");
        Cli.Result result = SparkSubmit.finish(launcher("-Xmx512m", "score --segment all --model x --json"), directory);
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.json().at("/slowest_pieces/0/rows").asInt()).isEqualTo(9000);
        assertThat(Files.readString(directory.resolve(".shortlist/logs/shortlist.log")))
                .contains("DEBUG")
                .doesNotContain(TestDatabase.PASSWORD);
    }

    @Test
    void aRealClusterReadsPostgresWritesATableAndKeepsItsCatalogThere() throws Exception {
        SparkSubmit submit = SparkSubmit.installed(directory);
        TestDatabase database = TestDatabase.create("postgres", directory);
        database.execute("create table t as select id, id x from generate_series(1, 50000) id");
        Cli cli = new Cli(directory.resolve(".shortlist"), database.catalogUrl());
        define(cli, database.source("table: t, key: id, connections: 3"), "where: id > 10");
        Cli.Result result = submit.run(
                "score",
                "--segment",
                "all",
                "--model",
                "x",
                "--top",
                2,
                "--out-table",
                "db:best",
                "--catalog",
                cli.catalog());
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(database.query("select * from best order by rank"))
                .containsExactly("50000|50000.0|1", "49999|49999.0|2");
        assertThat(cli.json("show", "run", 1).at("/rows/scored").asInt()).isEqualTo(49_990);
    }

    @Test
    void inClusterDeployModeWhatWouldVanishWithTheDriverIsRefused() throws Exception {
        Cli.Result result = SparkSubmit.finish(
                launcher("-Dspark.submit.deployMode=cluster", "score --segment all --model x"), directory);
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("SQLite catalog", "driver's own disk");
        assertThat(directory.resolve(".shortlist")).doesNotExist();
    }

    @Test
    void sqliteOnANetworkMountIsRefusedAndACatalogElsewhereIsNot() {
        String mount = System.getProperty("shortlist.network.mount", "");
        assumeTrue(!mount.isEmpty(), "needs -Dshortlist.network.mount");
        Path workspace = Path.of(mount, UUID.randomUUID().toString());

        assertThat(new Cli(workspace).refusal("token", "add", "a", "--role", "admin"))
                .contains("network mount (fuse.sshfs)", "--catalog");
        assertThat(workspace).doesNotExist();
        new Cli(workspace, "jdbc:sqlite:" + directory.resolve("catalog.db"))
                .json("token", "add", "a", "--role", "admin");
    }
}
