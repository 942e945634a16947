package dev.shortlist.campaign.release;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.campaign.measure.Report;
import dev.shortlist.campaign.measure.Reporter;
import dev.shortlist.json.Json;
import dev.shortlist.model.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReportTest extends CampaignTest {
    private static final LocalDate SENT = LocalDate.of(2024, 3, 10);

    private JsonNode report(Release release, String request) {
        Report report = new Reporter(engine, releases)
                .report(
                        releases.get(release.id()),
                        yaml("{outcomes: o, " + request + "}", fields -> Reporter.Request.read(fields, List.of("o"))));
        return Json.tree(Measurements.reports(engine.catalog()).add(release.id(), report));
    }

    private void outcomes(String csv, String settings) {
        write("o.csv", csv);
        source("o", "{location: o.csv, key: id, " + settings + "}");
    }

    @Test
    void cdnowGivesTheKnownResponsesAndClaimsNoUplift() throws IOException {
        List<String> lines = Files.readAllLines(Corpus.shared("data/CDNOW_master.txt")).stream()
                .skip(1)
                .map(line -> line.strip().replaceAll(" +", ","))
                .toList();
        outcomes("id,date,cds,dollars\n" + String.join("\n", lines), "");
        write(
                "data.csv",
                "id,x\n"
                        + lines.stream()
                                .map(line -> line.substring(0, line.indexOf(',')) + ",1\n")
                                .distinct()
                                .collect(joining()));
        scoreByX("{location: data.csv, key: id}", "", "");
        campaign("all", "");
        JsonNode json = report(release("all", LocalDate.of(1997, 9, 30)), "value: dollars");
        assertThat(Stream.of("customers", "responses", "responders", "revenue")
                        .map(key -> json.at("/cells/0/" + key).asText()))
                .containsExactly("23570", "2504", "1806", "87804.37");
        assertThat(json.toString()).doesNotContain("uplift", "incremental");
        assertThat(json.path("summary").asText()).contains("with no control");
    }

    @Test
    void eachCellIsHeldAgainstTheControlInTheSameWindow() {
        customers(100);
        campaign("offer", "control: 20%, cells: {a: 50%, b: 50%}");
        Release release = release("offer", SENT);
        Map<String, String> cells = exported(release);
        List<String> controls = IntStream.rangeClosed(1, 100)
                .mapToObj(Integer::toString)
                .filter(key -> !cells.containsKey(key))
                .toList();
        StringBuilder csv = new StringBuilder("id;Order Date;Amount\nstranger;11.03.2024;1\n");
        cells.forEach((key, cell) -> csv.append(
                cell.equals("a")
                        ? key + ";11.03.2024;1,50\n" + key + ";20.03.2024;1,50\n"
                        : key + ";10.03.2024;9\n" + key + ";21.03.2024;9\n"));
        controls.subList(0, 5).forEach(key -> csv.append(key).append(";15.03.2024;4\n"));
        outcomes(csv.toString(), "date_format: dd.MM.yyyy");
        campaign("other", "top: 50");
        release("other", SENT.plusDays(10));
        pruneBefore(SENT.plusDays(1));

        JsonNode json = report(release, "days: 10");
        assertThat(Stream.of(
                                "/cells/0/responses",
                                "/cells/0/uplift",
                                "/cells/0/incremental_responders",
                                "/cells/0/incremental_revenue",
                                "/cells/1/uplift",
                                "/control/revenue",
                                "/outcomes/unmatched")
                        .map(path -> json.at(path).asDouble()))
                .containsExactly(80.0, 0.75, 30.0, 80.0, -0.25, 20.0, 1.0);
        JsonNode priced = report(release, "days: 10, margin: 25%, cost: 0.1");
        // The 80 bought for 1.5 a head, and the control for 1.
        assertThat(Stream.of("cost", "incremental_margin", "net_profit", "roi")
                        .map(key -> priced.path(key).asDouble()))
                .containsExactly(8.0, 10.0, 2.0, 0.25);
        assertThat(priced.at("/roi_interval/0").asDouble())
                .isCloseTo(priced.at("/treated/incremental_revenue_interval/0").asDouble() / 4 / 8 - 1, within(1e-9));
        assertThat(priced.at("/assumptions/margin").asText()).isEqualTo("25%");
        assertThat(json.has("roi")).isFalse();
        assertThat(json.path("summary").asText()).startsWith("50.00% of the 80").contains("+25.00 points");
        assertThat(json.path("controls_contacted").asLong())
                .isPositive()
                .isEqualTo(controls.stream()
                        .filter(key -> Integer.parseInt(key) > 50)
                        .count());
        assertThat(report(release, "days: 9").path("controls_contacted").asLong())
                .isZero();
    }

    @Test
    void anOpenWindowIsProvisionalAndAnUnsentReleaseHasNoReport() {
        customers(100);
        campaign("offer", "control: 50%");
        Release release = release("offer", LocalDate.now(ZoneOffset.UTC));
        outcomes("id,date\n1,2020-01-01\n", "");
        assertThat(report(release, "").path("summary").asText())
                .startsWith("Provisional")
                .endsWith("cannot be told from chance.");
        outcomes("id,date,value\n1,,9\n2,,0\n", "");
        assertThatThrownBy(() -> report(release, "")).hasMessageContaining("1 of the 2 rows", "date is missing");
        cancel(release.id(), Confirmation.NOT_GIVEN);
        assertThatThrownBy(() -> report(release, "")).hasMessageContaining("cancelled as unsent");
    }
}
