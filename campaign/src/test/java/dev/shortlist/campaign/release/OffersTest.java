package dev.shortlist.campaign.release;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.shortlist.campaign.history.OfferPlan;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.campaign.measure.OfferReport;
import dev.shortlist.campaign.measure.OutcomeRequest;
import dev.shortlist.campaign.measure.Report;
import dev.shortlist.campaign.measure.Reporter;
import dev.shortlist.key.Keys;
import dev.shortlist.model.Pmml;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunSpec;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OffersTest extends CampaignTest {
    private static final String TWO =
            "offers: {bakery: {model: a, value: 10, cost: 1, capacity: 1}, meat: {model: b, value: margin, cost: 1, capacity: 1}}";

    /** Scores the columns a and b, in one pass. */
    private void customers(String csv) {
        write("data.csv", csv);
        source("s", "{location: data.csv, key: id}");
        segment("s", "{source: s, keep: [margin, home]}");
        Stream.of("a", "b")
                .forEach(model ->
                        engine.models().adding(model, RankOverrides.NONE).add(ModelFile.of(Pmml.sumOf(model))));
        score("a", "b");
    }

    private void score(String... models) {
        RunSpec.Options options = yaml("{max_rejects: 100%, allow_shrink: true}", RunSpec.Options::read);
        assertThat(engine.runner()
                        .run(
                                Arrays.stream(models)
                                        .map(model -> engine.resolve(RunRequest.of("s", model, options)))
                                        .toList(),
                                progress -> {}))
                .allSatisfy(Run::published);
    }

    private void week(String rules) {
        define("week", "{segment: s, " + rules + "}");
    }

    /** By key, the row of the list. */
    private Map<String, List<Object>> list(Release release) {
        Map<String, List<Object>> rows = new TreeMap<>();
        rows(release).forEach(row -> rows.put(row[0].toString(), Arrays.asList(row)));
        return rows;
    }

    private Map<String, Object> offers(Release release) {
        return Maps.transformValues(list(release), row -> row.get(3));
    }

    private static String randomCustomers(Random random, int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(id -> id + "," + (random.nextInt(8) == 0 ? "?" : random.nextInt(10) / 10.0) + ","
                        + (random.nextInt(8) == 0 ? "?" : random.nextInt(10) / 10.0) + "," + (4 + random.nextInt(9))
                        + "," + (random.nextInt(5) == 0 ? "" : "h" + random.nextInt(count)) + "\n")
                .collect(joining("", "id,a,b,margin,home\n", ""));
    }

    @Test
    void theListThePreviewAndTheReasonsOfASmallWeek() {
        customers(
                "id,a,b,margin,home\n1,0.8,0.95,10,x\n2,0.1,0.9,10,y\n3,0.2,0.3,10,z\n4,0.1,0.05,10,w\n5,0.5,0.9,,v\n");
        week(TWO);
        JsonNode preview = preview("week", DAY);
        assertThat(Stream.of(
                                "/expected_profit",
                                "/bound",
                                "/gap",
                                "/spend",
                                "/written_order_profit",
                                "/offers/bakery/expected_profit",
                                "/offers/meat/count",
                                "/limits/0/price",
                                "/limits/1/price")
                        .map(path -> preview.at(path).asDouble(-1)))
                .containsExactly(15.0, 15.0, 0.0, 2.0, 15.0, 7.0, 1.0, 4.0, 5.5);
        assertThat(preview.path("warnings").toString())
                .contains("value of offer meat is missing or cannot be read for 1 ");
        Release release = release("week", DAY);
        assertThat(list(release).values())
                .containsExactly(
                        List.of("1", 0.8, 1L, "bakery", "treated", "10", "x"),
                        Arrays.asList("2", 0.9, list(release).get("2").get(2), "meat", "treated", "10", "y"));
        assertThat(explain(release, 1).path("sentence").asText())
                .contains("meat was worth more, but it was full, so bakery", "bakery 7, meat 8.5");
        assertThat(explain(release, 3).path("sentence").asText()).contains("got no offer", "bakery: it was full");
        assertThat(explain(release, 4).path("rule").asText()).isEqualTo("no offer pays");
        assertThat(explain(release, 5).findValuesAsText("status")).containsExactly("limited", "unvalued");
        assertThatThrownBy(() -> engine.runs().remove(2)).hasMessageContaining("in use by release");
    }

    @Test
    void theReasonIsTheLimitThatDecided() {
        customers("id,a,b,margin,home\n1,0.5,0.99,10,x\n2,0.5,0.85,10,y\n3,0.5,0,10,z\n4,0.5,0,10,w\n");
        week(
                "budget: 3.5, offers: {bakery: {model: a, value: 10, cost: 1}, meat: {model: b, value: 10, cost: 3, capacity: 0}}");
        assertThat(preview("week", DAY).path("warnings").toString()).contains("Offer meat goes to nobody");
        week(
                "budget: 3, offers: {bakery: {model: a, value: 10, cost: 1}, meat: {model: b, value: 10, cost: 3, capacity: 1}}");
        assertThat(explain(release("week", DAY), 1).at("/offers/1/reason").asText())
                .isEqualTo("the budget earned more elsewhere");
    }

    @Test
    void oneOfferAloneMailsEveryoneWhoIsWorthIt() {
        customers("id,a,b,margin,home\n1,0.06,0,1,x\n2,0.05,0,1,x\n3,0.9,0,1,x\n4,0.01,0,1,x\n");
        week("offers: {only: {model: a, value: 8, cost: 0.40}}");
        assertThat(offers(release("week", DAY))).containsOnlyKeys("1", "3");
    }

    @Test
    void aRejectClosesOnlyThatOfferAndTheNewestRunSaysWhoIsInTheSegment() {
        customers("id,a,b,margin,home\n1,?,0.5,10,x\n2,0.5,?,10,y\n3,?,?,10,z\n4,0.9,0.2,10,w\n");
        week("offers: {bakery: {model: a, value: 10, cost: 1}, meat: {model: b, value: margin, cost: 1}}");
        Release release = release("week", DAY);
        assertThat(offers(release)).isEqualTo(Map.of("1", "meat", "2", "bakery", "4", "bakery"));
        assertThat(explain(release, 1).findValuesAsText("status")).containsExactly("unscored", "given");
        assertThat(explain(release, 3).path("outcome").asText()).isEqualTo("rejected");
        write("data.csv", "id,a,b,margin,home\n1,?,0.5,10,x\n2,0.5,?,10,y\n");
        score("b");
        assertThatThrownBy(() -> release("week", DAY)).hasMessageContaining("its run has changed");
        assertThat(offers(revise("week", DAY))).isEqualTo(Map.of("1", "meat", "2", "bakery"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void aTinyWeekWithHouseholdsEqualsBruteForce(int seed) {
        String csv = randomCustomers(new Random(Keys.mix(seed)), 9);
        customers(csv);
        week(
                "one_per: home, budget: 3.3, offers: {bakery: {model: a, value: 7, cost: 0.6, capacity: 3}, meat: {model: b, value: margin, cost: 1.1, exclude: [{where: margin = 7}]}}");
        List<String[]> rows =
                csv.lines().skip(1).map(line -> line.split(",", -1)).toList();
        double best = 0;
        for (int plan = 0; plan < 19_683; plan++) {
            String digits = Strings.padStart(Integer.toString(plan, 3), 9, '0');
            best = Math.max(
                    best,
                    profitOf(rows, row -> List.of("", "bakery", "meat").get(digits.charAt(rows.indexOf(row)) - '0')));
        }
        Release release = release("week", DAY);
        Map<String, Object> offers = new HashMap<>(offers(release));
        assertThat(profitOf(rows, row -> (String) offers.getOrDefault(row[0], "")))
                .isCloseTo(best, within(1e-9));
        assertThat(release.frozen().waterfall().plan().expectedProfit()).isCloseTo(best, within(1e-6));
    }

    /** Negative for a plan that breaks a rule of that week. */
    private static double profitOf(List<String[]> rows, Function<String[], String> offerOf) {
        Set<String> homes = new HashSet<>();
        int bakery = 0;
        int meat = 0;
        double profit = 0;
        for (String[] row : rows) {
            String offer = offerOf.apply(row);
            if (!offer.isEmpty()) {
                String score = row[offer.equals("bakery") ? 1 : 2];
                if (score.equals("?")
                        || (offer.equals("meat") && row[3].equals("7"))
                        || !(row[4].isEmpty() || homes.add(row[4]))) {
                    return -1;
                }
                profit += offer.equals("bakery")
                        ? 7 * Double.parseDouble(score) - 0.6
                        : Integer.parseInt(row[3]) * Double.parseDouble(score) - 1.1;
                bakery += offer.equals("bakery") ? 1 : 0;
                meat += offer.equals("meat") ? 1 : 0;
            }
        }
        return bakery > 3 || 6 * bakery + 11 * meat > 33 ? -1 : profit;
    }

    @Test
    void everyLimitHoldsOnWhatIsSentInAnyRowOrderAndEachOfferHasItsOwnControl() {
        String csv = randomCustomers(new Random(5), 3000);
        customers(csv);
        settings("{holdout: 5%, contact_cap: {contacts: 1, days: 7}}");
        week(
                "one_per: home, control: 15%, cells: {x: 50%, y: 50%}, budget: 400.05, limits: [{offers: [meat, wine], capacity: 250}], offers: {bakery: {model: a, value: 7, cost: 0.4, capacity: 333}, meat: {model: b, value: margin, cost: 0.9}, wine: {model: a, value: 12, cost: 0.35, capacity: 77}}");
        Release release = release("week", DAY);
        Map<String, List<Object>> list = list(release);
        Map<Object, Long> sent =
                list.values().stream().collect(Collectors.groupingBy(row -> row.get(3), Collectors.counting()));
        assertThat(sent).isEqualTo(Map.of("bakery", 333L, "meat", 173L, "wine", 77L));
        assertThat(list.values().stream().map(row -> row.get(6)).filter(home -> home != null && !home.equals("")))
                .doesNotHaveDuplicates();
        OfferPlan plan = release.frozen().waterfall().plan();
        plan.offers()
                .forEach((name, offer) ->
                        assertThat(offer.control()).isEqualTo((15 * (offer.count() + offer.control()) + 99) / 100));
        assertThat(plan.limits()).extracting(OfferPlan.LimitUse::binding).containsExactly(true, true, true, false);
        assertThat(plan.expectedProfit())
                .isCloseTo(
                        list.values().stream()
                                        .mapToDouble(row -> (Double) row.get(1)
                                                * (row.get(3).equals("meat")
                                                        ? Double.parseDouble((String) row.get(5))
                                                        : row.get(3).equals("wine") ? 12 : 7))
                                        .sum()
                                - release.frozen().waterfall().spend().doubleValue(),
                        within(1e-4));
        assertThat(preview("week", DAY.plusDays(1)).at("/waterfall/1/removed").asLong())
                .isEqualTo(release.frozen().waterfall().selected());
        write(
                "data.csv",
                "id,a,b,margin,home\n"
                        + String.join("\n", Lists.reverse(csv.lines().skip(1).toList())));
        score("a");
        score("b");
        assertThat(list(revise("week", DAY))).isEqualTo(list);
    }

    @Test
    void anOffersOwnConsentRuleWithholdsOnlyThatOffer() {
        customers(
                "id,a,b,margin,home\n1,0.9,0.2,10,x\n2,0.2,0.9,10,y\n3,0.2,0.8,10,z\n4,0.2,0.8,10,w\n5,?,0.8,10,v\n6,0.8,?,10,u\n");
        keyList("no-meat", 4);
        keyList("out", 99);
        week(
                "exclude: [{segment: out, consent: true, may_be_empty: true}], offers: {bakery: {model: a, value: 10, cost: 1}, meat: {model: b, value: 10, cost: 1, exclude: [{segment: no-meat, consent: true}]}}");
        Release release = release("week", DAY);
        assertThat(explain(release, 4).path("sentence").asText())
                .contains("meat was worth more, but its rule \"no-meat\" left them out, so bakery");
        keyList("no-meat", 4, 1, 2);
        keyList("out", 99, 5);
        assertThat(offers(release)).isEqualTo(Map.of("1", "bakery", "3", "meat", "4", "bakery", "6", "bakery"));
        assertThat(explain(release, 2).path("outcome").asText()).isEqualTo("withheld");
        assertThatThrownBy(() -> engine.segments().remove("no-meat"))
                .hasMessageContaining("campaign week", "release 1");
    }

    @Test
    void underOneOffersConsentRuleWhoeverLeftTheSourceGetsNothingAndARenamedOfferKeepsItsOptOuts() {
        IntFunction<String> from = first -> IntStream.rangeClosed(first, 12)
                .mapToObj(id -> id + (id % 2 == 0 ? ",0.2,0.9" : ",0.9,0.2") + ",10,\n")
                .collect(joining("", "id,a,b,margin,home\n", ""));
        customers(from.apply(0));
        keyList("out", 12);
        keyList("more", 4);
        week(
                "offers: {bakery: {model: a, value: 10, cost: 1}, meat: {model: b, value: 10, cost: 1, exclude: [{segment: out, consent: true}]}}");
        write("data.csv", from.apply(1));
        Release release = release("week", DAY);
        assertThat(explain(release, 0).path("rule").asText()).isEqualTo("no longer in the source");
        assertThat(explain(release, 2).path("model").asText()).isEqualTo("b");
        write("data.csv", from.apply(2));
        week(
                "offers: {bakery: {model: a, value: 10, cost: 1}, meat-jan: {model: b, value: 10, cost: 1, exclude: [{segment: more, consent: true}]}}");
        assertThat(offers(release)).hasSize(10).doesNotContainKeys("0", "1", "4");
    }

    @Test
    void theReportHoldsEachOfferAgainstItsOwnControl() {
        customers(IntStream.rangeClosed(1, 200)
                .mapToObj(id -> id + (id <= 100 ? ",0.5,0" : ",0,0.25") + ",20,\n")
                .collect(joining("", "id,a,b,margin,home\n", "")));
        week(
                "control: 20%, offers: {bakery: {model: a, value: 10, cost: 1}, meat: {model: b, value: margin, cost: 2}}");
        Release release = release("week", LocalDate.of(2024, 3, 10));
        // Everyone buys bread anyway. Meat is bought only by those who are sent it.
        write(
                "o.csv",
                Stream.concat(
                                IntStream.rangeClosed(1, 100).boxed(),
                                Maps.filterValues(offers(release), "meat"::equals).keySet().stream())
                        .map(id -> id + ",2024-03-12\n")
                        .collect(joining("", "id,date\n", "")));
        source("o", "{location: o.csv, key: id}");
        pruneBefore(DAY);
        Report report = new Reporter(engine, releases)
                .report(
                        releases.get(release.id()),
                        new Reporter.Request(new OutcomeRequest("o", null, null, null, null, null), 7));
        assertThat(Measurements.reports(engine.catalog())
                        .add(release.id(), report)
                        .found()
                        .offers())
                .extracting(
                        OfferReport::offer,
                        OfferReport::expectedProfit,
                        OfferReport::grossProfit,
                        OfferReport::realisedProfit,
                        offer -> offer.treated().rateUplift().value())
                .containsExactly(tuple("bakery", 320.0, 720.0, -80.0, 0.0), tuple("meat", 240.0, 1440.0, 1440.0, 1.0));
        assertThat(explain(release, 150).path("offer").asText()).isEqualTo("meat");
    }

    @Test
    void whatMakesNoSenseIsRefusedOrPointedOut() {
        customers("id,a,b,margin,home\n1,0.5,7,10,x\n");
        engine.models().adding("risk", new RankOverrides(null, null, true)).add(ModelFile.of(Pmml.sumOf("a")));
        Map.of(
                        "offers: {x: {model: risk, value: 1}}",
                        "lowest score is the best",
                        TWO + ", top: 30%",
                        "top does not go with offers",
                        "offers: {x: {model: a, value: margn}}",
                        "Did you mean \"margin\"",
                        TWO + ", model: a",
                        "give either",
                        TWO + ", limits: [{offers: [meet], capacity: 1}]",
                        "Did you mean \"meat\"",
                        "budget: 5, offers: {x: {model: a, value: 1}}",
                        "needs a cost",
                        "offers: {x: {model: a, value: -1}}",
                        "more than zero",
                        TWO + ", control: 100%",
                        "nobody")
                .forEach((rules, message) ->
                        assertThatThrownBy(() -> week(rules)).hasMessageContaining(message));
        week(TWO);
        assertThat(preview("week", DAY).path("warnings").toString())
                .contains("scores of b@1", "outside -1 to 1")
                .doesNotContain("scores of a@1");
        week(TWO + ", exclude: [{where: score < 0.1}]");
        assertThatThrownBy(() -> preview("week", DAY)).hasMessageContaining("Each offer has its own score");
        week(TWO + ", exclude: [{where: margin > 0}]");
        assertThat(release("week", DAY).count()).isZero();
    }
}
