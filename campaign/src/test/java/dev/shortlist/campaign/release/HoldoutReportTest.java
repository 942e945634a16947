package dev.shortlist.campaign.release;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Sets;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.measure.HoldoutExporter;
import dev.shortlist.campaign.measure.HoldoutReport;
import dev.shortlist.campaign.measure.HoldoutReporter;
import dev.shortlist.export.FileDestination;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** On synthetic histories, whose effect is known. */
class HoldoutReportTest extends CampaignTest {
    private static final int CUSTOMERS = 8000;
    private static final LocalDate START = LocalDate.of(2024, 1, 1);

    private HoldoutReport report(String segment) {
        return new HoldoutReporter(engine, campaigns, releases)
                .report(yaml(
                        "{segment: " + segment + ", from: 2024-01-01, to: 2024-01-31, outcomes: o, margin: 50%}",
                        fields -> HoldoutReporter.Request.read(fields, campaigns.knownNames())));
    }

    /** Anyone buys for 20 one time in five, and the contacted more often by the effect. Returns who bought. */
    private Set<String> purchases(long seed, Set<String> contacted, double effect) {
        Random random = new Random(seed);
        Set<String> buyers = IntStream.rangeClosed(1, CUSTOMERS)
                .mapToObj(Integer::toString)
                .filter(key -> random.nextDouble() < 0.2 + (contacted.contains(key) ? effect : 0))
                .collect(Collectors.toSet());
        write(
                "o.csv",
                "id,date,amount\n1,2023-12-31,999\n2,2024-02-01,999\n"
                        + buyers.stream().map(key -> key + ",2024-01-31,20\n").collect(joining()));
        source("o", "{location: o.csv, key: id}");
        return buyers;
    }

    private Set<String> heldOut() throws IOException {
        new HoldoutExporter(engine, campaigns)
                .export(
                        "s",
                        List.of(),
                        FileDestination.at(directory.resolve("held.csv").toString(), engine.folder(), List.of()),
                        written -> {});
        return lines("held.csv").stream().skip(1).collect(Collectors.toSet());
    }

    @Test
    void itFindsAKnownEffectAndNoneWhereThereIsNone() throws IOException {
        customers(CUSTOMERS);
        settings("{holdout: 20%, holdout_salt: fixed}");
        campaign("c", "top: 50%, cost_per_contact: 0.25");
        Set<String> contacted = exported(release("c", START)).keySet();
        release("c", START.plusDays(7));
        release("c", START.plusDays(31));
        cancel(release("c", START.plusDays(14)).id(), Confirmation.NOT_GIVEN);
        Set<String> held = heldOut();
        campaign("all", "");
        assertThat(Sets.union(held, exported(release("all", START.minusDays(1))).keySet()))
                .hasSize(CUSTOMERS);

        Set<String> buyers = purchases(1, contacted, 0.3);
        HoldoutReport report = report("s");
        int rest = CUSTOMERS - held.size();
        double uplift = (double) Sets.difference(buyers, held).size() / rest
                - (double) Sets.intersection(buyers, held).size() / held.size();
        double cost = 2 * 0.25 * contacted.size();
        assertThat(report.rest().rateUplift().value()).isCloseTo(uplift, within(1e-12));
        assertThat(0.3 * contacted.size() / rest)
                .isBetween(
                        report.rest().rateUplift().interval().get(0),
                        report.rest().rateUplift().interval().get(1));
        assertThat(report.releases()).extracting(HoldoutReport.Sent::release).containsExactly(1L, 2L);
        assertThat(report.releasesCost().doubleValue()).isEqualTo(cost);
        assertThat(report.payoff().roi()).isCloseTo((0.5 * 20 * uplift * rest - cost) / cost, within(1e-9));
        assertThat((0.5 * 20 * 0.3 * contacted.size() - cost) / cost)
                .isBetween(
                        report.payoff().roiInterval().get(0),
                        report.payoff().roiInterval().get(1));
        assertThat(report.summary()).contains("a gain that chance does not explain");

        write("buyers.csv", "id\n" + String.join("\n", buyers));
        source("buyers", "{location: buyers.csv, key: id}");
        segment("buyers", "{source: buyers}");
        assertThat(report("buyers").summary()).startsWith("No uplift is claimed");

        purchases(2, contacted, 0);
        HoldoutReport idle = report("s");
        assertThat(idle.summary()).doesNotContain("a gain", "a loss");
        assertThat(-1.0)
                .isBetween(
                        idle.payoff().roiInterval().get(0),
                        idle.payoff().roiInterval().get(1));
    }

    @Test
    void whoeverWasHeldOutForOnlyAPartOfThePeriodIsInNeitherArm() throws IOException {
        customers(CUSTOMERS);
        campaign("c", "top: 10");
        settings("{holdout: 30%, holdout_salt: fixed}");
        release("c", START);
        int wide = heldOut().size();
        settings("{holdout: 10%}");
        release("c", START.plusDays(7));
        int narrow = heldOut().size();
        settings("{holdout: 50%}");
        purchases(3, Set.of(), 0);
        HoldoutReport report = report("s");
        assertThat(List.of(
                        report.holdout().customers(),
                        report.switched(),
                        report.rest().customers()))
                .containsExactly((long) narrow, (long) wide - narrow, (long) CUSTOMERS - wide);
        assertThat(report.comparable()).isTrue();
        assertThat(report.payoff().cost()).isNull();
        settings("{}");
        release("c", START.plusDays(14));
        assertThatThrownBy(() -> report("s")).hasMessageContaining("Release 3 of 2024-01-15 was made with no holdout");
        settings("{holdout: 10%}");
        write("data.csv", "id,x,home\n1,1,h\n");
        assertThatThrownBy(this::heldOut).hasMessageContaining("had 8,000");
    }
}
