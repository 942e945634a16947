package dev.shortlist.campaign.release;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.model.Corpus;
import dev.shortlist.model.Pmml;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.store.RunSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RulesTest extends CampaignTest {
    @Test
    void theBankWaterfallComesOutExactly() {
        define(
                "{location: '" + Corpus.shared("data/bank-full.csv") + "'}",
                "keep: [default, loan, contact, y]",
                Pmml.sumOf("balance"));
        run("");
        campaign(
                "c",
                "top: 10%, exclude: [{where: \"default = 'yes'\"}, {where: \"loan = 'yes'\"}, {where: \"contact = 'unknown'\"}]");
        Release release = release("c", DAY);
        Waterfall waterfall = release.frozen().waterfall();
        assertThat(waterfall.scored()).isEqualTo(45_211);
        assertThat(waterfall.steps())
                .extracting(Waterfall.Step::remaining)
                .containsExactly(44_396L, 37_453L, 26_667L, 2_667L);
        assertThat(waterfall.cutoff()).isEqualTo(4_063);
        List<Object> answers = new ArrayList<>();
        rows(release).forEach(row -> answers.add(row[row.length - 1]));
        assertThat(Collections.frequency(answers, "yes")).isEqualTo(542);
    }

    @Test
    void theHillstromTiesAreBrokenOrAllTaken() {
        source("s", "{location: '" + Corpus.shared("data/hillstrom.csv") + "'}");
        segment("s", "{source: s}");
        engine.models()
                .adding("m", yaml("{ascending: true}", RankOverrides::read))
                .add(ModelFile.of(Pmml.sumOf("recency")));
        run("");
        campaign("exact", "top: 10%");
        campaign("all", "top: 10%, ties: include");
        JsonNode preview = preview("exact", DAY);
        assertThat(preview.path("ties")).hasToString("{\"at_cutoff\":8952,\"selected\":6400}");
        assertThat(preview.path("cutoff").asDouble()).isEqualTo(1);
        assertThat(preview("all", DAY).path("selected").asInt()).isEqualTo(8_952);
        assertThat(releases.list(10, 0)).isEmpty();
    }

    @Test
    void theNextMemberStandsInForOneWhoOptedOutAndBlanksAreNoHousehold() {
        write("data.csv", "id,x,home\nbest,9,h\nnext,8,h\nlast,7,h\na,6,\nb,5,\nc,4,\" \"\nd,3,\" \"\n");
        scoreByX("{location: data.csv, key: id}", "keep: [home]", "");
        keyList("out", "best");
        campaign("c", "exclude: [{segment: out}], one_per: home");
        assertThat(exported(release("c", DAY)).keySet()).containsExactly("next", "a", "b", "c", "d");
    }

    @Test
    void aCapCountsTheEdgeDaysOfItsWindowOnBothSides() {
        customers(6);
        write("past.csv", "id,sent\n1,2027-01-08\n2,2027-01-09\n3,2027-01-21\n4,2027-01-22\n5,some day\n");
        source("past", "{location: past.csv, key: id}");
        settings("{contact_cap: {contacts: 1, days: 7}, past_contacts: [{source: past, date: sent}]}");
        campaign("c", "");
        assertThatThrownBy(() -> release("c", DAY)).hasMessageContaining("1 of 5 rows whose date cannot be read");
        assertThat(exported(release("c", DAY, "past"), "past").keySet()).containsExactly("6", "4", "1");
        campaign("later", "");
        assertThat(Stream.of(6, 7)
                        .map(days -> preview("later", DAY.plusDays(days))
                                .path("selected")
                                .asInt()))
                .containsExactly(1, 3);
    }

    @Test
    void anEarlierReleaseIsExcludedWithItsControls() {
        customers(20);
        campaign("first", "top: 10, control: 20%");
        campaign(
                "second", "top: 3, exclude: [{release: " + release("first", DAY).id() + "}]");
        assertThat(exported(release("second", DAY)).keySet()).containsExactly("10", "9", "8");
    }

    @Test
    void anExclusionThatLooksBrokenStopsTheRelease() throws IOException {
        customers(20);
        keyList("out");
        campaign("c", "exclude: [{segment: out}]");
        assertThatThrownBy(() -> release("c", DAY))
                .hasMessageContaining("is empty")
                .hasMessageContaining("--allow");
        keyList("out", "c1", "c2");
        assertThatThrownBy(() -> release("c", DAY)).hasMessageContaining("matches nobody");
        assertThat(preview("c", DAY).path("warnings").toString()).contains("would stop a release");
        keyList("out", 1, 2, 3, 4);
        assertThat(release("c", DAY).count()).isEqualTo(16);
        keyList("out", 1, 2);
        assertThatThrownBy(() -> release("c", DAY.plusDays(1))).hasMessageContaining("has 2 keys, and had 4");
        assertThat(release("c", DAY.plusDays(1), "out").count()).isEqualTo(18);
        Files.delete(directory.resolve("out.csv"));
        assertThatThrownBy(() -> release("c", DAY.plusDays(2), "out"))
                .hasMessageContaining("cannot be applied, so there is no list");
    }

    @Test
    void aColumnThatWasNotKeptIsNamedWithTheRemedy() {
        customers(4);
        for (String rule : List.of("exclude: [{where: x > 1}]", "one_per: x", "top: 1, per: x")) {
            assertThatThrownBy(() -> {
                        campaign("c", rule);
                        preview("c", DAY);
                    })
                    .hasMessageContaining("add it to keep in segment s");
        }
    }

    @Test
    void aStaleRunATrialAndARunOfAnOlderDefinitionAreNotReleased() {
        customers(4);
        campaign("c", "max_age: 0");
        assertThatThrownBy(() -> release("c", DAY)).hasMessageContaining("Run 1 is stale");
        campaign("c", "");
        segment("s", "{source: s, where: x > 1}");
        assertThat(engine.runner()
                        .run(
                                engine.resolve(new RunRequest(
                                        "s",
                                        null,
                                        null,
                                        List.of("x"),
                                        Map.of(),
                                        "m",
                                        null,
                                        RankOverrides.NONE,
                                        RunSpec.Options.DEFAULT,
                                        null)),
                                progress -> {})
                        .failure())
                .isNull();
        assertThatThrownBy(() -> release("c", DAY)).hasMessageContaining("no published run");
    }

    @Test
    void everyMistakeInACampaignIsListed() {
        customers(4);
        assertThatThrownBy(() ->
                        campaign("c", "budget: 5, control: 10, cells: {a: 50%, b: 40%}, exclude: [{name: x}], topp: 3"))
                .hasMessageContainingAll(
                        "cost_per_contact",
                        "not a percentage",
                        "add up to 90%",
                        "one of where, segment, release and campaign",
                        "topp");
    }

    @Test
    void oneBudgetHoldsForAllGroupsAndTiesAndPaysForNoControl() {
        write(
                "data.csv",
                "id,x,region\n"
                        + IntStream.rangeClosed(1, 40)
                                .mapToObj(id -> id + "," + (id + 9) / 10 + "," + (id <= 25 ? "north" : "south") + "\n")
                                .collect(joining()));
        scoreByX("{location: data.csv, key: id}", "keep: [region]", "");
        campaign("groups", "per: region, top: 20%, budget: 12.5, cost_per_contact: 2.5");
        JsonNode preview = preview("groups", DAY);
        // A fifth is 5 of the north, who score 3, and 3 of the south, who score 4. The money runs out after 5.
        assertThat(preview.path("groups"))
                .hasToString(
                        "[{\"group\":\"north\",\"eligible\":25,\"selected\":2,\"cutoff\":3.0,\"ties\":{\"at_cutoff\":5,\"selected\":2},\"spend\":5.0},"
                                + "{\"group\":\"south\",\"eligible\":15,\"selected\":3,\"cutoff\":4.0,\"ties\":{\"at_cutoff\":10,\"selected\":3},\"spend\":7.5}]");
        assertThat(preview.path("spend").asDouble()).isEqualTo(12.5);
        assertThat(preview.hasNonNull("cutoff") || preview.has("ties")).isFalse();

        campaign("ties", "top: 11, ties: include, budget: 12, cost_per_contact: 1, control: 20%");
        Release release = release("ties", DAY);
        assertThat(exported(release)).hasSize(12);
        assertThat(release.frozen().waterfall().control()).isEqualTo(4);
    }

    @Test
    void theWorkspacesExclusionsAndCapHoldWhateverTheCampaignSays() {
        customers(10);
        keyList("out", 10);
        campaign("plain", "");
        assertThat(preview("plain", DAY).path("warnings").toString()).contains("no consent rule");
        settings("{exclude: [{segment: out, consent: true}], contact_cap: {contacts: 1, days: 30}}");
        campaign("loose", "top: 2, contact_cap: {contacts: 9, days: 1}");
        Release first = release("loose", DAY);
        assertThat(first.frozen().waterfall().warnings()).isEmpty();
        assertThat(exported(first)).containsOnlyKeys("9", "8");
        assertThat(exported(release("loose", DAY.plusDays(7)))).containsOnlyKeys("7", "6");
    }

    @Test
    void rowNumbersMatchOnlyThoseOfTheSameContent() {
        write("data.csv", "x\n1\n2\n3\n");
        scoreByX("{location: data.csv}", "", "");
        campaign("c", "top: 1");
        Release first = release("c", DAY);
        campaign("c", "top: 1, exclude: [{release: " + first.id() + "}]");
        assertThat(exported(release("c", DAY.plusDays(1)))).containsOnlyKeys("2");

        write("data.csv", "x\n4\n5\n6\n");
        run("");
        keyList("out", 1);
        for (String rule : List.of("release: " + first.id(), "segment: out")) {
            campaign("c", "exclude: [{" + rule + "}]");
            assertThatThrownBy(() -> preview("c", DAY)).hasMessageContaining("the run, which has no key");
        }
    }

    @Test
    void aRunWhoseCategoriesWereAllNewToTheModelIsNotReleased() {
        write("data.csv", "id,x\n1,Female\n2,Male\n");
        define(
                "{location: data.csv, key: id}",
                "",
                Pmml.stump(
                        Pmml.category("x", "string", "F", "M"),
                        "invalidValueTreatment='asMissing'",
                        "<SimplePredicate field='x' operator='equal' value='F'/>"));
        run("");
        campaign("c", "top: 1");
        assertThatThrownBy(() -> release("c", DAY)).hasMessageContaining("knew no value of x");
    }
}
