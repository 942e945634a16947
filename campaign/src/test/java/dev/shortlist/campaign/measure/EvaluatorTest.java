package dev.shortlist.campaign.measure;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.ShortlistException;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.json.Json;
import dev.shortlist.model.Corpus;
import dev.shortlist.model.Pmml;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.run.store.Run;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvaluatorTest extends EngineTest {
    private JsonNode evaluate(Run run, String request) {
        EvaluationRequest asked = yaml(
                "{" + request + "}",
                fields -> EvaluationRequest.read(
                        fields, engine.sources().definitions().names()));
        return Json.tree(Measurements.evaluations(engine.catalog())
                .add(run.id(), new Evaluator(engine).evaluate(run, asked, null)));
    }

    private Run scoreBy(String column, String file, String where, boolean ascending) {
        source("s", "{location: '" + Corpus.shared("data/" + file) + "'}");
        segment("s", "{source: s, where: \"" + where + "\"}");
        engine.models().adding("m", new RankOverrides(null, null, ascending)).add(ModelFile.of(Pmml.sumOf(column)));
        return run("");
    }

    @Test
    void theBanksBestDecileHoldsTheKnownResponders() {
        Run run = scoreBy(
                "balance", "bank-full.csv", "`default` <> 'yes' and loan <> 'yes' and contact <> 'unknown'", false);
        JsonNode json = evaluate(run, "outcomes: s, response: \"y = 'yes'\"");
        assertThat(json.path("responders").asInt()).isEqualTo(4321);
        assertThat(json.at("/deciles/0/customers").asInt()).isEqualTo(2667);
        assertThat(json.at("/deciles/0/responders").asInt()).isEqualTo(542);
        assertThat(json.at("/deciles/0/gain").asDouble()).isEqualTo(542 / 4321.0);
        assertThat(json.at("/deciles/0/lift").asDouble()).isCloseTo(542 / 2667.0 / (4321 / 26667.0), within(1e-12));
        assertThat(json.at("/outcomes/unmatched").asInt()).isEqualTo(45211 - 26667);
        assertThat(json.path("curve").size()).isLessThanOrEqualTo(1000);
    }

    @Test
    void hillstromGivesTheKnownUpliftAndQini() {
        Run run = scoreBy("recency", "hillstrom.csv", "segment <> 'Womens E-Mail'", true);
        String trial = "outcomes: s, treated: \"segment = 'Mens E-Mail'\", ";
        JsonNode visits = evaluate(run, trial + "response: visit = 1");
        assertThat(visits.at("/treated/customers").asInt()).isEqualTo(21307);
        assertThat(visits.at("/control/customers").asInt()).isEqualTo(21306);
        assertThat(visits.at("/treated/response_rate").asDouble()).isCloseTo(0.18276, within(5e-6));
        assertThat(visits.at("/control/response_rate").asDouble()).isCloseTo(0.10617, within(5e-6));
        Map.of(1, 251.187, 3, 634.728, 6, 989.768, 12, 1631.894)
                .forEach((recency, qini) -> assertThat(visits.path("qini")
                                .path(recency - 1)
                                .path("qini")
                                .asDouble())
                        .isCloseTo(qini, within(5e-4)));

        JsonNode orders = evaluate(run, trial + "response: conversion = 1, value: spend");
        assertThat(orders.at("/treated/response_rate").asDouble()).isCloseTo(0.01253, within(5e-6));
        assertThat(orders.at("/control/response_rate").asDouble()).isCloseTo(0.00573, within(5e-6));
        assertThat(orders.at("/treated/revenue_uplift_per_head").asDouble()).isCloseTo(0.7698, within(5e-5));
        assertThat(orders.at("/treated/revenue_uplift_per_head_interval/0").asDouble())
                .isCloseTo(0.485, within(5e-4));
        assertThat(orders.at("/treated/revenue_uplift_per_head_interval/1").asDouble())
                .isCloseTo(1.055, within(5e-4));
    }

    @Test
    void mailingEveryoneInHillstromLosesMoney() {
        Run run = scoreBy("recency", "hillstrom.csv", "segment <> 'Mens E-Mail'", true);
        JsonNode json = evaluate(
                run,
                "outcomes: s, treated: \"segment = 'Womens E-Mail'\", response: visit = 1, cost: 0.05, response_value: 1");
        assertThat(json.at("/deciles/9/profit").asDouble()).isCloseTo(-204, within(0.5));
        assertThat(json.at("/best_depth/depth").asDouble()).isLessThan(1);
    }

    @ParameterizedTest
    @CsvSource({"response_value: 10, 32", "value: spend, 16"})
    void responsesThatWouldHaveComeAnywayEarnNothing(String value, double profit) {
        // Those who score 2 buy only if they are mailed. Those who score 1 buy whatever happens.
        write(
                "data.csv",
                "id,x,mailed,spend\n1,2,1,5\n2,2,1,7\n3,2,0,0\n4,2,0,0\n5,1,1,9\n6,1,1,9\n7,1,0,9\n8,1,0,9\n");
        JsonNode json = evaluate(
                scoreByX("{location: data.csv, key: id}", "", ""),
                "outcomes: s, treated: mailed = 1, response: spend > 0, cost: 2, " + value);
        assertThat(json.at("/best_depth/customers").asInt()).isEqualTo(4);
        assertThat(json.at("/best_depth/profit").asDouble()).isEqualTo(profit);
    }

    @Test
    void rowNumbersAreNoKeysAndRunsOfOtherCustomersAreNotCompared() {
        write("data.csv", "id,x\n3,1\n2,2\n1,3\n");
        Run keyless = scoreByX("{location: data.csv}", "", "");
        source("o", "{location: data.csv, key: id}");
        assertThatThrownBy(() -> evaluate(keyless, "outcomes: o, response: x = 3"))
                .hasMessageContaining("has no key");

        Run all = scoreByX("{location: data.csv, key: id}", "", "");
        Run filtered = scoreByX("{location: data.csv, key: id}", "where: x > 1", "");
        write("data.csv", "id,x\n3,1\n5,2\n6,3\n");
        Run others = scoreByX("{location: data.csv, key: id}", "", "");
        for (Run against : List.of(keyless, filtered, others)) {
            assertThatThrownBy(() -> evaluate(all, "outcomes: o, response: x = 1, against: " + against.id()))
                    .hasMessageContaining("different customers");
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 40, 3", "2, 700, 25", "3, 2500, 1000000"})
    void aucKsAndTheBestDepthAgreeWithBruteForce(int seed, int count, int levels) {
        Random random = new Random(seed);
        int[] scores = random.ints(count, 0, levels).toArray();
        int[] purchases = Arrays.stream(scores)
                .map(score -> random.nextInt(levels + 1) < score ? 1 + random.nextInt(3) : 0)
                .toArray();
        write(
                "data.csv",
                "id,x\n"
                        + IntStream.range(0, count)
                                .mapToObj(id -> id + "," + scores[id] + "\n")
                                .collect(joining()));
        write(
                "bought.csv",
                "id,ok\nstranger,1\n,1\n"
                        + IntStream.range(0, count)
                                .mapToObj(id -> (id + ",1\n").repeat(purchases[id]) + (id % 3 == 0 ? id + ",0\n" : ""))
                                .collect(joining()));
        source("o", "{location: bought.csv, key: id}");
        JsonNode json = evaluate(
                scoreByX("{location: data.csv, key: id}", "", ""),
                "outcomes: o, response: ok = 1, cost: 2, response_value: 5");

        int[] yes = IntStream.range(0, count)
                .filter(id -> purchases[id] > 0)
                .map(id -> scores[id])
                .toArray();
        int[] no = IntStream.range(0, count)
                .filter(id -> purchases[id] == 0)
                .map(id -> scores[id])
                .toArray();
        double wins = 0;
        for (int responder : yes) {
            for (int other : no) {
                wins += responder > other ? 1 : responder == other ? 0.5 : 0;
            }
        }
        double ks = 0;
        double profit = 0;
        for (int cutoff : scores) {
            long hits = Arrays.stream(yes).filter(score -> score >= cutoff).count();
            long misses = Arrays.stream(no).filter(score -> score >= cutoff).count();
            ks = Math.max(ks, Math.abs((double) hits / yes.length - (double) misses / no.length));
            profit = Math.max(profit, 5.0 * hits - 2.0 * (hits + misses));
        }
        assertThat(json.path("auc").asDouble()).isCloseTo(wins / yes.length / no.length, within(1e-12));
        assertThat(json.path("ks").asDouble()).isCloseTo(ks, within(1e-12));
        assertThat(json.at("/best_depth/profit").asDouble()).isEqualTo(profit);
        assertThat(json.at("/outcomes/unmatched_examples").toString()).isEqualTo("[\"stranger\"]");
        assertThat(json.at("/outcomes/rows_without_key").asInt()).isOne();
    }

    @Test
    void aChallengerIsSetBesideTheChampion() {
        write("data.csv", "id,x,y,bought\n1,0.9,0.1,1\n2,0.8,0.9,1\n3,0.3,0.8,0\n4,0.2,0.2,0\n");
        Run champion = scoreByX("{location: data.csv, key: id}", "", "");
        engine.models().adding("m", RankOverrides.NONE).add(ModelFile.of(Pmml.sumOf("y")));
        JsonNode json = evaluate(run(""), "outcomes: s, response: bought = 1, top: 2, against: " + champion.id());
        assertThat(json.path("auc").asDouble()).isEqualTo(0.5);
        assertThat(json.at("/against/auc").asDouble()).isEqualTo(1);
        assertThat(json.at("/against/predicted_rate").asDouble()).isCloseTo(0.55, within(1e-12));
        assertThat(json.path("overlap").toString())
                .contains("\"both\":1,\"share\":0.5,\"responders\":1,\"responders_against\":2");
    }

    @Test
    void outcomesThatWouldMisleadAreRefused() {
        write("data.csv", "id,x\n1,1\n2,2\n");
        Run run = scoreByX("{location: data.csv, key: id}", "", "");
        write("o.csv", "id,padded,ok,bad,mixed\n1,001,1,?,1\n2,002,0,1,02\n");
        Map.of(
                        List.of("key: padded", "response: ok = 1"),
                        "spelled another way",
                        List.of("key: mixed", "response: ok = 1"),
                        "responses would be lost",
                        List.of("key: id, entity: household", "response: ok = 1"),
                        "of entity household",
                        List.of("", "response: ok = 1"),
                        "row numbers do not identify customers",
                        List.of("key: id", "response: ok = 2"),
                        "Nobody in run 1 responded",
                        List.of("key: id", "response: bad = 1"),
                        "1 of the 2 rows",
                        List.of("key: id", "response: ok = 1, value: bad"),
                        "bad is not a number",
                        List.of("key: id", "response: ok = 1, treated: ok < 5"),
                        "needs treated customers and controls",
                        List.of("key: id", "response: ok = 1, cost: 1"),
                        "profit needs")
                .forEach((asked, message) -> {
                    source("o", "{location: o.csv, " + asked.get(0) + "}");
                    assertThatThrownBy(() -> evaluate(run, "outcomes: o, " + asked.get(1)))
                            .isInstanceOf(ShortlistException.class)
                            .hasMessageContaining(message);
                });
    }
}
