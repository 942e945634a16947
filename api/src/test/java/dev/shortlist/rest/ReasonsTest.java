package dev.shortlist.rest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.model.Pmml;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReasonsTest extends ServedTest {
    private static final String MODEL = "<RegressionModel functionName='regression'>" + Pmml.schema("age", "tier")
            + "<RegressionTable intercept='1'><NumericPredictor name='age' coefficient='2'/>"
            + "<CategoricalPredictor name='tier' value='gold' coefficient='1000'/><CategoricalPredictor name='tier' value='plain' coefficient='0'/></RegressionTable></RegressionModel>";

    /** Ages 1 to 80, whose mean is 40.5; every fourth is gold. */
    private void customers(int ageOfFirst) throws IOException {
        Files.writeString(
                directory.resolve("crm.csv"),
                "id;Age;tier;email\n"
                        + IntStream.rangeClosed(1, 80)
                                .mapToObj(id -> id + ";" + (id == 1 ? ageOfFirst : id) + ",0;"
                                        + (id % 4 == 0 ? "GOLD" : "plain") + ";c" + id + "@example.com\n")
                                .collect(joining()));
    }

    @BeforeEach
    void score() throws IOException {
        customers(1);
        modeler.send(
                        "POST",
                        "/api/models/m/versions",
                        Pmml.file(
                                Pmml.number("age", "double", "") + Pmml.category("tier", "string", "gold", "plain"),
                                MODEL))
                .json(201);
        modeler.send("POST", "/api/models/age/versions", Pmml.sumOf("age")).json(201);
        modeler.send("PUT", "/api/models/both", "{'formula': 'm - 5 * age'}").json(201);
        admin.send("PUT", "/api/sources/crm", "{'location': '" + directory.resolve("crm.csv") + "', 'key': 'id'}")
                .json(201);
        admin.send("PUT", "/api/segments/all", "{'source': 'crm', 'keep': ['Age', 'tier', 'email']}")
                .json(201);
        cli.json("score", "--segment", "all", "--model", "m", "--model", "both");
    }

    private static List<String> shares(JsonNode reasons) {
        return reasons.path("contributions")
                .valueStream()
                .map(each ->
                        each.path("input").asText() + " " + each.path("value").asText() + " "
                                + Math.round(each.path("contribution").asDouble() * 1e6) / 1e6)
                .toList();
    }

    @Test
    void aScoreIsSharedOutAmongTheModelsOwnInputs() throws IOException {
        JsonNode why = analyst.get("/api/runs/1/why/8").json(200);
        assertThat(why.path("baseline").asDouble()).isEqualTo(1 + 81 + 250);
        assertThat(shares(why)).containsExactly("tier gold 750.0", "age 8.0 -65.0");
        assertThat(why.path("matches_stored").asBoolean()).isTrue();
        assertThat(shares(cli.json("why", 2, 8))).containsExactly("tier gold 750.0", "age 8.0 97.5");
        assertThat(cli.run("why", 1, 8).out()).containsPattern("(?s)tier .* \\+{30}\n.*age .* ---\n");
        modeler.get("/api/runs/1/why/8").errors(403);
        assertThat(admin.get("/api/audit?limit=2").json(200).findValuesAsText("action"))
                .containsExactly("refused", "looked up");

        customers(50);
        JsonNode changed = analyst.get("/api/runs/1/why/1").json(200);
        assertThat(changed.path("baseline")).isEqualTo(why.path("baseline"));
        assertThat(changed.path("warnings").toString()).contains("now gives 101.0, and the run has 3.0");

        String records =
                "{'reasons_against': %d, 'records': [{'age': 8, 'tier': 'gold'}, {'age': 'old', 'tier': 'gold'}]}";
        modeler.send("POST", "/api/models/m/score", records.formatted(1)).errors(403);
        assertThat(shares(analyst.send("POST", "/api/models/m/score", records.formatted(1))
                        .json(200)
                        .at("/results/0")))
                .isEqualTo(shares(why));
        analyst.send("POST", "/api/models/m/score", records.formatted(2)).errors(400);
    }

    @Test
    void aProfileSaysHowTheTopDiffersAndWhatDrivesTheScores() {
        JsonNode profile = analyst.get("/api/runs/1/profile?top=30").json(200);
        // The twenty who are gold, and the ten oldest of the others, who are 67 to 79.
        assertThat(profile.at("/columns/1/values")
                        .valueStream()
                        .map(value -> value.path("value").asText() + " " + value.path("top") + " " + value.path("rest")
                                + " " + Math.round(value.path("index").asDouble(-1))))
                .containsExactly("plain 10 50 33", "GOLD 20 0 -1");
        assertThat(profile.at("/columns/0/values").findValuesAsText("value"))
                .containsExactly("up to 16", "over 16 to 32", "over 32 to 48", "over 48 to 64", "over 64");
        assertThat(profile.at("/columns/0/values").findValuesAsText("top")).containsExactly("4", "4", "4", "4", "14");
        assertThat(profile.toString()).doesNotContain("@example");
        assertThat(profile.path("inputs").findValuesAsText("input")).containsExactly("tier", "age");
        assertThat(profile.at("/inputs/1/importance").asDouble()).isCloseTo(40, within(8.0));

        analyst.send("PUT", "/api/campaigns/c", "{'segment': 'all', 'model': 'm', 'top': 30}")
                .json(201);
        cli.json("release", "c");
        assertThat(analyst.get("/api/releases/1/profile").json(200).path("columns"))
                .isEqualTo(profile.path("columns"));
        assertThat(cli.run("profile", "--release", 1).out())
                .contains("The audience of release 1: 30 against the other 50", "66.67%");
    }
}
