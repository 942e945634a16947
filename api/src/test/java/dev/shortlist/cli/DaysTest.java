package dev.shortlist.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.access.Caller;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.model.Pmml;
import dev.shortlist.service.Services;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which day an order or a contact falls on, with and without the workspace's zone. */
class DaysTest {
    private static final Path CASES = SparkSubmit.ROOT.resolve("api/src/test/cases");

    @TempDir
    Path directory;

    private Cli cli;

    @BeforeEach
    void open() {
        cli = new Cli(directory.resolve("workspace"));
    }

    private void apply(String yaml) throws IOException {
        cli.json("apply", Files.writeString(directory.resolve("shortlist.yaml"), yaml));
    }

    private void scoreCase(String name, String otherFile, String settings) throws IOException {
        apply("""
            sources: {s: {location: "%1$s/customers.csv", key: id}, other: {location: "%1$s/%2$s", key: id}}
            segments: {s: {source: s}}
            models: {m: {file: "%1$s/model.pmml"}}
            campaigns: {c: {segment: s, model: m, top: 100%%, max_age: 9999d}}
            settings: {%3$s}
            """.formatted(CASES.resolve(name), otherFile, settings));
        cli.json("score", "--segment", "s", "--model", "m");
    }

    @ParameterizedTest
    @CsvSource({"'', 3, 55", "zone: America/New_York, 3, 55", "zone: europe/berlin, 2, 530"})
    void anEveningOrderCountsOnTheShopsDay(String settings, int responders, int revenue) throws IOException {
        scoreCase("report-local-day", "purchases.csv", settings);
        cli.json("release", "c", "--date", "2026-11-01");
        JsonNode treated =
                cli.json("report", 1, "--outcomes", "other", "--days", 30).path("treated");
        assertThat(List.of(
                        treated.path("responders").asInt(),
                        treated.path("revenue").asInt()))
                .containsExactly(responders, revenue);
    }

    @Test
    void pastContactsMayBeDatedByUnixTimes() throws IOException {
        scoreCase(
                "past-contacts-unix-time",
                "sent.csv",
                "past_contacts: [{source: other, date: sent_on}], contact_cap: {contacts: 1, days: 14}");
        assertThat(cli.json("preview", "c", "--date", "2026-12-30")
                        .path("selected")
                        .asInt())
                .isEqualTo(8);
    }

    @Test
    void theZoneDecidesTheDaysOfKeptColumnsAndSchedulesButNotWhatAModelReceives() throws IOException {
        Files.writeString(
                directory.resolve("c.csv"),
                "id,x,till\n1,2026-11-01T23:30:00Z,2026-11-01 23:30\n2,2026-11-01T12:00:00Z,2026-11-01 23:30\n");
        Files.write(
                directory.resolve("m.pmml"),
                Pmml.stump(
                        Pmml.number("x", "dateTime", ""),
                        "",
                        "<SimplePredicate field='x' operator='equal' value='2026-11-01T23:30:00'/>"));
        String definitions = """
            sources: {s: {location: c.csv, key: id, types: {x: timestamp, till: timestamp}}}
            segments: {s: {source: s, keep: [x, till]}}
            models: {m: {file: m.pmml}}
            campaigns: {c: {segment: s, model: m, min_score: 1, exclude: [{where: "x = '2026-11-01' or till = '2026-11-02'"}], schedule: {cron: 0 6 * * MON}}}
            """;
        apply(definitions);
        cli.json("score", "--segment", "s", "--model", "m");
        apply(definitions + "settings: {zone: Europe/Berlin}");
        assertThat(cli.refusal("preview", "c")).contains("time zone");
        assertThat(cli.json("show", "campaign", "c").at("/schedule/zone").asText())
                .isEqualTo("Europe/Berlin");

        cli.json("score", "--segment", "s", "--model", "m");
        assertThat(cli.json("preview", "c").path("selected").asInt()).isEqualTo(1);
    }

    @Test
    void theZoneDecidesTodayInFiltersAndQueries() throws IOException {
        apply(
                "{sources: {q: {query: \"select 1 id, current_date today\", key: id}}, settings: {zone: Pacific/Auckland}}");
        Clock clock = Clock.fixed(Instant.parse("2027-01-04T13:00:00Z"), ZoneOffset.UTC);
        try (Services services =
                Services.open(new Workspace.Address(cli.workspace().toString(), null), EngineTest.SPARK, clock)) {
            assertThat(services.sources()
                            .count(Caller.ofCommandLine(), "q", "today = '2027-01-05' and today = current_date")
                            .get()
                            .matched())
                    .isOne();
        }
    }
}
