package dev.shortlist.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.access.Caller;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.json.Json;
import dev.shortlist.model.Pmml;
import dev.shortlist.request.Requests;
import dev.shortlist.service.Precondition;
import dev.shortlist.service.Services;
import dev.shortlist.service.SourceService;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which a wrong list once left that the simulation's histories do not have. */
class SuppressionTest {
    @TempDir
    Path directory;

    private Cli cli;

    @BeforeEach
    void open() throws IOException {
        cli = new Cli(directory.resolve("workspace"));
        Files.writeString(
                directory.resolve("m.pmml"),
                new String(Pmml.sumOf("x"), UTF_8)
                        .replace("<MiningField ", "<MiningField missingValueReplacement='0' "));
        customers(Integer::toString);
    }

    /** Customers 1 to 40, of whom 2k and 2k + 1 share household k. */
    private void customers(IntFunction<String> x) throws IOException {
        Files.writeString(
                directory.resolve("customers.csv"),
                "id,x,home\n"
                        + IntStream.rangeClosed(1, 40)
                                .mapToObj(id -> id + "," + x.apply(id) + "," + id / 2 + "\n")
                                .collect(joining()));
    }

    private void apply(String yaml) throws IOException {
        cli.json("apply", Files.writeString(directory.resolve("shortlist.yaml"), yaml));
    }

    private void defineAndScore(String rules) throws IOException {
        apply("""
                sources: {s: {location: customers.csv, key: id}}
                segments: {s: {source: s, keep: [home]}}
                models: {m: {file: m.pmml}}
                campaigns: {c: {segment: s, model: m, top: 100%%, %s}}
                """.formatted(rules));
        cli.json("score", "--segment", "s", "--model", "m");
    }

    private void upload(String source, String csv) {
        upload(source, "customer", csv);
    }

    private void upload(String source, String entity, String csv) {
        try (Services services =
                Services.open(new Workspace.Address(cli.workspace().toString(), null), EngineTest.SPARK)) {
            services.sources()
                    .upload(
                            Caller.ofCommandLine(),
                            new SourceService.Upload(
                                    source,
                                    new Requests(services)
                                            .upload(
                                                    source,
                                                    Json.object()
                                                            .put("key", "id")
                                                            .put("entity", entity)),
                                    new Precondition.None(),
                                    Set.of()),
                            () -> new ByteArrayInputStream(csv.getBytes(UTF_8)));
        }
    }

    private List<String> released(String date) throws IOException {
        Path out = directory.resolve(date + ".csv");
        cli.json("release", "c", "--date", date, "--out", out);
        return Files.readAllLines(out).stream()
                .skip(1)
                .map(line -> line.substring(0, line.indexOf(',')))
                .toList();
    }

    private void applyCase(String name, String feed, String matchOn) throws IOException {
        apply("""
                sources:
                  s: {location: "%1$s/customers.csv", key: id}
                  out: {location: "%1$s/opt-outs.csv", %2$s}
                segments: {s: {source: s, keep: [%3$s]}, out: {source: out}}
                models: {m: {file: "%1$s/model.pmml"}}
                campaigns: {c: {segment: s, model: m, top: 100%%, exclude: [{segment: out, consent: true, %4$s}]}}
                """.formatted(
                        SparkSubmit.ROOT.resolve("api/src/test/cases/" + name),
                        feed,
                        matchOn,
                        matchOn.isEmpty() ? "" : "match_on: " + matchOn));
        cli.json("score", "--segment", "s", "--model", "m");
    }

    @ParameterizedTest
    @ValueSource(strings = {"optout-invisible-marks", "optout-phone-format"})
    void aPhoneNumberOptsOutHoweverItIsSpelled(String name) throws IOException {
        applyCase(name, "key: phone, entity: phone", "phone");
        assertThat(released("2099-01-05")).containsExactly("10", "9", "8", "7", "6", "5", "4", "3", "2", "1");
    }

    @Test
    void optOutsInAFormThatNoCustomerHasStopTheRelease() throws IOException {
        applyCase("optout-salesforce-id", "key: id", "");
        assertThat(cli.refusal("release", "c")).containsPattern("such as \"\\w{15}\".* such as \"\\w{18}\"");
    }

    @Test
    void erasingACustomerKeepsTheOptOutOfAHouseholdWithTheSameNumberAcrossUploads() throws IOException {
        upload("homes", "id\n7\n9\n");
        apply("segments: {homes: {source: homes}}");
        defineAndScore("exclude: [{segment: homes, match_on: home, consent: true}]");

        assertThat(cli.json("erase", 7).at("/uploaded_rows/homes").asInt()).isEqualTo(1);
        upload("homes", "id\n9\n10\n");

        assertThat(released("2099-01-05")).hasSize(33).doesNotContain("7", "14", "15", "18", "19", "20", "21");
    }

    @Test
    void aNewSegmentWithAnotherFilterOverAHalfLoadedSourceStopsUntilItsSizeIsAccepted() throws IOException {
        IntFunction<String> rows = count -> "id,kind\n"
                + IntStream.rangeClosed(1, count).mapToObj(id -> id + ",a\n").collect(joining());
        upload("out", rows.apply(30));
        apply("segments: {old: {source: out}, new: {source: out, where: \"kind = 'a'\"}}");
        defineAndScore("exclude: [{segment: old, consent: true}]");
        assertThat(released("2099-01-05")).hasSize(10);

        upload("out", rows.apply(15));
        apply("campaigns: {c: {segment: s, model: m, top: 100%, exclude: [{segment: new, consent: true}]}}");

        assertThat(cli.refusal("release", "c"))
                .contains("source out, which has 15 rows, and had 30", "accept source out");
        cli.json("accept", "source", "out");
        assertThat(released("2099-01-12")).hasSize(25);
    }

    @Test
    void pastContactsWhoseDatesCannotBeReadStopTheRelease() throws IOException {
        upload("sent", "id,day\n1,2099-01-04\n2,soon\n");
        defineAndScore("contact_cap: {contacts: 1, days: 7}");
        apply("settings: {past_contacts: [{source: sent, date: day}]}");

        assertThat(cli.refusal("release", "c")).contains("1 of 2 rows whose date cannot be read");
    }

    @Test
    void aRunWithoutAKeyIsNotReleasedUnderACapOrAHoldout() throws IOException {
        defineAndScore("contact_cap: {contacts: 1, days: 7}");
        apply("sources: {s: {location: customers.csv}}\nsettings: {holdout: 5%}");
        cli.json("score", "--segment", "s", "--model", "m");

        assertThat(cli.refusal("release", "c")).contains("has no key, so a contact cap", "has no key, so the holdout");
    }

    @Test
    void brokenInputsStopAReleaseHoweverOftenTheyAreScoredAndAfterTheReleasedRunIsPruned() throws IOException {
        defineAndScore("max_age: 9999d");
        cli.json("release", "c", "--date", "2020-01-06");
        customers(id -> id % 10 == 0 ? Integer.toString(id) : "");
        cli.json("score", "--segment", "s", "--model", "m");
        cli.json("score", "--segment", "s", "--model", "m");
        assertThat(cli.json("prune", "--older-than", "0d", "--releases-older-than", "1d")
                        .path("removed"))
                .hasSize(2);

        assertThat(cli.refusal("release", "c"))
                .contains("beside run 1", "missing in 90% of the rows, and was in 0%", "--allow \"drift\"");
        assertThat(cli.json("release", "c", "--allow", "drift").path("count").asInt())
                .isEqualTo(40);
    }

    @Test
    void aLateExportWithholdsWhoeverWouldExceedACapTodayAndSaysSo() throws IOException {
        defineAndScore("max_age: 9999d, contact_cap: {contacts: 1, days: 7}");
        cli.json("release", "c", "--date", "2020-01-06");
        cli.json("release", "c");

        JsonNode export =
                cli.json("export", 1, "--out", directory.resolve("late.csv")).path("export");

        assertThat(export.path("count").asInt()).isZero();
        assertThat(export.path("warnings").toString()).contains("withheld 40 customer(s) by the rule", "contact cap");
    }

    @Test
    void aListThatCannotBeWrittenLeavesItsReleaseUnexported() throws IOException {
        defineAndScore("");
        cli.json("release", "c");
        Files.createDirectories(directory.resolve("outbox/c.csv"));

        assertThat(cli.refusal("export", 1, "--out", directory.resolve("outbox")))
                .contains("c.csv is a folder");
        assertThat(cli.json("show", "release", 1).path("state").asText()).isEqualTo("ready");
    }

    @Test
    void anErasedHouseholdsOptOutThatWasReadThroughSqlStopsTheRelease() throws IOException {
        upload("homes", "household", "id\n7\n9\n");
        defineAndScore("");
        apply("""
                sources: {joined: {query: "select s.id, h.id is not null as gone from s left join homes h on s.home = h.id", key: id}}
                segments: {out: {source: joined, where: gone}}
                campaigns: {c: {segment: s, model: m, top: 100%, exclude: [{segment: out, consent: true}]}}
                """);
        assertThat(released("2099-01-05")).hasSize(36);

        cli.json("erase", 7, "--entity", "household");

        assertThat(cli.refusal("release", "c")).contains("is made by SQL from source homes");
    }

    @Test
    void aDryRunOfAnErasureNamesWhatHoldsTheKeysAndChangesNothing() throws IOException {
        defineAndScore("");
        released("2099-01-05");
        assertThat(cli.json("erase", 7, 999, "--dry-run").toString())
                .isEqualTo(
                        "{\"entity\":\"customer\",\"keys\":2,\"found\":1,\"already_erased\":0,\"runs\":[1],\"releases\":[1]}");
        assertThat(cli.run("erase", 7, "--dry-run", "--quiet")).isEqualTo(new Cli.Result(0, "", ""));
        assertThat(cli.json("list", "erasures")).isEmpty();
        assertThat(released("2099-01-05")).contains("7");
    }
}
