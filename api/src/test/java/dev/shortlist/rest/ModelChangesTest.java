package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.model.Pmml;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What happens to runs and campaigns when the models, segments and sources under them change. */
class ModelChangesTest extends ServedTest {
    private JsonNode addVersion(String... inputs) {
        return modeler.send("POST", "/api/models/x/versions", Pmml.sumOf(inputs))
                .json(201);
    }

    private int versionInUse() {
        return modeler.get("/api/models/x").json(200).path("version").asInt();
    }

    @Test
    void aVersionThatGoesIntoUseSaysSoAndNamesWhatUsesIt() {
        firstRun();
        analyst.send("PUT", "/api/campaigns/week", "{'segment': 'x', 'model': 'x', 'top': 5}")
                .json(201);

        assertThat(addVersion("id").path("note").asText())
                .contains("Version 2 now scores in place of version 1", "campaign week, segment x", "{\"version\": 1}");
        String notice = modeler.post("/models/x/formula", "formula=id*2", modeler.cookie())
                .headers()
                .firstValue("Shortlist-Notice")
                .orElseThrow();
        assertThat(URLDecoder.decode(notice, UTF_8)).contains("Version 3 now scores", "make version 2 the champion");
    }

    @Test
    void aVersionThatCannotScoreItsSegmentsBecomesChampionOnlyIfConfirmed() {
        firstRun();
        analyst.send("PUT", "/api/campaigns/week", "{'segment': 'x', 'model': 'x@1', 'top': 5}")
                .json(201);
        modeler.send("PUT", "/api/models/x/aliases/champion", "{'version': 1}").json(200);
        addVersion("tenure");

        assertThat(modeler.send("PUT", "/api/models/x/aliases/champion", "{'version': 2}")
                        .errors(409)
                        .get(0))
                .contains("x@2 cannot become champion", "segment x", "needs \"tenure\"");
        assertThat(cli.refusal("model", "alias", "x", "champion", 2)).contains("--confirm");
        assertThat(modeler.post("/models/x/champion", "version=2", modeler.cookie())
                        .body())
                .contains("I have checked, go ahead");
        assertThat(versionInUse()).isEqualTo(1);
        assertThat(admin.get("/api/audit?action=aliased").json(200).toString()).doesNotContain("x@2");

        modeler.send("PUT", "/api/models/x/aliases/challenger", "{'version': 2}")
                .json(200);
        cli.json("model", "alias", "x", "champion", 2, "--confirm");
        assertThat(versionInUse()).isEqualTo(2);
    }

    @Test
    void applyChecksANewChampionAgainstTheSegmentsOfTheSameFile() throws IOException {
        firstRun();
        Files.write(directory.resolve("next.pmml"), Pmml.sumOf("tenure"));
        Path file = Files.writeString(
                directory.resolve("shortlist.yaml"), "models: {x: {file: next.pmml, alias: champion}}\n");

        assertThat(cli.refusal("apply", file, "--dry-run")).contains("x@2 cannot become champion");
        assertThat(cli.refusal("apply", file)).contains("needs \"tenure\"", "--confirm");
        assertThat(versionInUse()).isEqualTo(1);

        Files.writeString(file, "segments: {x: {source: x, map: {tenure: x}}}\n", StandardOpenOption.APPEND);
        cli.json("apply", file);
        assertThat(versionInUse()).isEqualTo(2);
    }

    @Test
    void whatAPublishedRunWasMadeWithCannotBeRemovedAndTheRefusalNamesTheRuns() {
        firstRun();
        cli.json("score", "--segment", "x", "--model", "x");
        analyst.send("PUT", "/api/sources/other?key=id", CUSTOMERS, "Content-Type", "text/csv")
                .json(201);
        analyst.send("PUT", "/api/segments/x", "{'source': 'other'}").json(200);

        for (String kind : List.of("model", "segment", "source")) {
            assertThat(admin.send("DELETE", "/api/" + kind + "s/x", "")
                            .errors(409)
                            .get(0))
                    .contains("Cannot remove " + kind + " x", "runs 1, 2");
            assertThat(cli.refusal("remove", kind, "x")).contains("runs 1, 2");
        }
        analyst.get("/api/runs/1/why/7").json(200);

        cli.json("remove", "run", 1);
        cli.json("remove", "run", 2);
        List.of("model", "segment", "source").forEach(kind -> cli.json("remove", kind, "x"));
    }

    @Test
    void aFailedRunOfARemovedSegmentLeavesHomeAndOffersNothingThatCannotWork() {
        firstRun();
        analyst.send("PUT", "/api/segments/gone", "{'source': 'x'}").json(201);
        analyst.send("POST", "/api/runs", "{'segment': 'gone', 'model': 'x', 'max_rejects': 0}")
                .json(202);
        analyst.awaitEnd(2);
        assertThat(analyst.page("/", analyst.cookie()).body()).contains("/runs/2");
        assertThat(analyst.page("/runs/2", analyst.cookie()).body()).contains("Run again", "/segments/gone", "/resume");
        assertThat(modeler.page("/runs/2", modeler.cookie()).body()).doesNotContain("/resume");

        cli.json("remove", "segment", "gone");

        assertThat(analyst.page("/", analyst.cookie()).body()).doesNotContain("/runs/2");
        assertThat(analyst.page("/runs/2", analyst.cookie()).body())
                .contains("gone (removed)")
                .doesNotContain("Run again", "/segments/gone", "/resume");
        assertThat(cli.refusal("resume", 2, "--max-rejects", 5)).contains("segment gone has been removed");

        // The failed run still names version 1, so another file never gets that number.
        cli.json("remove", "run", 1);
        cli.json("remove", "model", "x");
        assertThat(addVersion("id").path("version").asInt()).isEqualTo(2);
        assertThat(analyst.page("/runs/2", analyst.cookie()).body()).contains("x@1 (removed)");
    }

    @Test
    void aVersionNumberThatAPrunedReleaseNamesIsNotGivenToAnotherFile() {
        firstRun();
        analyst.send("PUT", "/api/campaigns/week", "{'segment': 'x', 'model': 'x', 'top': 5}")
                .json(201);
        cli.json("release", "week", "--date", "2024-01-15");
        cli.json("prune", "--releases-older-than", "1d");
        cli.json("remove", "campaign", "week");
        cli.json("remove", "run", 1);
        cli.json("remove", "model", "x");

        assertThat(addVersion("id").path("version").asInt()).isEqualTo(2);
    }

    @Test
    void aSegmentThatNoModelCouldScoreStopsNoPromotionAndIsNamed() throws IOException {
        Path data = Files.writeString(directory.resolve("data.csv"), "id,x,town\n1,1,Bath\n");
        cli.json(
                "apply",
                Files.writeString(
                        directory.resolve("shortlist.yaml"),
                        "{sources: {s: {location: data.csv, key: id}}, segments: {s: {source: s, keep: [town]}}}"));
        addVersion("x");
        cli.json("score", "--segment", "s", "--model", "x");
        Files.writeString(data, "id,x\n1,1\n");
        addVersion("x", "id");
        assertThat(cli.json("model", "alias", "x", "champion", 2).path("note").asText())
                .contains("not checked against segment s");

        Files.delete(data);
        assertThat(modeler.send("PUT", "/api/models/x/aliases/champion", "{'version': 1}")
                        .json(200)
                        .path("note")
                        .asText())
                .contains("not checked against segment s");
        assertThat(cli.refusal("model", "alias", "x", "Champion", 1)).contains("lower case");
    }
}
