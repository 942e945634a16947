package dev.shortlist.campaign.release;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multimap;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.model.Trials;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CampaignPropertyTest extends CampaignTest {
    private final Random random = new Random(6);

    @Test
    void wholeCampaignsMatchAnOracleAndNobodyRemovedIsExported() {
        List<Oracle.Customer> customers = IntStream.range(0, 900)
                .mapToObj(id -> new Oracle.Customer(
                        "k" + id,
                        random.nextInt(25),
                        random.nextInt(6) == 0 ? pick("", " ") : "h" + random.nextInt(400),
                        pick("north", "south", "east", ""),
                        pick(true, false, false, false, false, null)))
                .toList();
        write(
                "data.csv",
                "id,x,home,region,risky\n"
                        + customers.stream()
                                .map(c -> String.join(
                                                ",",
                                                c.id(),
                                                "" + c.score(),
                                                c.home(),
                                                c.region(),
                                                Objects.toString(c.risky(), ""))
                                        + "\n")
                                .collect(joining()));
        assertThat(scoreByX("{location: data.csv, key: id}", "keep: [home, region, risky]", "")
                        .scores(engine.folder())
                        .rows()
                        .parts())
                .hasSizeGreaterThan(2);
        Multimap<String, LocalDate> history = ArrayListMultimap.create();
        Set<String> fatesSeen = new HashSet<>();
        for (int round = 0; round < Trials.of(6, 14); round++) {
            String name = "c" + round;
            Oracle.Rules rules = randomRules();
            LocalDate date = DAY.plusDays(random.nextInt(12));
            define(name, rules);
            Oracle oracle = new Oracle(rules, customers, date, history);
            Release release = release(name, date);

            assertThat(release.frozen().waterfall().steps())
                    .as("%s", rules)
                    .extracting(step -> (int) step.remaining())
                    .isEqualTo(oracle.remaining);
            Map<String, String> exported = exported(release);
            assertThat(exported.keySet())
                    .as("%s", rules)
                    .containsExactlyElementsOf(oracle.left.stream()
                            .map(Oracle.Customer::id)
                            .filter(exported::containsKey)
                            .toList());
            assertThat(HashMultiset.create(exported.values())).as("%s", rules).isEqualTo(oracle.cells);
            oracle.left.forEach(
                    customer -> oracle.fates.put(customer.id(), exported.getOrDefault(customer.id(), "control")));
            for (int sample = 0; sample < 12; sample++) {
                String key = "k" + random.nextInt(customers.size());
                JsonNode why = explain(release, key);
                assertThat(why.path("rule").asText(why.path("cell").asText("cut")))
                        .as("%s", why)
                        .isEqualTo(oracle.fates.get(key));
            }
            oracle.left.forEach(customer -> history.put(customer.id(), date));
            fatesSeen.addAll(oracle.fates.values());
        }
        assertThat(fatesSeen)
                .contains(
                        "risky",
                        "out",
                        "global holdout",
                        "contact cap",
                        "one per home",
                        "cut",
                        "control",
                        "treated",
                        "c2");
    }

    private Oracle.Rules randomRules() {
        int affordable = pick(0, 0, 30, 90);
        return new Oracle.Rules(
                random.nextBoolean(),
                random.nextBoolean()
                        ? Set.of()
                        : random.ints(150, 0, 1000).mapToObj(id -> "k" + id).collect(Collectors.toSet()),
                pick(0, 10),
                pick(0, 1, 2, 3),
                1 + random.nextInt(8),
                random.nextBoolean(),
                pick(0, 7, 30, 60),
                pick(0, 0, 120, 5000),
                pick(0, 0, 18),
                affordable,
                random.nextBoolean(),
                random.nextBoolean(),
                pick(0, 10, 33),
                pick(List.of(100), List.of(50, 50), List.of(33, 33, 34)));
    }

    private void define(String name, Oracle.Rules rules) {
        settings(rules.holdout() == 0 ? "{}" : "{holdout: " + rules.holdout() + "%, holdout_salt: salt}");
        keyList("out", rules.optedOut().toArray());
        campaign(
                name,
                list(
                        "exclude: ["
                                + list(
                                        when(rules.byRisk(), "{name: risky, where: risky = true}"),
                                        when(!rules.optedOut().isEmpty(), "{segment: out}"))
                                + "]",
                        when(
                                rules.contacts() > 0,
                                "contact_cap: {contacts: " + rules.contacts() + ", days: " + rules.days() + "}"),
                        when(rules.households(), "one_per: home"),
                        "top: ["
                                + list(
                                        when(rules.percent() > 0, rules.percent() + "%"),
                                        when(rules.count() > 0, "" + rules.count()))
                                + "]",
                        when(rules.minScore() > 0, "min_score: " + rules.minScore()),
                        when(
                                rules.affordable() > 0,
                                "cost_per_contact: 0.10, budget: " + (rules.affordable() + 0.9) / 10),
                        when(rules.perRegion(), "per: region"),
                        when(rules.allTies(), "ties: include"),
                        when(rules.control() > 0, "control: " + rules.control() + "%"),
                        when(
                                rules.cells().size() > 1,
                                IntStream.range(0, rules.cells().size())
                                        .mapToObj(cell -> "c" + cell + ": "
                                                + rules.cells().get(cell) + "%")
                                        .collect(joining(", ", "cells: {", "}")))));
    }

    private static String when(boolean set, String text) {
        return set ? text : null;
    }

    private static String list(String... items) {
        return Arrays.stream(items).filter(Objects::nonNull).collect(joining(", "));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
