package dev.shortlist.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.model.Pmml;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The flags and keys that the tests of whole features have no use for. */
class OptionsTest {
    @TempDir
    Path directory;

    private Cli cli;
    private Path model;

    @BeforeEach
    void open() throws IOException {
        cli = new Cli(directory.resolve("workspace"));
        model = Files.write(directory.resolve("m.pmml"), Pmml.sumOf("x"));
    }

    private Path write(String name, String content) throws IOException {
        return Files.writeString(directory.resolve(name), content);
    }

    @Test
    void flagsSayHowAnAmbiguousCsvFileIsWritten() throws IOException {
        Path data = Files.writeString(
                directory.resolve("data.csv"),
                "id#old#older\nid#x#joined\nMalmö#1,234#01/02/2024\nb#2,345#02/01/2024\nc#3,456#none\n",
                StandardCharsets.ISO_8859_1);
        Path out = directory.resolve("out.csv");
        cli.json(
                "score",
                "--data",
                data,
                "--key",
                "id",
                "--model",
                model,
                "--out",
                out,
                "--where",
                "month(joined) = 2 or joined is null",
                "--separator",
                "#",
                "--header-row",
                2,
                "--encoding",
                "windows-1252",
                "--decimal",
                ",",
                "--date-format",
                "d/M/yyyy",
                "--missing",
                "none");
        assertThat(Files.readAllLines(out)).containsExactly("id,score,rank", "c,3.456,1", "Malmö,1.234,2");
    }

    @Test
    void theToleranceDecidesWhetherAModelAgreesWithItsTrainingTool() throws IOException {
        List<Object> check = List.of(
                "model",
                "check",
                model,
                "--data",
                write("in.csv", "x\n1\n"),
                "--expected",
                write("expected.csv", "prediction\n1.001\n"));
        assertThat(cli.run(check.toArray()).status()).isNotZero();
        assertThat(cli.run(Stream.concat(check.stream(), Stream.of("--tolerance", "0.01"))
                                .toArray())
                        .status())
                .isZero();
    }

    @Test
    void aCampaignOfTheLowestScoresIsSizedReleasedAsPreviewedAndMeasured() throws IOException {
        write(
                "customers.csv",
                IntStream.rangeClosed(1, 200)
                        .mapToObj(id -> id + "," + id + "\n")
                        .collect(joining("", "id,x\n", "")));
        write(
                "orders.csv",
                "id,paid\nid,paid,placed,shipped\n1,10,2024-01-02,2024-06-01\n2,30,2024-06-01,2024-01-02\n");
        cli.json("apply", write("shortlist.yaml", """
            sources: {s: {location: customers.csv, key: id}, orders: {location: orders.csv, key: id, header_row: 2}}
            segments: {s: {source: s}}
            models: {m: {file: m.pmml}}
            """));
        cli.json("model", "add", "risk", "--formula", "m / 200", "--ascending");
        cli.json("score", "--segment", "s", "--model", "risk");
        cli.json(
                "apply",
                write(
                        "campaigns.yaml",
                        "campaigns: {c: {segment: s, model: risk, max_score: 0.5}, tested: {segment: s, model: risk, control: 50%}}"));

        assertThat(cli.run("preview", "tested", "--expected-rate", "50%").out())
                .containsPattern("an uplift of 19\\.\\d\\d points");
        JsonNode preview = cli.json("preview", "c", "--date", "2024-01-01");
        assertThat(preview.path("selected").asInt()).isEqualTo(100);
        String fingerprint = preview.path("preview").asText();
        assertThat(cli.refusal("release", "c", "--date", "2024-01-02", "--preview", fingerprint))
                .contains("not the list that the preview showed");
        cli.json("release", "c", "--date", "2024-01-01", "--preview", fingerprint);

        assertThat(cli.json("report", 1, "--outcomes", "orders", "--date-column", "shipped", "--value", "paid")
                        .at("/treated/revenue")
                        .asInt())
                .isEqualTo(30);
        List<Object> evaluate = List.of("evaluate", 1, "--outcomes", "orders", "--response", "paid > 0");
        long byDecile = cli.run(evaluate.toArray()).out().lines().count();
        assertThat(cli.run(Stream.concat(evaluate.stream(), Stream.of("--percentiles"))
                                .toArray())
                        .out()
                        .lines()
                        .count())
                .isEqualTo(byDecile + 90);
    }

    @Test
    void quietPrintsNoSummaryButStillShowsANewToken(@TempDir Path folder) {
        Cli quiet = new Cli(folder.resolve("workspace"));
        assertThat(quiet.run("token", "add", "crm", "--role", "analyst", "--quiet")
                        .out())
                .contains("sl_");
        assertThat(quiet.run("token", "revoke", "crm", "--quiet").out()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "list runs",
                "show run 1",
                "remove run 1",
                "prune",
                "resume 1",
                "token revoke a",
                "model alias m champion 1"
            })
    void aCommandThatAddsNothingMakesNoWorkspace(String command, @TempDir Path folder) {
        Cli typo = new Cli(folder.resolve("typo"));
        assertThat(typo.refusal((Object[]) command.split(" ", -1))).contains("There is no workspace");
        assertThat(typo.workspace()).doesNotExist();
    }
}
