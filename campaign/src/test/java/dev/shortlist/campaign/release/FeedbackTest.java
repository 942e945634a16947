package dev.shortlist.campaign.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Joiner;
import dev.shortlist.campaign.feedback.BounceLoader;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.ReleaseFiles;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.measure.Report;
import dev.shortlist.campaign.measure.Reporter;
import dev.shortlist.erasure.Copies;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.source.SourceDefinition;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FeedbackTest extends CampaignTest {
    private BounceLoader.Result load(Release release, byte[] csv) {
        write("bounces.csv", csv);
        return new BounceLoader(engine, releases)
                .load(
                        release.id(),
                        yaml("{location: bounces.csv}", fields -> SourceDefinition.read(fields, directory)),
                        Confirmation.NOT_GIVEN,
                        result -> {});
    }

    private BounceLoader.Result load(Release release, String csv) {
        return load(release, csv.getBytes(UTF_8));
    }

    @Test
    void aBounceFreesOneSlotHoweverOftenItIsLoadedAndStaysInTheReport() {
        customers(20);
        settings("{contact_cap: {contacts: 2, days: 7}}");
        campaign("a", "top: 4");
        campaign("b", "top: 4");
        Release first = release("a", DAY);
        assertThatThrownBy(() -> load(first, "id\n20\n")).hasMessageContaining("has not been exported");
        exported(first);
        release("b", DAY);
        BounceLoader.Result result =
                load(first, "Bounces of Monday\n\nreason;ID\nfull;020\nfull;20\ngone;19\nseed;S1\nblank;\n");
        assertThat(List.of(
                        result.keys(), result.added(), result.already(), result.unmatched(), result.rowsWithoutKey()))
                .containsExactly(4L, 2L, 1L, 1L, 1L);
        Release loaded = releases.get(first.id());
        assertThat(load(first, "id\n20\n19\n").added()).isZero();
        assertThat(releases.get(first.id())).isEqualTo(loaded);

        campaign("c", "top: 3");
        assertThat(exported(release("c", DAY))).containsOnlyKeys("20", "19", "16");
        campaign("d", "top: 1");
        assertThat(exported(release("d", DAY))).containsOnlyKeys("16");
        assertThat(explain(first, 20).path("outcome").asText()).isEqualTo("undelivered");
        assertThat(exported(first)).containsOnlyKeys("18", "17");
        write("o.csv", "id,date\n20," + DAY.plusDays(1) + "\n");
        source("o", "{location: o.csv, key: id}");
        Report report = new Reporter(engine, releases)
                .report(
                        releases.get(first.id()),
                        yaml("{outcomes: o, cost: 2}", fields -> Reporter.Request.read(fields, List.of("o"))));
        assertThat(List.of(
                        report.treated().customers(),
                        report.treated().responders(),
                        report.payoff().cost().longValue()))
                .containsExactly(4L, 1L, 8L);
    }

    @Test
    void onlyThoseWhoWereSentItCanBounce() {
        customers(20);
        keyList("out", 1);
        campaign(
                "c",
                "top: 10, control: 20%, exclude: [{segment: out, consent: true}], layout: {separator: '~', encoding: windows-1252, columns: {CUST: id, A: score, B: rank, CELL: cell}}");
        Release release = release("c", DAY);
        List<String> treated = IntStream.rangeClosed(11, 20)
                .filter(id -> explain(release, id).path("outcome").asText().equals("selected"))
                .mapToObj(Integer::toString)
                .toList();
        keyList("out", 1, treated.get(0));
        rows(release);
        keyList("out", 1, treated.get(0), treated.get(1));
        rows(release);
        String everyone = "CUST~WHY\n"
                + IntStream.rangeClosed(11, 20)
                        .mapToObj(id -> id + "~verzögert\n")
                        .collect(joining());
        BounceLoader.Result result = load(release, everyone.getBytes(Charset.forName("windows-1252")));
        assertThat(List.of(result.added(), result.unmatched())).containsExactly(7L, 3L);
        assertThat(rows(release)).isEmpty();
        assertThatThrownBy(() -> load(release, "id\n2\n")).hasMessageContaining("No key of the file");
        assertThatThrownBy(() -> load(release, "11\n12\n")).hasMessageContaining("names the keys' column id or CUST");
    }

    @Test
    void aFileOfAnotherListOrOfEveryoneIsNotTakenOnTrust() {
        customers(100);
        campaign("c", "top: 20");
        Release release = release("c", DAY);
        exported(release);
        assertThatThrownBy(() -> load(release, "id\n" + Joiner.on("\n").join(range(60, 83))))
                .hasMessageContainingAll("21 were not sent", "--confirm");
        assertThatThrownBy(() -> load(release, "id\n" + Joiner.on("\n").join(range(81, 100))))
                .hasMessageContaining("may also list customers whose message was delivered");
        assertThat(releases.get(release.id()).undelivered()).isZero();
    }

    @Test
    void aCampaignLeavesOutWhomAnotherOrItselfSelectedLately() {
        customers(20);
        campaign("weekly", "top: 2, control: 50%, exclude: [{campaign: weekly, days: 14}]");
        List<Release> weeks = IntStream.range(0, 4)
                .mapToObj(week -> release("weekly", DAY.plusWeeks(week)))
                .toList();
        assertThat(weeks)
                .extracting(week -> week.frozen().waterfall().cutoff())
                .containsExactly(19.0, 17.0, 15.0, 19.0);
        assertThat(revise("weekly", DAY.plusWeeks(3)).frozen().checksum())
                .isEqualTo(weeks.get(3).frozen().checksum());
        cancel(weeks.get(1).id(), Confirmation.NOT_GIVEN);
        campaign("other", "top: 3, exclude: [{campaign: weekly, days: 7}]");
        assertThat(exported(release("other", DAY.plusWeeks(1)))).containsOnlyKeys("18", "17", "14");
        assertThatThrownBy(() -> campaign("typo", "exclude: [{campaign: weakly}]"))
                .hasMessageContainingAll("Did you mean \"weekly\"", "campaign and days go together");
    }

    @Test
    void aReportCountsNoErasedCustomerAsUndelivered() {
        customers(20);
        campaign("a", "top: 4");
        Release release = release("a", DAY);
        exported(release);
        load(release, "id\n20\n19\n");
        ReleaseFiles files = new ReleaseFiles(engine, releases.get(release.id()));
        Copies copies = new Copies(engine.spark(), engine.folder(), ErasedKeys.of("salt", List.of("20")));
        copies.make(files.targets());
        files.replaceBy(copies);
        write("o.csv", "id,date,value\n18,2027-01-16,5\n");
        source("o", "{location: o.csv, key: id}");
        Report report = new Reporter(engine, releases)
                .report(
                        releases.get(release.id()),
                        yaml("{outcomes: o}", fields -> Reporter.Request.read(fields, List.of("o"))));
        assertThat(report.warnings())
                .anyMatch(warning -> warning.contains("0 who were withheld and 1 who were undelivered"));
    }
}
