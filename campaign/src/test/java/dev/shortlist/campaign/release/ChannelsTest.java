package dev.shortlist.campaign.release;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.math.IntMath;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.json.Json;
import dev.shortlist.key.Keys;
import dev.shortlist.model.Pmml;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.registry.RankOverrides;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.store.RunSpec;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChannelsTest extends CampaignTest {
    private static final String MIXED =
            "offers: {mail: {model: a, value: 10, cost: 0.1, channel: email}, letter: {model: b, value: 10, cost: 1, channel: post}}";

    /** Each row is an id and the scores of the models a and b. */
    private void scoreBoth(Stream<String> rows) {
        write("data.csv", rows.collect(joining("\n", "id,a,b\n", "\n")));
        source("s", "{location: data.csv, key: id}");
        segment("s", "{source: s}");
        for (String model : List.of("a", "b")) {
            engine.models().adding(model, RankOverrides.NONE).add(ModelFile.of(Pmml.sumOf(model)));
        }
        engine.runner()
                .run(
                        Stream.of("a", "b")
                                .map(model -> engine.resolve(RunRequest.of("s", model, RunSpec.Options.DEFAULT)))
                                .toList(),
                        progress -> {});
    }

    private Map<String, Object> offers(Release release) {
        return rows(release).stream().collect(Collectors.toMap(row -> row[0].toString(), row -> row[3]));
    }

    private List<String> steps(String campaign, LocalDate date) {
        return preview(campaign, date)
                .path("waterfall")
                .valueStream()
                .map(step -> step.path("step").asText() + " " + step.path("removed"))
                .toList();
    }

    @Test
    void anExclusionAppliesToItsChannelAndToACampaignThatNamesNone() {
        customers(4);
        keyList("no-email", 4);
        keyList("no-post", 3);
        settings(
                "{exclude: [{segment: no-email, consent: true, channel: E-Mail}, {segment: no-post, consent: true, channel: post}]}");
        campaign("mail", "channel: email");
        campaign("letter", "channel: post");
        campaign("text", "channel: sms");
        campaign("any", "top: 100%");
        assertThat(steps("mail", DAY)).containsExactly("no-email (email) 1", "cut 0");
        assertThat(preview("text", DAY).path("warnings").toString()).contains("no consent rule for sms");
        Release mail = release("mail", DAY);
        Release letter = release("letter", DAY);
        assertThat(explain(mail, 4).path("sentence").asText()).contains("no-email (email)");
        assertThat(exported(release("any", DAY))).containsOnlyKeys("1", "2");

        // A release keeps the channel that it was made with.
        keyList("no-email", 4, 1);
        campaign("mail", "channel: post");
        assertThat(exported(mail)).containsOnlyKeys("2", "3");
        assertThat(exported(letter)).containsOnlyKeys("1", "2", "4");
        assertThatThrownBy(() -> campaign("typo", "channel: emial"))
                .hasMessageContaining("is not a channel", "email, sms, post, phone, push");
    }

    @Test
    void aChannelsCapCountsItsOwnContactsAndThoseThatNameNoChannel() {
        customers(6);
        write(
                "log.csv",
                "id,day,via\n1,2027-01-10,Post\n2,2027-01-10,e-mail\n3,2027-01-10,\n4,2027-01-10,letter\n5,2026-01-10,post\n6,2027-01-10,ＳＭＳ\n6,2027-01-11,push\n");
        source("log", "{location: log.csv, key: id}");
        settings(
                "{contact_cap: [{contacts: 2, days: 30}, {contacts: 1, days: 30, channel: post}], past_contacts: [{source: log, date: day, channel: via}]}");
        campaign("letter", "channel: post");
        campaign("mail", "channel: email");
        campaign("any", "top: 100%");
        assertThat(steps("letter", DAY)).containsExactly("contact cap 1", "contact cap (post) 3", "cut 0");
        assertThat(steps("any", DAY)).isEqualTo(steps("letter", DAY));
        assertThat(preview("letter", DAY).path("warnings").toString()).contains("1 row(s) whose channel is none of");
        assertThat(exported(release("mail", DAY))).containsOnlyKeys("1", "2", "3", "4", "5");
        Release letter = release("letter", DAY);
        assertThat(exported(letter)).containsOnlyKeys("5");
        assertThat(explain(letter, 2).path("rule").asText()).isEqualTo("contact cap");
    }

    @Test
    void whoeverOptedOutOfEmailCanWinThePostalOfferAndAnExportTestsEachOffersChannel() {
        scoreBoth(Stream.of("1,0.9,0.5", "2,0.9,0.5", "3,0.1,0.9", "4,0.9,0.5", "5,0.1,0.9"));
        keyList("no-email", 1);
        settings("{exclude: [{segment: no-email, consent: true, channel: email}]}");
        define("week", "{segment: s, " + MIXED + "}");
        assertThat(preview("week", DAY)
                        .at("/offers/mail/closed/exclusions/0/step")
                        .asText())
                .isEqualTo("no-email (email)");
        Release release = release("week", DAY);
        assertThat(explain(release, 1).path("sentence").asText())
                .contains("mail was worth more, but its rule \"no-email (email)\" left them out, so letter");

        keyList("no-email", 1, 2, 3);
        write("log.csv", "id,day,via\n4,2027-01-14,post\n5,2027-01-14,post\n");
        source("log", "{location: log.csv, key: id}");
        settings(
                "{contact_cap: {contacts: 1, days: 30, channel: post}, past_contacts: [{source: log, date: day, channel: via}]}");
        assertThat(offers(release)).isEqualTo(Map.of("1", "letter", "3", "letter", "4", "mail"));
        assertThat(Stream.of(2, 5).map(key -> explain(release, key).path("rule").asText()))
                .containsExactly("no-email (email)", "contact cap (post)");

        // Only the customers who got the postal offer have used their postal contact.
        define("letters", "{segment: s, model: b, channel: post, exclude: [{where: id = 4}]}");
        assertThat(exported(release("letters", DAY.plusDays(1)))).containsOnlyKeys("2");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void thePlanUnderTheRulesOfTwoChannelsEqualsBruteForce(int seed) {
        Random random = new Random(Keys.mix(seed));
        int count = 9;
        double[][] scores = Stream.generate(() -> new double[] {random.nextInt(10) / 10.0, random.nextInt(10) / 10.0})
                .limit(count)
                .toArray(double[][]::new);
        List<Set<Integer>> closed = Stream.generate(
                        () -> random.ints(3, 0, count).boxed().collect(Collectors.toSet()))
                .limit(2)
                .toList();
        scoreBoth(IntStream.range(0, count).mapToObj(id -> id + "," + scores[id][0] + "," + scores[id][1]));
        keyList("no-email", closed.get(0).toArray());
        write(
                "log.csv",
                closed.get(1).stream().map(id -> id + ",2027-01-05,post\n").collect(joining("", "id,day,via\n", "")));
        source("log", "{location: log.csv, key: id}");
        settings(
                "{exclude: [{segment: no-email, consent: true, channel: email}], past_contacts: [{source: log, date: day, channel: via}],"
                        + " contact_cap: [{contacts: 4, days: 30}, {contacts: 1, days: 30, channel: post}]}");
        define(
                "week",
                "{segment: s, budget: 3.2, " + MIXED.replace("channel: email", "channel: email, capacity: 3") + "}");

        // A plan gives each customer 0 for the e-mail, 1 for the letter or 2 for nothing. One that breaks a rule earns
        // -1.
        ToDoubleFunction<IntUnaryOperator> profitOf = plan -> {
            int[] sent = new int[3];
            double profit = 0;
            for (int id = 0; id < count; id++) {
                int offer = plan.applyAsInt(id);
                if (offer < 2 && closed.get(offer).contains(id)) {
                    return -1;
                }
                sent[offer]++;
                profit += offer == 2 ? 0 : 10 * scores[id][offer] - (offer == 0 ? 0.1 : 1);
            }
            return sent[0] > 3 || sent[0] + 10 * sent[1] > 32 ? -1 : profit;
        };
        double best = IntStream.range(0, IntMath.pow(3, count))
                .mapToDouble(plan -> profitOf.applyAsDouble(id -> plan / IntMath.pow(3, id) % 3))
                .max()
                .orElseThrow();
        Map<String, Object> given = offers(release("week", DAY));
        assertThat(profitOf.applyAsDouble(
                        id -> List.of("mail", "letter", "").indexOf(given.getOrDefault(Integer.toString(id), ""))))
                .isCloseTo(best, within(1e-9));
    }

    @Test
    void oneCapIsShownAsAnObjectAndSeveralAsAList() {
        settings("{contact_cap: [{contacts: 1, days: 7}]}");
        assertThat(Json.tree(campaigns.settings()).path("contact_cap").toString())
                .isEqualTo("{\"contacts\":1,\"days\":7}");
        settings("{contact_cap: [{contacts: 2, days: 7}, {contacts: 1, days: 7, channel: SMS}]}");
        assertThat(Json.tree(campaigns.settings()).at("/contact_cap/1/channel").asText())
                .isEqualTo("sms");
        settings("{}");
        assertThat(Json.tree(campaigns.settings()).has("contact_cap")).isFalse();
    }

    @Test
    void eachOfferHasItsOwnFileColumnsSeedsAndLookUps() throws IOException {
        scoreBoth(Stream.of("1,0.9,0.1", "2,0.8,0.1", "3,0.1,0.9", "4,0.1,0.8"));
        write("streets.csv", "id,street\n3,Köln 1\n");
        source("streets", "{location: streets.csv, key: id}");
        write("staff.csv", "id,street\n900,Office\n");
        source("staff", "{location: staff.csv, key: id}");
        define(
                "week",
                "{segment: s, "
                        + MIXED.replace(
                                "channel: post",
                                "channel: post, layout: {separator: ';', encoding: windows-1252, seeds: staff, columns: {CUST: id, STREET: streets.street}}")
                        + "}");
        Release release = release("week", DAY);
        write("staff.csv", "id,street\n901,Changed after the release\n");

        // The e-mail's recipients have no street, and need none.
        Receipt receipt = export(release, "week.csv");
        assertThat(lines("week-mail.csv")).hasSize(3).first().isEqualTo("id,score,rank,offer,cell");
        assertThat(Files.readAllLines(directory.resolve("week-letter.csv"), Charset.forName("windows-1252")))
                .containsExactly("CUST;STREET", "3;Köln 1", "900;Office");
        assertThat(List.of(receipt.count(), receipt.withoutRow(), receipt.seeds()))
                .containsExactly(3L, 1L, 1L);
        assertThatThrownBy(() -> export(release, "week.parquet")).hasMessageContaining("a file of its own");

        Review.Files files = engine.committer()
                .read(attempt -> new Reviewer(engine, releases, attempt).review(releases.get(release.id())))
                .files();
        assertThat(files.laidOutByOffer().get("letter").text()).contains("3;Köln 1");
        assertThat(files.laidOut().sample().rows()).hasSize(2);
        assertThatThrownBy(
                        () -> define(
                                "week",
                                "{segment: s, cells: {b: 100%}, offers: {a-b: {model: a, value: 1}, a: {model: a, value: 1, layout: {file_per: cell}}}}"))
                .hasMessageContaining("would both write the file a-b");
    }

    @Test
    void offersOfDifferentChannelsShareAFileOnlyIfItsColumnsTellThemApart() throws IOException {
        scoreBoth(Stream.of("1,0.9,0.1", "2,0.1,0.9"));
        define("told", "{segment: s, layout: {columns: {KEY: id, KIND: offer}}, " + MIXED + "}");
        define("untold", "{segment: s, layout: {columns: {KEY: id}}, " + MIXED + "}");

        export(release("told", DAY), "told.csv");
        Release untold = release("untold", DAY);
        export(untold, "untold.csv");

        assertThat(lines("told.csv")).containsExactlyInAnyOrder("KEY,KIND", "1,mail", "2,letter");
        assertThat(lines("untold-mail.csv")).containsExactly("KEY", "1");
        assertThat(lines("untold-letter.csv")).containsExactly("KEY", "2");
        Review review = engine.committer()
                .read(attempt -> new Reviewer(engine, releases, attempt).review(releases.get(untold.id())));
        assertThat(review.files().byHeading()).containsOnlyKeys("As exported in the files mail, letter");
        assertThatThrownBy(() -> export(untold, "untold.parquet")).hasMessageContaining("cannot be one table");
        assertThatThrownBy(() -> define(
                        "untold",
                        "{segment: s, layout: {columns: {KEY: id}}, schedule: {cron: '0 6 * * *', out: list.parquet}, "
                                + MIXED + "}"))
                .hasMessageContaining("cannot be one table");
    }

    @Test
    void aWholeLogCanHaveOneChannelAndARuleForAnotherChannelIsPointedOut() throws IOException {
        customers(2);
        write("log.csv", "id,day,email\n1,2027-01-10,ann@example.com\n");
        source("log", "{location: log.csv, key: id}");
        settings(
                "{contact_cap: [{contacts: 1, days: 30, channel: post}, {contacts: 1, days: 30, channel: email}], past_contacts: [{source: log, date: day, channel: email}]}");
        campaign("mail", "channel: email");
        campaign(
                "letter",
                "channel: post, exclude: [{where: id = 2, channel: sms}], layout: {columns: {NOTE: {constant: ''}}}");

        assertThat(exported(release("mail", DAY))).containsOnlyKeys("2");
        assertThat(preview("letter", DAY).path("warnings").toString()).contains("id = 2 (sms)", "leaves nobody out");
        export(release("letter", DAY), "letter.csv");
        assertThat(lines("letter.csv")).containsExactly("NOTE", "\"\"", "\"\"");
    }
}
