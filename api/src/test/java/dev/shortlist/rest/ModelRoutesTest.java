package dev.shortlist.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.shortlist.model.Pmml;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class ModelRoutesTest extends ServedTest {
    private static final byte[] LOGISTIC = Pmml.logistic("string", "good", "bad");

    @Test
    void anUploadIsDescribedAndTheSameBytesZippedMakeNoNewVersion() throws IOException {
        byte[] pmml = Pmml.stump(
                Pmml.category("x", "string", "a", "b"), "", "<SimplePredicate field='x' operator='equal' value='a'/>");
        JsonNode added = modeler.send("POST", "/api/models/m/versions", pmml).json(201);
        assertThat(added.toString())
                .contains(
                        "\"version\":1",
                        Hashing.sha256().hashBytes(pmml).toString(),
                        "\"engine\":\"compiled\"",
                        "\"verified\":false",
                        "\"outputs\":[\"prediction\"]",
                        "\"inputs\":[{\"name\":\"x\",\"type\":\"text\",\"valid_values\":[\"a\",\"b\"]}]");
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(pmml);
        }
        assertThat(modeler.send("POST", "/api/models/m/versions", zipped.toByteArray())
                        .json(200)
                        .path("version")
                        .asInt())
                .isEqualTo(1);
        assertThat(analyst.get("/api/models/m@1/pmml").body()).isEqualTo(new String(pmml, UTF_8));
    }

    @Test
    void aFileThatCannotScoreIsRefusedWithItsElementAndLine() {
        byte[] pmml = Pmml.stump(
                Pmml.category("x", "string", "a"), "", "<SimplePredicate field='z' operator='equal' value='a'/>");
        assertThat(modeler.send("POST", "/api/models/m/versions", pmml).errors(400))
                .singleElement()
                .asString()
                .contains("element SimplePredicate at line 4");
        assertThat(modeler.get("/api/models").json(200)).isEmpty();
    }

    @Test
    void anAliasMovesAndMovesBack() {
        modeler.send("POST", "/api/models/m/versions?class=good", LOGISTIC).json(201);
        modeler.send("POST", "/api/models/m/versions?class=bad&ascending=true", LOGISTIC)
                .json(201);
        for (int version : new int[] {1, 2, 1}) {
            modeler.send("PUT", "/api/models/m/aliases/champion", "{'version': " + version + "}")
                    .json(200);
            JsonNode scored = analyst.send("POST", "/api/models/m/score", "{'records': [{'x': 2}]}")
                    .json(200);
            assertThat(scored.path("model_version").asInt()).isEqualTo(version);
            assertThat(scored.at("/results/0/score").asDouble())
                    .isCloseTo(version == 1 ? 0.8807970779778823 : 0.1192029220221177, within(1e-15));
        }
        assertThat(modeler.send("PUT", "/api/models/m/aliases/champion", "{'version': 9}")
                        .errors(404)
                        .get(0))
                .contains("no version or alias \"9\"");
    }

    @Test
    void aBadRecordGetsAnErrorAndItsNeighboursTheirScores() {
        modeler.send("POST", "/api/models/m/versions?class=good", LOGISTIC).json(201);
        JsonNode results = modeler.send(
                        "POST",
                        "/api/models/m/score",
                        "{'keep': ['y'], 'records': [{'x': 0}, {'x': 'ten'}, {'z': 1}, {'x': null}, 7, {'x': [1]}, {'x': '1,234'}, {'X': '0', 'extra': 1}]}")
                .json(200)
                .path("results");
        assertThat(results.valueStream().map(result -> result.path("error").asText(result.toString())))
                .containsExactly(
                        "{\"score\":0.5,\"kept\":{\"y\":\"good\"}}",
                        "x \"ten\" is not a number",
                        "x is not in the record; send null if it is missing",
                        "x is missing, and the model gave no score",
                        "record is not an object of inputs and values",
                        "x is not a single value",
                        "x \"1,234\" can be read in two ways; write a number like 1234.5, or a date like 2027-01-15",
                        "{\"score\":0.5,\"kept\":{\"y\":\"good\"}}");
    }

    @Test
    void tenThousandRecordsAreScoredAndOneMoreIsRefused() {
        modeler.send("POST", "/api/models/m/versions", Pmml.sumOf("x")).json(201);
        IntFunction<String> body = count -> IntStream.range(0, count)
                .mapToObj(i -> "{'x': " + i + "}")
                .collect(joining(",", "{'records': [", "]}"));
        assertThat(modeler.send("POST", "/api/models/m/score", body.apply(10_000))
                        .json(200)
                        .path("results")
                        .valueStream()
                        .map(result -> result.path("score").asInt()))
                .isEqualTo(IntStream.range(0, 10_000).boxed().toList());
        assertThat(modeler.send("POST", "/api/models/m/score", body.apply(10_001))
                        .errors(413)
                        .get(0))
                .contains("limit is 10000");
    }

    @Test
    void aRequestToScoreIsReadStrictlyWhereverItsRecordsStand() {
        modeler.send("POST", "/api/models/m/versions", Pmml.sumOf("x")).json(201);
        Function<String, Client.Reply> score = body -> modeler.send("POST", "/api/models/m/score", body);
        assertThat(score.apply("{'records': [null, {'x': 2}], 'keep': ['prediction']}")
                        .json(200)
                        .at("/results/1/kept")
                        .size())
                .isOne();
        assertThat(score.apply("{'records': []}").json(200).path("results")).isEmpty();
        for (String malformed : List.of(
                "",
                "[]",
                "{'records': [{'x': 1}",
                "{'records': []} {}",
                "{'records': [], 'records': []}",
                "{'records': [{'x': 1, 'x': 2}]}")) {
            assertThat(score.apply(malformed).status()).as(malformed).isEqualTo(400);
        }
        String huge = "[" + "{},".repeat(60_000) + "{}]";
        assertThat(score.apply("{'records': [{'x': 1, 'z': " + huge + "}]}").status())
                .isEqualTo(413);
        assertThat(score.apply("{'records': [], 'keep': " + huge + "}").status())
                .isEqualTo(413);
    }

    @Test
    void aWrongMethodIsToldTheRightOnes() {
        Client.Reply reply = modeler.unchecked("POST", "/api/models/m", HttpRequest.BodyPublishers.noBody());
        assertThat(reply.status()).isEqualTo(405);
        assertThat(reply.headers().firstValue("Allow").orElseThrow().split(", ", -1))
                .containsExactlyInAnyOrder("GET", "PUT", "DELETE");
    }
}
