package dev.shortlist.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.engine.EngineTest;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobJarIT {
    @TempDir
    Path directory;

    @Test
    @Tag("slow")
    void separateExecutorsGiveTheListOfEmbeddedSpark() throws Exception {
        compareWithEmbedded(SparkSubmit.bundled(directory), "demo/customers");
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"demo/customers", "customers.csv"})
    void soDoesARealDistribution(String data) throws Exception {
        compareWithEmbedded(SparkSubmit.installed(directory), data);
    }

    private void compareWithEmbedded(SparkSubmit submit, String data) throws Exception {
        Cli cli = new Cli(directory.resolve("embedded"));
        cli.json("demo", "--customers", 20_000);
        EngineTest.SPARK
                .session()
                .read()
                .parquet(cli.workspace().resolve("demo/customers").toString())
                .repartition(3)
                .write()
                .option("header", true)
                .csv(cli.workspace().resolve("customers.csv").toString());
        cli.json(
                "score",
                "--segment",
                "demo-women-30-40",
                "--model",
                "demo-bakery",
                "--top",
                "30%",
                "--out",
                directory.resolve("embedded.csv"));
        Cli.Result result = submit.run(
                "score",
                "--data",
                cli.workspace().resolve(data),
                "--key",
                "customer_id",
                "--where",
                "gender = 'F' and age between 30 and 40 and current_date > date'2020-01-01'",
                "--keep",
                "household_id,email",
                "--model",
                SparkSubmit.ROOT.resolve("examples/bakery.pmml"),
                "--top",
                "30%",
                "--out",
                "top.csv",
                "--json");
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.json().path("engine").asText()).isEqualTo("compiled");
        assertThat(directory.resolve("top.csv")).hasSameTextualContentAs(directory.resolve("embedded.csv"));
        assertThat(result.err()).doesNotContain("TaskSetManager");
    }
}
