package dev.shortlist.campaign.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import dev.shortlist.campaign.history.Decision;
import dev.shortlist.campaign.history.DecisionFileWriter;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.measure.OutcomeRequest;
import dev.shortlist.campaign.measure.Reporter;
import dev.shortlist.json.Json;
import dev.shortlist.model.Trials;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.junit.jupiter.api.Test;

/** A control is judged by what it is for: an offer that does nothing must be seen to do nothing. */
class ControlTest extends CampaignTest {
    private static final LocalDate FIRST_WEEK = LocalDate.of(2024, 1, 1);
    private static final int CUSTOMERS = 3000;

    /** About the standard error of one report's uplift, with 30 to 90 controls. */
    private static final double UPLIFT_ERROR = 0.07;

    private JsonNode report(Release release) {
        return Json.tree(new Reporter(engine, releases)
                .report(release, new Reporter.Request(new OutcomeRequest("o", null, null, null, null, null), 6)));
    }

    /** How often a customer buys in a week depends on their score alone, and never on an offer. */
    private List<JsonNode> reportsOnOffersThatDoNothing(int weeks, List<String> tops) {
        customers(CUSTOMERS);
        Random random = new Random(13);
        StringBuilder purchases = new StringBuilder("id,date\n");
        for (int week = 0; week < weeks; week++) {
            for (int id = 1; id <= CUSTOMERS; id++) {
                if (random.nextDouble() < 0.9 * Math.pow((double) id / CUSTOMERS, 3)) {
                    purchases.append(id + "," + FIRST_WEEK.plusWeeks(week).plusDays(1 + random.nextInt(6)) + "\n");
                }
            }
        }
        write("o.csv", purchases.toString());
        source("o", "{location: o.csv, key: id}");
        List<JsonNode> reports = new ArrayList<>();
        for (int week = 0; week < weeks; week++) {
            for (String top : tops) {
                campaign("top" + top, "top: " + top + "%, control: 10%, contact_cap: {contacts: 2, days: 30}");
                reports.add(report(release("top" + top, FIRST_WEEK.plusWeeks(week))));
            }
        }
        return reports;
    }

    private static long holdingZero(List<JsonNode> reports) {
        return reports.stream()
                .map(report -> report.at("/treated/uplift_interval"))
                .filter(interval ->
                        interval.path(0).asDouble(1) <= 0 && interval.path(1).asDouble() >= 0)
                .count();
    }

    @Test
    void theFifthWeekOfACappedCampaignShowsNoEffect() {
        List<JsonNode> reports = reportsOnOffersThatDoNothing(5, List.of("30"));
        assertThat(holdingZero(reports)).isGreaterThanOrEqualTo(4);
        assertThat(holdingZero(reports.subList(4, 5))).isOne();
    }

    @Test
    void overlappingCampaignsShowNoEffectEither() {
        List<JsonNode> reports = reportsOnOffersThatDoNothing(Trials.of(1, 26), List.of("30", "15", "10"));

        // Fewer intervals than this would hold zero by chance one time in 200. Of 78 intervals, that is 69.
        int fewest = new BinomialDistribution(reports.size(), 0.95).inverseCumulativeProbability(0.005);
        assertThat(holdingZero(reports)).isGreaterThanOrEqualTo(fewest);
        assertThat(reports.stream()
                        .mapToDouble(report -> report.at("/treated/uplift").asDouble())
                        .average()
                        .orElseThrow())
                .isCloseTo(0, within(3 * UPLIFT_ERROR / Math.sqrt(reports.size())));
    }

    @Test
    void aControlIsFoundContactedAlthoughVersion010StoredItsKeyWithSpaces() {
        write("data.csv", "id,x\na,1\nb,2\nc,3\nd,4\n");
        scoreByX("{location: data.csv, key: id}", "", "");
        campaign("first", "control: 50%");
        campaign("second", "top: 4");
        Release first = release("first", FIRST_WEEK);
        release("second", FIRST_WEEK.plusDays(1));
        write("o.csv", "id,date\nd,2024-01-02\n");
        source("o", "{location: o.csv, key: id}");

        DecisionTable table = first.frozen().selected();
        for (DecisionTable.File file : table.files()) {
            DecisionFileWriter writer = new DecisionFileWriter(engine.folder(), "padded", table.key(), 0);
            try (writer) {
                for (Decision each : table.between(engine.folder(), file.firstRank(), file.lastRank())) {
                    writer.start().addCell(table.key(), " " + each.key());
                    writer.finish(each.rank(), Double.NaN, first.subject().label(each.outcome(), null, each.cell()));
                }
            }
            engine.folder().move(writer.files().get(0).file(), engine.folder(), file.file());
        }
        assertThat(report(first).path("controls_contacted").asLong())
                .isPositive()
                .isEqualTo(first.frozen().waterfall().control());
    }

    @Test
    void eachSendDateHasAControlOfItsOwnWhichARevisionKeeps() {
        customers(1000);
        campaign("c", "control: 50%");
        Set<String> treated = exported(release("c", DAY)).keySet();
        assertThat(exported(revise("c", DAY)).keySet()).isEqualTo(treated);
        assertThat(Sets.intersection(
                                treated, exported(release("c", DAY.plusDays(7))).keySet())
                        .size())
                .isBetween(215, 285);
    }

    @Test
    void aControlThatIsUnlikeTheTreatedGivesNoUplift() {
        customers(400);
        campaign("c", "control: 10%");
        Release release = release("c", FIRST_WEEK);
        write("o.csv", "id,date\n400,2024-01-02\n");
        source("o", "{location: o.csv, key: id}");
        assertThat(report(release).path("comparable").asBoolean()).isTrue();

        // What version 0.1.0 stored after some weeks: the best-scoring are the controls.
        DecisionTable table = release.frozen().selected();
        DecisionFileWriter.Subject subject = new DecisionFileWriter.Subject(table.key(), 1, "c", FIRST_WEEK);
        for (DecisionTable.File file : table.files()) {
            DecisionFileWriter writer = new DecisionFileWriter(engine.folder(), "unfair", table.key(), 0);
            try (writer) {
                for (long rank = file.firstRank(); rank <= file.lastRank(); rank++) {
                    writer.start().addCell(table.key(), Long.toString(401 - rank));
                    writer.finish(
                            rank,
                            Double.NaN,
                            rank <= 40
                                    ? subject.label(Decision.Outcome.CONTROL, null, "control")
                                    : subject.label(Decision.Outcome.SELECTED, null, "treated"));
                }
            }
            engine.folder().move(writer.files().get(0).file(), file.file());
        }
        JsonNode report = report(release);
        assertThat(report.path("summary").asText())
                .startsWith("No uplift is claimed")
                .contains("380.5", "180.5");
        assertThat(report.findValues("uplift")).isEmpty();
    }
}
