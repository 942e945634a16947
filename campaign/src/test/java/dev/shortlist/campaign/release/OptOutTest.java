package dev.shortlist.campaign.release;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.campaign.eligibility.FeedSizes;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.catalog.Ref;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nobody who has opted out is on a list, whatever happens to the feed. */
class OptOutTest extends CampaignTest {
    private static final String CONSENT = "exclude: [{segment: out, consent: true}]";

    private void optIns(String answers) {
        write(
                "data.csv",
                "id,x,opt_in\n"
                        + IntStream.range(0, answers.length())
                                .filter(i -> answers.charAt(i) != '-')
                                .mapToObj(i -> (i + 1) + ",1," + answers.charAt(i) + "\n")
                                .collect(joining()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"keep: [opt_in]", ""})
    void aConsentFilterIsTestedOnTheSourceAsItIsNow(String keep) {
        optIns("yynyyyyyyy");
        scoreByX("{location: data.csv, key: id}", keep, "");
        campaign("c", "exclude: [{name: refused, where: opt_in = 'n', consent: true}]");
        Release release = release("c", DAY);
        assertThat(exported(release)).hasSize(9).doesNotContainKey("3");

        optIns("");
        assertThatThrownBy(() -> exported(release)).hasMessageContaining("10 of the run's 10", "no longer in source s");
        optIns("-n yyyyyyy");
        assertThat(exported(release)).hasSize(7).doesNotContainKeys("1", "2", "3");
        assertThat(explain(release, 1).path("rule").asText()).isEqualTo("no longer in the source");
    }

    @Test
    void whoeverHasLeftTheSourceIsLeftOutUnderAConsentSegmentToo() {
        optIns("yyyyyyyyyy");
        scoreByX("{location: data.csv, key: id}", "", "");
        keyList("out", 10);
        campaign("c", CONSENT);
        optIns("-yyyyyyyyy");
        assertThat(exported(release("c", DAY))).hasSize(8).doesNotContainKeys("1", "10");
        optIns("---yyyyyyy");
        assertThatThrownBy(() -> release("c", DAY.plusDays(1))).hasMessageContaining("3 of the run's 10");
        assertThat(exported(release("c", DAY.plusDays(1), "out"), "out")).hasSize(6);
    }

    @Test
    void theWithheldStayWithheldAndAreContactsOnlyIfAnExportHadThem() {
        customers(20);
        keyList("out", 1, 2, 3, 4);
        campaign("c", "top: 5, " + CONSENT);
        campaign("next", "top: 2, contact_cap: {contacts: 1, days: 7}");
        Release release = release("c", DAY);
        keyList("out", 1, 2, 3, 4, 20);
        assertThat(exported(release)).containsOnlyKeys("19", "18", "17", "16");
        keyList("out", 1, 2, 3, 4, 19);
        assertThat(exported(release)).containsOnlyKeys("18", "17", "16");
        keyList("out", 1, 2, 3, 4);
        assertThat(exported(release)).containsOnlyKeys("18", "17", "16");

        assertThat(explain(release, 20).path("sentence").asText()).contains("withheld", "\"out\"", "is no contact");
        assertThat(explain(release, 19).path("exported").asBoolean()).isTrue();
        assertThat(preview("next", DAY).at("/waterfall/0/removed").asInt()).isEqualTo(4);
        assertThat(exported(revise("c", DAY))).containsOnlyKeys("18", "17", "16", "15", "14");
    }

    @Test
    void aConsentSegmentIsHeldAgainstTheMostThatItHadUntilAnAdminAcceptsLess() {
        customers(500);
        keyList("out", range(1, 100));
        campaign("c", CONSENT);
        campaign("other", CONSENT);
        Release release = release("c", DAY);
        keyList("out", range(1, 400));
        assertThat(exported(release)).hasSize(100);

        keyList("out", range(1, 379));
        assertThatThrownBy(() -> exported(release)).hasMessageContaining("has 379 keys, and had 400");
        assertThat(exported(release, "out")).hasSize(100);
        cancel(release("c", DAY.plusDays(1), "out").id(), Confirmation.NOT_GIVEN);
        keyList(
                "out",
                Stream.of(range(1, 379), range(1, 50)).flatMap(Arrays::stream).toArray());
        assertThatThrownBy(() -> release("other", DAY)).hasMessageContaining("has 379 keys, and had 400");

        FeedSizes sizes = new FeedSizes(engine);
        sizes.measure(Ref.segment("out")).forEach(sizes::accept);
        assertThat(release("other", DAY).count()).isEqualTo(121);
    }

    @Test
    void aConsentRuleThatSuddenlyFindsFewStopsTheRelease() {
        optIns("n".repeat(30) + "y".repeat(70));
        scoreByX("{location: data.csv, key: id}", "", "");
        keyList("out", range(41, 80));
        settings("{" + CONSENT + "}");
        settings("{holdout: 0%}");
        campaign("c", "exclude: [{name: refused, where: opt_in = 'n', consent: true}]");
        assertThat(release("c", DAY).count()).isEqualTo(30);

        optIns("y".repeat(100));
        keyList(
                "out",
                IntStream.rangeClosed(41, 80)
                        .mapToObj(id -> id == 41 ? id : "C-" + id)
                        .toArray());
        assertThatThrownBy(() -> release("c", DAY.plusDays(7)))
                .hasMessageContainingAll(
                        "finds 1 opt-outs in the run, and found 40", "finds 0 opt-outs in the run, and found 30");
        new FeedSizes(engine).accept(Ref.source("s"), 100);
        assertThat(release("c", DAY.plusDays(7), "out").count()).isEqualTo(99);
    }

    @Test
    void keysThatOtherToolsHaveRespelledStillLeaveTheirCustomersOut() {
        parquet(
                "data",
                "select id, 1 x from values ('exact'), ('space '), ('ann@example.com'), ('00042'), ('123'), ('-xY996z'), ('007'), ('7'), ('1230') t(id)");
        scoreByX("{location: data, key: id}", "", "");
        keyList("out", "exact", "space", "ANN@EXAMPLE.COM", "42", "123.0", "'-xY996z", "007");
        campaign("c", CONSENT);
        Release release = release("c", DAY);
        assertThat(exported(release)).containsOnlyKeys("7", "1230");
        assertThat(release.frozen().waterfall().steps().get(0)).isEqualTo(new Waterfall.Step("out", 7, 2, 0, 4));
    }

    @Test
    void aFeedThatHasLostKeysStopsTheRelease() {
        customers(20);
        campaign("plain", "");
        keyList("out", 1, "#N/A");
        campaign("c", CONSENT);
        assertThatThrownBy(() -> release("c", DAY))
                .hasMessageContaining("1 row(s) whose key is blank or cannot be read");
        keyList("out", 1, "1.23457E+11");
        assertThatThrownBy(() -> release("c", DAY, "out")).hasMessageContaining("spreadsheet has rounded");

        parquet("feed/a", "select 1 id");
        parquet("feed/b", "select 2 CustomerId");
        source("out", "{location: feed, key: id}");
        assertThatThrownBy(() -> release("c", DAY, "out")).hasMessageContainingAll("b/part", "has no column \"id\"");
    }

    @Test
    void pastContactsAreReadAndCheckedLikeAnyOtherFeed() {
        customers(4);
        write("past.csv", "id,sent\n4.0,2027-01-14\n3.0,2020-01-01\n2,2020-01-01\n1,2020-01-01\n");
        source("past", "{location: past.csv, key: id}");
        settings("{contact_cap: {contacts: 1, days: 7}, past_contacts: [{source: past, date: sent}]}");
        campaign("c", "");
        assertThat(exported(release("c", DAY))).containsOnlyKeys("3", "2", "1");
        Map.of(
                        "4,2027-01-14\n",
                        "has 1 rows, and had 4",
                        "a,\nb,\nc,\n",
                        "matches nobody",
                        "1,\n2,\n3,\n,2027-01-14\n",
                        "key is blank")
                .forEach((rows, message) -> {
                    write("past.csv", "id,sent\n" + rows);
                    assertThatThrownBy(() -> release("c", DAY.plusDays(1))).hasMessageContaining(message);
                });
    }

    @Test
    void keysAndAddressesLeaveAsTheyCameUnlessTheyCouldCallSomething() throws IOException {
        write("data.csv", "id,x,note\n-xY996z,3,-ann@example.com\n=1+1,2,-plain\n+cmd|x!A0,1,@SUM(A1)@example.com\n");
        scoreByX("{location: data.csv, key: id}", "keep: [note]", "");
        campaign("c", "");
        Receipt receipt = export(release("c", DAY), "list.csv");
        assertThat(lines("list.csv").stream().skip(1))
                .containsExactly(
                        "-xY996z,3.0,1,treated,-ann@example.com",
                        "'=1+1,2.0,2,treated,'-plain",
                        "'+cmd|x!A0,1.0,3,treated,'@SUM(A1)@example.com");
        assertThat(receipt.guardedCells()).isEqualTo(4);
    }

    @Test
    void oneWhoIsWithheldWhileARevisionIsBeingMadeStaysOutOfIt() {
        customers(20);
        keyList("out", 1, 2, 3, 4);
        campaign("c", "top: 5, " + CONSENT);
        Release release = release("c", DAY);
        // The revision decides, and cannot commit while the test holds the catalog.
        CompletableFuture<Release> revision = engine.catalog().write(handle -> {
            CompletableFuture<Release> started =
                    CompletableFuture.supplyAsync(() -> revise("c", DAY), work -> new Thread(work).start());
            Awaitility.await()
                    .atMost(Duration.ofSeconds(50))
                    .until(() -> engine.folder().names("releases").size() == 2);
            keyList("out", 1, 2, 3, 4, 20);
            assertThat(exported(release)).doesNotContainKey("20");
            keyList("out", 1, 2, 3, 4);
            return started;
        });
        assertThatThrownBy(revision::join).hasMessageContaining("exported while this revision waited");
        assertThat(exported(revise("c", DAY))).containsOnlyKeys("19", "18", "17", "16", "15");
    }
}
