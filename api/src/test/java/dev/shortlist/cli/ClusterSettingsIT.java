package dev.shortlist.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Pmml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The settings that clusters have. */
@Tag("slow")
class ClusterSettingsIT {
    private static final List<String> INPUTS =
            IntStream.range(0, 40).mapToObj(input -> "x" + input).toList();

    @TempDir
    Path directory;

    /** Each input of a customer is a little over its number, so the order is known and the histograms are full. */
    private Object[] scoreWide(int rows, int files) throws IOException {
        EngineTest.SPARK
                .session()
                .sql("select id, "
                        + INPUTS.stream().map(input -> "id + 0.5d " + input).collect(joining(", ")) + " from range(0, "
                        + rows + ", 1, 2)")
                .write()
                .option("maxRecordsPerFile", rows / files)
                .parquet(directory.resolve("data").toString());
        Files.write(directory.resolve("sum.pmml"), Pmml.sumOf(INPUTS.toArray(String[]::new)));
        return "score --data data --key id --model sum.pmml --out list.csv".split(" ", -1);
    }

    private void assertThatAllAreListed(int rows) throws IOException {
        assertThat(Files.readAllLines(directory.resolve("list.csv")).stream()
                        .skip(1)
                        .map(line -> Integer.parseInt(line.substring(0, line.indexOf(','))))
                        .toList())
                .isEqualTo(IntStream.range(0, rows)
                        .map(rank -> rows - 1 - rank)
                        .boxed()
                        .toList());
    }

    /** Their histograms and samples are over 100 MB. */
    @Test
    void thousandsOfPiecesStayUnderASmallResultLimit() throws Exception {
        SparkSubmit.bundled(directory)
                .on("local[2]")
                .set("spark.driver.maxResultSize=8m")
                .json(scoreWide(100_000, 2000));

        assertThatAllAreListed(100_000);
    }

    @Test
    void kryoSpeculationAndDynamicAllocationChangeNoList() throws Exception {
        Path events = Files.createDirectory(directory.resolve("events"));
        SparkSubmit installed = SparkSubmit.installed(directory);
        try (Daemons daemons = new Daemons(directory)) {
            installed
                    .on(daemons.standaloneSpark(installed.home()))
                    .set(
                            "spark.serializer=org.apache.spark.serializer.KryoSerializer",
                            "spark.kryo.registrationRequired=true")
                    .set(
                            "spark.speculation=true",
                            "spark.speculation.interval=10ms",
                            "spark.speculation.quantile=0.01",
                            "spark.speculation.multiplier=0.01",
                            "spark.speculation.minTaskRuntime=0",
                            "spark.speculation.efficiency.enabled=false")
                    .set(
                            "spark.dynamicAllocation.enabled=true",
                            "spark.dynamicAllocation.shuffleTracking.enabled=true",
                            "spark.dynamicAllocation.executorIdleTimeout=2s",
                            "spark.executor.cores=1")
                    .set(
                            "spark.eventLog.enabled=true",
                            "spark.eventLog.dir=" + events,
                            "spark.eventLog.compress=false",
                            "spark.eventLog.rolling.enabled=false")
                    .json(scoreWide(200_000, 40));
        }

        assertThatAllAreListed(200_000);
        try (Stream<Path> logs = Files.list(events)) {
            String log = Files.readString(
                    logs.filter(file -> file.getFileName().toString().startsWith("app-"))
                            .findFirst()
                            .orElseThrow());
            assertThat(List.of("\"Speculative\":true", "\"Host\":\"127.0.0.1\"", "\"Host\":\"127.0.0.2\""))
                    .allMatch(log::contains);
        }
    }
}
