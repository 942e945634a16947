package dev.shortlist.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Corpus;
import dev.shortlist.model.Pmml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
    @TempDir
    Path directory;

    private Cli cli;
    private Path model;
    private Path data;
    private Path out;

    @BeforeEach
    void writeFiles() throws IOException {
        cli = new Cli(directory.resolve("workspace"));
        model = Files.write(directory.resolve("x.pmml"), Pmml.sumOf("x"));
        data = Files.writeString(
                directory.resolve("data.csv"),
                "id,x,note\na,0.1,=1+cmd()\nb,3,+44 20 7946 0000\nc,1e-7,\"x,y\"\nd,2,-5.5\n");
        out = directory.resolve("top.csv");
    }

    @ParameterizedTest
    @CsvSource({
        "PyXGBoostAudit,1e-5",
        "PyLightGBMAudit,1e-12",
        "PyGradientBoostingAudit,1e-12",
        "PyRandomForestAudit,1e-12",
        "PyLogisticRegressionAudit,1e-12",
        "PyXGBoostAuditNA,1e-5"
    })
    void realModelsRunCompiledAndGiveTheirTrainingToolsScores(String name, double tolerance) {
        Corpus.Case real = Corpus.named(name);
        JsonNode run = cli.json("score", "--data", real.input(), "--model", real.model(), "--top", "30%", "--out", out);
        assertThat(run.path("engine").asText()).isEqualTo("compiled");
        List<Double> expected = Corpus.table(real.expected()).stream()
                .map(row -> Double.valueOf(row.get("probability(1)")))
                .toList();
        List<Map<String, String>> list = Corpus.table(out);
        assertThat(list)
                .hasSize(570)
                .allSatisfy(row -> assertThat(Double.valueOf(row.get("score")))
                        .isCloseTo(expected.get(Integer.parseInt(row.get("row")) - 1), within(tolerance)));
        assertThat(run.path("cutoff").asDouble())
                .isCloseTo(
                        expected.stream()
                                .sorted(Comparator.reverseOrder())
                                .toList()
                                .get(569),
                        within(tolerance));
    }

    @Test
    void theListIsTheKeyScoreRankAndKeptColumnsWithFormulasAsText() {
        JsonNode run =
                cli.json("score", "--data", data, "--key", "ID", "--keep", "note", "--model", model, "--out", out);
        assertThat(out)
                .hasContent(
                        "id,score,rank,note\nb,3.0,1,+44 20 7946 0000\nd,2.0,2,-5.5\na,0.1,3,'=1+cmd()\nc,1.0E-7,4,\"x,y\"\n");
        assertThat(run.toString())
                .contains(
                        "\"run\":1,\"status\":\"succeeded\"",
                        "\"mode\":\"full\"",
                        "\"rows\":{\"read\":4,\"scored\":4,\"rejected\":0,\"erased\":0}",
                        "\"selected\":4,\"cutoff\":1.0E-7");
    }

    @Test
    void flagsChooseTheRowsTheOrderTheEngineAndAParquetList() {
        Path folder = directory.resolve("top.parquet");
        cli.json("score", "--data", data, "--key", "id", "--model", model, "--out", folder);
        JsonNode run = cli.json(
                "score",
                "--data",
                data,
                "--key",
                "id",
                "--where",
                "x > 0.01",
                "--model",
                model,
                "--ascending",
                "--engine",
                "reference",
                "--top",
                "2",
                "--out",
                folder,
                "--full");
        assertThat(run.path("engine").asText()).isEqualTo("reference");
        assertThat(EngineTest.SPARK
                        .session()
                        .read()
                        .parquet(folder.toString())
                        .toJSON()
                        .collectAsList())
                .containsExactly("{\"id\":\"a\",\"score\":0.1,\"rank\":1}", "{\"id\":\"d\",\"score\":2.0,\"rank\":2}");
    }

    @Test
    void aFailedRunLeavesAnEarlierListAloneAndShowsItsRejects() throws IOException {
        Files.writeString(out, "earlier");
        Files.writeString(data, "id,x\na,1\nb,oops\n");
        assertThat(cli.refusal("score", "--data", data, "--key", "id", "--model", model, "--out", out))
                .contains("1 of 2 rows were rejected", "\"oops\" (key b)");
        assertThat(out).hasContent("earlier");
        assertThat(cli.json("resume", 1, "--max-rejects", "50%", "--out", out)
                        .path("selected")
                        .asInt())
                .isEqualTo(1);
        assertThat(directory).isDirectoryNotContaining("glob:**.tmp");
    }

    @Test
    void anOutputNeverReplacesTheDataOrSomeoneElsesFolder() throws IOException {
        assertThat(cli.refusal("score", "--data", data, "--model", model, "--out", data))
                .contains("would overwrite");
        assertThat(cli.refusal(
                        "score",
                        "--data",
                        data,
                        "--model",
                        model,
                        "--out",
                        Files.createDirectory(directory.resolve("mine.parquet"))))
                .contains("did not write it");
    }

    @Test
    void definitionsAreAppliedListedShownAndRemoved() throws IOException {
        Path file = Files.writeString(directory.resolve("shortlist.yaml"), """
                segments:
                  high: {source: customers, where: x >= 2, keep: [note]}
                sources:
                  customers: {location: data.csv, key: id}
                models:
                  plain: {file: x.pmml}
                """);
        assertThat(cli.json("apply", file).findValuesAsText("change")).containsExactly("created", "created", "created");
        assertThat(cli.json("apply", file).findValuesAsText("change"))
                .containsExactly("unchanged", "unchanged", "unchanged");
        assertThat(cli.json("score", "--segment", "high", "--model", "plain")
                        .path("trial")
                        .asBoolean())
                .isFalse();
        assertThat(cli.json("score", "--segment", "high", "--model", "plain@1", "--ascending")
                        .path("trial")
                        .asBoolean())
                .isTrue();
        assertThat(cli.run("list", "runs").out()).containsPattern("2 +succeeded +high +plain");
        assertThat(cli.run("show", "run", 1).out()).contains("2 read = 2 scored + 0 rejected", "data.csv");
        assertThat(cli.run("show", "model", "plain").out()).contains("compiled", "carries no test rows");
        assertThat(cli.json("show", "source", "customers").path("location").asText())
                .isEqualTo(data.toString());
        assertThat(cli.refusal("remove", "source", "customers")).contains("in use by segment high");
        List.of("run 1", "run 2", "segment high", "source customers", "model plain")
                .forEach(thing -> cli.json(
                        "remove", thing.substring(0, thing.indexOf(' ')), thing.substring(thing.indexOf(' ') + 1)));
        assertThat(cli.json("list", "sources")).isEmpty();
        assertThat(cli.workspace().resolve("runs/1")).doesNotExist();
    }

    @Test
    void aDefinitionsFileWithMistakesGetsAMessageForEachAndChangesNothing() throws IOException {
        Path file = Files.writeString(directory.resolve("shortlist.yaml"), """
                sources:
                  fine: {location: data.csv}
                  customers: {location: data.csv, kye: id}
                segments:
                  high: {source: custmers, where: "x >"}
                models:
                  plain: {file: absent.pmml}
                """);
        assertThat(cli.refusal("apply", file).lines())
                .hasSize(4)
                .anyMatch(line -> line.contains("unknown key \"kye\""))
                .anyMatch(line -> line.contains("Did you mean \"customers\"?"));
        assertThat(cli.json("list", "sources")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"PyXGBoostAuditNA", "RLibSVMAudit", "R2013SvmIris", "RKMeansIris", "RCoxRegressionLung"})
    void aModelIsCheckedAgainstItsTrainingToolsResults(String name) {
        Corpus.Case real = Corpus.named(name);
        assertThat(cli.json("model", "check", real.model(), "--data", real.input(), "--expected", real.expected())
                        .path("columns"))
                .isNotEmpty();
    }

    @Test
    void aCheckShowsTheRowsThatDiffer() throws IOException {
        Path expected = Files.writeString(directory.resolve("expected.csv"), "mine,other\n0.1,a\n3.001,b\n0,c\nNA,d\n");
        assertThat(cli.refusal("model", "check", model, "--data", data, "--expected", expected))
                .contains("--compare");
        Cli.Result result = cli.run(
                "model", "check", model, "--data", data, "--expected", expected, "--compare", "mine=prediction");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out())
                .contains(
                        "3.3e-04",
                        "Row 2, mine: expected 3.001, got 3.0",
                        "Row 4, mine: expected NA, got 2.0",
                        "Not compared: other")
                .doesNotContain("Row 1", "Row 3");
    }

    @ParameterizedTest
    @CsvSource({
        "DmgScorecard,Reason Code 1,Final Score,RC\\d",
        "RKMeansIris,predictedValue,affinity,\\d",
        "PyRandomForestIris,model.Species,probability(setosa),setosa"
    })
    void furtherOutputsAreKeptBesideTheScore(String name, String output, String score, String best) {
        Corpus.Case real = Corpus.named(name);
        cli.json(
                "score",
                "--data",
                real.input(),
                "--model",
                real.model(),
                "--output",
                score,
                "--keep",
                output,
                "--out",
                out);
        assertThat(Corpus.table(out).get(0).get(output)).matches(best);
    }

    @Test
    void mistakesOnTheCommandLineAreNamed() {
        assertThat(cli.refusal("score", "--data", data)).contains("--model", "score --help");
        assertThat(cli.refusal("score", "--data", data, "--model", model, "--top", "0.3"))
                .contains("like 30% or 5000");
        assertThat(cli.refusal("score", "--data", directory.resolve("absent"), "--model", model))
                .contains("no file or folder");
        assertThat(cli.refusal("score", "--data", data, "--model", data.resolveSibling("absent.pmml")))
                .contains("no model file");
        assertThat(cli.run("show", "run", "9", "--json").json().path("status").asInt())
                .isEqualTo(404);
        assertThat(cli.run("score", "--help").out()).contains("Examples:", "--top 30% --out top.csv");
    }

    @Test
    void theDemoSelectsTheTopThirtyPercentOfSyntheticCustomers() {
        Cli.Result demo = cli.run("demo", "--customers", 5000);
        assertThat(demo.out())
                .as(demo.err())
                .contains(
                        "compiled",
                        "####",
                        "decile",
                        "The list is in " + cli.workspace().resolve("demo/top.csv"));
        List<Long> expected = EngineTest.SPARK
                .session()
                .read()
                .parquet(cli.workspace().resolve("demo/customers").toString())
                .where("gender = 'F' and age >= 30 and age <= 40 and email is not null and opt_in")
                .selectExpr(
                        "customer_id",
                        "bakery_spend / total_spend as share",
                        "row_number() over (partition by household_id order by bakery_spend / total_spend desc) as place")
                .where("place = 1")
                .orderBy(org.apache.spark.sql.functions.desc("share"))
                .collectAsList()
                .stream()
                .map(row -> row.getLong(0))
                .toList();
        int selected = (expected.size() * 3 + 9) / 10;
        assertThat(Corpus.table(cli.workspace().resolve("demo/top.csv")))
                .extracting(row -> Long.valueOf(row.get("customer_id")))
                .hasSize(selected - (selected + 9) / 10)
                .isSubsetOf(expected.subList(0, selected));
    }
}
