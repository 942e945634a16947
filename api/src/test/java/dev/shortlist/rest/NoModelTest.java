package dev.shortlist.rest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import dev.shortlist.model.Pmml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NoModelTest extends ServedTest {
    private void segmentOf(int customers) throws IOException {
        Files.writeString(
                Files.createDirectories(directory.resolve("data")).resolve("lapsed.csv"),
                IntStream.rangeClosed(1, customers)
                        .mapToObj(id -> id + ",c" + id + "@example.com\n")
                        .collect(joining("", "id,email\n", "")));
    }

    private void apply(String campaigns, String settings) throws IOException {
        cli.json("apply", Files.writeString(directory.resolve("shortlist.yaml"), """
            sources: {lapsed: {location: data/lapsed.csv, key: id}}
            segments: {lapsed: {source: lapsed, keep: [email]}}
            campaigns: {%s}
            settings: {%s}
            """.formatted(campaigns, settings)));
    }

    private List<String> release(String campaign, String date, Object... more) throws IOException {
        Path out = directory.resolve("out/list.csv");
        cli.json(Stream.concat(Stream.of("release", campaign, "--date", date, "--out", out), Stream.of(more))
                .toArray());
        return Files.readAllLines(out);
    }

    private static Set<String> keys(List<String> lines) {
        return lines.stream().skip(1).map(line -> line.replaceFirst(",.*", "")).collect(Collectors.toSet());
    }

    @Test
    void everyoneEligibleIsTakenFromTheSegmentAsItIsNowAndNothingShowsAScore() throws IOException {
        segmentOf(10);
        apply(
                "reminder: {segment: lapsed, channel: email, exclude: [{where: id = 3}]}",
                "contact_cap: {contacts: 1, days: 7}");
        JsonNode preview = analyst.send("POST", "/api/campaigns/reminder/preview", "{'depths': true}")
                .json(200);
        assertThat(preview.path("selected").asInt()).isEqualTo(9);
        assertThat(analyst.send("POST", "/api/campaigns/reminder/preview", "")
                        .json(200)
                        .path("run"))
                .isEqualTo(preview.path("run"));

        segmentOf(11);
        assertThat(release("reminder", "2027-01-15"))
                .hasSize(11)
                .startsWith("id,cell,email")
                .contains("11,treated,c11@example.com");
        segmentOf(12);
        assertThat(release("reminder", "2027-01-15")).hasSize(11);
        assertThat(release("reminder", "2027-01-16")).containsExactly("id,cell,email", "12,treated,c12@example.com");

        JsonNode explanation = analyst.get("/api/releases/1/customers/1").json(200);
        assertThat(explanation.path("sentence").asText())
                .isEqualTo("\"1\" was selected for the offer, in cell treated (release 1, no model).");
        JsonNode customer = analyst.get("/api/customers/1").json(200);
        assertThat(customer.at("/contacts/0/channel").asText()).isEqualTo("email");
        for (JsonNode shown : List.of(
                preview,
                explanation,
                customer,
                analyst.get("/api/releases/1/review").json(200))) {
            assertThat(shown.toString()).doesNotContain("\"score\"", "\"rank\"", "\"depths\"");
        }
        for (String path : List.of("scores", "scores/1", "distribution", "why/1", "profile")) {
            assertThat(analyst.get("/api/runs/2/" + path).errors(409).get(0)).contains("Run 2 has no scores");
        }
        assertThat(analyst.send("POST", "/api/runs/2/evaluations", "{'outcomes': 'lapsed'}")
                        .errors(409)
                        .get(0))
                .contains("has no scores");
        assertThat(analyst.get("/api/releases/1/profile").json(200).path("rest").asInt())
                .isEqualTo(1);
        assertThat(analyst.get("/api/runs/2").json(200).path("model").isNull()).isTrue();
        assertThat(cli.run("show", "run", 2).out())
                .contains("read with no model")
                .doesNotContain("decile", "same score");
        assertThat(analyst.get("/api/runs/2").body()).doesNotContain("engine", "ranks_by", "drift");
        for (String page :
                List.of("/runs", "/runs/2", "/campaigns", "/campaigns/reminder", "/releases/1", "/customers?key=1")) {
            assertThat(analyst.page(page, analyst.cookie()).body()).as(page).containsIgnoringCase("no model");
        }
    }

    @Test
    void theSampleRepeatsForOneDateAndIsIndependentOfOtherDatesTheControlAndTheHoldout() throws IOException {
        segmentOf(4000);
        apply("reminder: {segment: lapsed, top: 1000}, tested: {segment: lapsed, top: 1000, control: 50%}", "");
        Set<String> first = keys(release("reminder", "2027-01-15"));
        assertThat(first).hasSize(1000).isEqualTo(keys(release("reminder", "2027-01-15", "--revise", "--confirm")));
        // Two independent samples share 250 customers on average, with a standard deviation of 12.
        assertThat(Sets.intersection(first, keys(release("reminder", "2027-01-22"))))
                .hasSizeBetween(200, 300);
        assertThat(first.stream().filter(key -> Integer.parseInt(key) <= 2000).count())
                .isBetween(445L, 555L);

        // If the control shared the sample's hashes, it would be the whole of a sample of half the size.
        Set<String> treated = keys(release("tested", "2027-01-15"));
        apply("tested: {segment: lapsed, top: 500}", "holdout: 20%, holdout_salt: fixed");
        assertThat(Sets.intersection(treated, keys(release("tested", "2027-01-15", "--revise", "--confirm"))))
                .hasSizeBetween(200, 300);
        String undrawn = IntStream.rangeClosed(1, 4000)
                .mapToObj(Integer::toString)
                .filter(key -> !first.contains(key))
                .findFirst()
                .orElseThrow();
        assertThat(cli.json("explain", 1, undrawn).path("sentence").asText())
                .contains("not drawn into the random sample");
    }

    @Test
    void aBudgetALayoutAPreviewsFingerprintAndAReportWorkAndWhatNeedsScoresIsRefused() throws IOException {
        segmentOf(100);
        apply(
                "reminder: {segment: lapsed, budget: 9, cost_per_contact: 0.5, control: 10%, layout: {columns: {TO: email, CELL: cell, KEY: id}}}",
                "");
        String fingerprint = cli.json("preview", "reminder", "--date", "2024-01-15")
                .path("preview")
                .asText();
        segmentOf(50);
        assertThat(release("reminder", "2024-01-15", "--preview", fingerprint))
                .hasSize(19)
                .startsWith("TO,CELL,KEY");
        analyst.send(
                        "PUT",
                        "/api/sources/sales?key=id",
                        IntStream.rangeClosed(1, 100)
                                .mapToObj(id -> id + ",2024-01-16\n")
                                .collect(joining("", "id,date\n", "")),
                        "Content-Type",
                        "text/csv")
                .json(201);
        // A tenth of 21 is rounded up to 3 controls, which leaves the 18 contacts that the budget pays for.
        assertThat(cli.json("report", 1, "--outcomes", "sales")
                        .at("/control/responders")
                        .asInt())
                .isEqualTo(3);

        assertThat(cli.refusal("release", "reminder")).contains("lost over a fifth", "--allow-shrink");
        assertThat(cli.refusal("preview", "reminder")).contains("or resume that run");
        assertThat(cli.run("resume", 3, "--allow-shrink").out()).contains("50 read");
        assertThat(cli.json("preview", "reminder").path("scored").asInt()).isEqualTo(50);
        Map.of(
                        "'min_score': 0.5",
                        "needs scores",
                        "'per': 'email'",
                        "needs scores",
                        "'model': null",
                        "model is blank",
                        "'offers': null",
                        "offers is blank",
                        "'layout': {'columns': {'S': 'score'}}",
                        "which the list does not have")
                .forEach((key, message) -> assertThat(
                                analyst.send("PUT", "/api/campaigns/bad", "{'segment': 'lapsed', " + key + "}")
                                        .body())
                        .contains(message));
        assertThat(analyst.send("PUT", "/api/campaigns/bad", "{'run': 1}").body())
                .contains("has no scores");
    }

    @Test
    void aFormThatLacksItsModelOrOffersDoesNotBecomeACampaignForEveryone() {
        firstRun();
        for (String needed : List.of("model", "offers")) {
            assertThat(analyst.post("/campaigns", "name=c&segment=x&scores_from=" + needed, analyst.cookie())
                            .body())
                    .contains("Fill in the " + needed);
        }
        assertThat(analyst.get("/api/campaigns").json(200)).isEmpty();
    }

    @Test
    void aFailedReadStopsTheReleaseOfAnEarlierPreview() throws IOException {
        segmentOf(100);
        apply("reminder: {segment: lapsed}", "");
        String fingerprint = cli.json("preview", "reminder").path("preview").asText();
        segmentOf(50);
        cli.refusal("preview", "reminder");

        assertThat(cli.refusal("release", "reminder", "--preview", fingerprint))
                .contains("not the last attempt to read", "run 2 failed");
    }

    @Test
    void aPreviewAfterAFailedReadReadsTheUnchangedSourceAgain() throws IOException {
        segmentOf(10);
        apply("reminder: {segment: lapsed}", "");
        cli.json("preview", "reminder");
        Path away = Files.move(directory.resolve("data"), directory.resolve("away"));
        cli.refusal("release", "reminder");
        Files.move(away, directory.resolve("data"));

        String fingerprint = cli.json("preview", "reminder").path("preview").asText();

        assertThat(cli.json("release", "reminder", "--preview", fingerprint)
                        .path("run")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void aPreviewsRunChangesNothingForScoredRunsAndKeepsNothingFromBeingRemoved() {
        firstRun();
        analyst.send("PUT", "/api/campaigns/all", "{'segment': 'x'}").json(201);
        IntConsumer upload = rows -> analyst.send(
                        "PUT",
                        "/api/sources/x?key=id",
                        CUSTOMERS.lines().limit(1 + rows).collect(joining("\n")),
                        "Content-Type",
                        "text/csv")
                .json(200);
        upload.accept(170);
        cli.json("preview", "all");
        String version = analyst.get("/api/sources/x").json(200).path("version").asText();
        assertThat(analyst.post("/sources?name=x&key=id&version=" + version, "id,email\n1,a\n", analyst.cookie())
                        .body())
                .contains("segment x");
        upload.accept(150);
        assertThat(cli.refusal("score", "--segment", "x", "--model", "x")).contains("had 202 in run 1");

        modeler.send("POST", "/api/models/classes/versions", Pmml.logistic("integer", "1", "0"))
                .json(201);
        analyst.send("PUT", "/api/segments/outputs", "{'source': 'x', 'keep': ['model.y', 'y']}")
                .json(201);
        analyst.send("PUT", "/api/campaigns/all", "{'segment': 'outputs'}").json(200);
        assertThat(cli.json("preview", "all").path("selected").asInt()).isEqualTo(150);
        cli.json("remove", "campaign", "all");
        cli.json("remove", "segment", "outputs");
        assertThat(cli.json("prune", "--older-than", "0s").path("removed").toString())
                .isEqualTo("[3]");
        analyst.get("/api/runs/4").errors(404);

        analyst.send("PUT", "/api/campaigns/all", "{'segment': 'x'}").json(201);
        upload.accept(125);
        assertThat(cli.refusal("preview", "all")).contains("had 170 in run 2");
    }
}
