package dev.shortlist.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import dev.shortlist.model.Pmml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that Delta's and Iceberg's own Spark libraries write, read by the job jar on Spark 4.1. */
@Tag("slow")
class LakehouseIT {
    @TempDir
    static Path lake;

    private static SubmittedDriver driver;

    @TempDir
    Path directory;

    private Cli cli;

    @BeforeAll
    static void startSpark() throws IOException {
        try (Stream<Path> iceberg = Files.list(Daemons.tool("iceberg").resolve("jars"));
                Stream<Path> delta = Files.list(Daemons.tool("delta").resolve("jars"))) {
            SparkSubmit submit = SparkSubmit.installed(lake)
                    .on("local[2]")
                    .with(
                            "--jars",
                            Stream.concat(iceberg, delta).map(Path::toString).collect(joining(",")))
                    .set(
                            "spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension,org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
                            "spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
                            "spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
                            "spark.sql.catalog.lake.type=hadoop",
                            "spark.sql.catalog.lake.warehouse=" + lake.resolve("tables"),
                            "spark.sql.shuffle.partitions=2",
                            "spark.databricks.delta.snapshotPartitions=1");
            driver = new SubmittedDriver(submit);
        }
    }

    @AfterAll
    static void stopSpark() {
        if (driver != null) {
            driver.close();
        }
    }

    @BeforeEach
    void prepare() throws IOException {
        cli = new Cli(directory.resolve(".shortlist"));
        Files.write(directory.resolve("x.pmml"), Pmml.sumOf("x"));
    }

    private List<String> sql(String... statements) throws Exception {
        Cli.Result result = driver.run((Object[]) ObjectArrays.concat("sql", statements));
        assertThat(result.status()).as(result.err()).isZero();
        return result.out().lines().toList();
    }

    private Cli.Result submitted(Object... arguments) throws IOException {
        return driver.run(Stream.concat(Stream.of(arguments), Stream.of("--workspace", cli.workspace()))
                .toArray());
    }

    private void define(String source) throws IOException {
        cli.json(
                "apply",
                Files.writeString(
                        directory.resolve("all.yaml"),
                        "{sources: {customers: {" + source
                                + ", key: id}}, segments: {all: {source: customers, where: \"day > date '2024-01-01'\", keep: [day]}}, models: {x: {file: x.pmml}}}"));
    }

    /** Ten customers on each of four days, of whom number 15 has no x. */
    private static String fill(String table) {
        return "insert into " + table
                + " select id, nullif(id, 15), date_add(date '2024-01-01', int(id div 10)) from range(0, 40, 1, 1)";
    }

    private List<String> listed() throws IOException {
        return Files.readAllLines(directory.resolve("list.csv")).stream()
                .skip(1)
                .toList();
    }

    /** Between a failed run and its resumption, the best customer is deleted and another is added. */
    private void resumesOnItsSnapshotAndThenScoresWhatChanged(String table, Shortlist shortlist) throws Exception {
        assertThat(shortlist.run("score", "--segment", "all", "--model", "x").err())
                .contains("1 of 30 rows were rejected");
        String first = cli.json("show", "run", 1).at("/snapshots/customers").asText();
        sql(
                "delete from " + table + " where id = 39",
                "insert into " + table + " values (50, 37.5, date '2024-02-01')");

        JsonNode resumed = shortlist
                .run("resume", 1, "--max-rejects", 1, "--top", 2, "--out", directory.resolve("list.csv"), "--json")
                .json();
        assertThat(resumed.at("/snapshots/customers").asText()).isNotEmpty().isEqualTo(first);
        assertThat(listed()).containsExactly("39,39.0,1,2024-01-04", "38,38.0,2,2024-01-04");

        JsonNode next = shortlist
                .run(
                        "score",
                        "--segment",
                        "all",
                        "--model",
                        "x",
                        "--max-rejects",
                        1,
                        "--top",
                        2,
                        "--out",
                        directory.resolve("list.csv"),
                        "--json")
                .json();
        assertThat(next.at("/snapshots/customers").asText()).isNotEqualTo(first);
        assertThat(Stream.of("read", "rescored", "entered", "left")
                        .map(count -> next.path("rows").path(count).asInt()))
                .containsExactly(30, 10, 1, 1);
        assertThat(listed()).containsExactly("38,38.0,1,2024-01-04", "50,37.5,2,2024-02-01");
    }

    private interface Shortlist {
        Cli.Result run(Object... arguments) throws Exception;
    }

    @Test
    void iceberg() throws Exception {
        sql(
                "create table lake.db.customers (id bigint, x double, day date) using iceberg partitioned by (day) tblproperties ('write.delete.mode' = 'merge-on-read')",
                fill("lake.db.customers"));
        define("table: lake.db.customers");

        resumesOnItsSnapshotAndThenScoresWhatChanged("lake.db.customers", this::submitted);
    }

    @Test
    void anIcebergColumnThatWasDroppedAndAddedAgainIsEmpty() throws Exception {
        sql(
                "create table lake.db.t using iceberg as select 1L id, date '2024-06-01' day, 5d x",
                "alter table lake.db.t drop column x",
                "alter table lake.db.t add column x double");
        define("table: lake.db.t");
        assertThat(submitted("score", "--segment", "all", "--model", "x").err()).contains("1 of 1 rows were rejected");
    }

    @ParameterizedTest
    @ValueSource(strings = {"name", "id"})
    void deltaWithDeletionVectorsAndARenamedColumn(String mapping) throws Exception {
        String table = "delta.`" + directory.resolve("the table") + "`";
        sql(
                "create table " + table
                        + " (id int, old double, day date) using delta partitioned by (day) tblproperties ('delta.enableDeletionVectors' = 'true', 'delta.columnMapping.mode' = '"
                        + mapping + "', 'delta.checkpointInterval' = '2')",
                fill(table),
                "alter table " + table + " rename column old to x");
        define("location: the table");

        resumesOnItsSnapshotAndThenScoresWhatChanged(table, cli::run);
    }

    @Test
    void deltaReadsEachVersionOfAListThatWasWrittenTwice() throws Exception {
        Path data = Files.writeString(directory.resolve("data.csv"), "id,x,Total Spend\na,1,5\nb,2,6\nc,3,7\n");
        Object[] score = {"score", "--data", data, "--key", "id", "--model", directory.resolve("x.pmml")};
        cli.json(ObjectArrays.concat(
                score,
                new Object[] {"--keep", "Total Spend", "--top", 1, "--out", directory.resolve("list.delta")},
                Object.class));
        Cli.Result second = submitted(ObjectArrays.concat(
                score, new Object[] {"--top", 2, "--out", directory.resolve("list.delta")}, Object.class));
        assertThat(second.status()).as(second.err()).isZero();

        String table = "select * from delta.`" + directory.resolve("list.delta") + "`";
        assertThat(sql(table + " version as of 0", table + " order by rank"))
                .containsExactly("c|3.0|1|7", "c|3.0|1", "b|2.0|2");
    }
}
