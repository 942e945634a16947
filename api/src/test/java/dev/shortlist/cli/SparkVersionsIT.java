package dev.shortlist.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.model.Pmml;
import dev.shortlist.source.parquet.ParquetKindsTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The one job jar on each Spark that a cluster may have. */
@Tag("slow")
class SparkVersionsIT {

    @TempDir
    Path directory;

    @Test
    void anOlderSparkIsRefusedByItsVersion() throws Exception {
        Cli.Result result = SparkSubmit.ofVersion("3.5", directory).on("local").run("list", "runs");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err())
                .contains("needs Spark 4.0", "this is Spark 3.5")
                .doesNotContain("\tat ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"4.0", "4.1", "4.2"})
    void everyMemberThatShortlistCallsIsThere(String version) throws Exception {
        assertThat(SparkCalls.missing(SparkSubmit.JOB_JAR, "dev/shortlist/(?!shaded).*", version))
                .isEmpty();
    }

    /** One query joins a Delta table with deletions, foreign Parquet types and a spreadsheet. */
    @ParameterizedTest
    @ValueSource(strings = {"4.0", "4.2"})
    void aCampaignOverEveryKindOfFileIsReleased(String version) throws Exception {
        ParquetKindsTest.write(
                directory.resolve("foreign.parquet"),
                "required int64 id; required fixed_len_byte_array(16) card (UUID); required int64 seen (TIMESTAMP(NANOS,true));",
                LongStream.rangeClosed(1, 10)
                        .mapToObj(id -> new Object[] {id, new byte[16], id * 1000})
                        .toArray(Object[][]::new));
        Cli cli = new Cli(directory.resolve(".shortlist"));
        Files.write(directory.resolve("x.pmml"), Pmml.sumOf("x"));
        cli.json(
                "score",
                "--data",
                Files.writeString(directory.resolve("out.csv"), "id,x\n8,1\n"),
                "--key",
                "id",
                "--model",
                directory.resolve("x.pmml"),
                "--out",
                directory.resolve("opted-out.xlsx"));
        cli.json("apply", Files.writeString(directory.resolve("all.yaml"), """
            sources:
              lake: {location: 'DELTA', key: id}
              extra: {location: foreign.parquet, key: id}
              opted-out: {location: opted-out.xlsx, key: id}
              customers: {query: 'select id, spend x, card, seen from lake join extra using (id)', key: id}
            segments: {all: {source: customers, keep: [card, seen]}, opted-out: {source: opted-out}}
            models: {x: {file: x.pmml}}
            campaigns: {week: {segment: all, model: x, top: 2, exclude: [{name: opted out, segment: opted-out, consent: true}]}}
            """.replace(
                        "DELTA",
                        SparkSubmit.ROOT
                                .resolve("api/src/test/cases/delta-deletion-vector/data")
                                .toString())));

        SparkSubmit.ofVersion(version, directory).json("release", "week", "--score", "--out", "list.delta");

        cli.json(
                "score",
                "--data",
                directory.resolve("list.delta"),
                "--key",
                "id",
                "--model",
                directory.resolve("x.pmml"),
                "--map",
                "x=score",
                "--keep",
                "card,seen",
                "--out",
                directory.resolve("back.csv"));
        assertThat(Files.readAllLines(directory.resolve("back.csv")))
                .containsExactly(
                        "id,score,rank,card,seen",
                        "9,90.0,1," + new UUID(0, 0) + ",1970-01-01T00:00:00.000009Z",
                        "7,70.0,2," + new UUID(0, 0) + ",1970-01-01T00:00:00.000007Z");
    }
}
