package dev.shortlist.rest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.shortlist.access.Caller;
import dev.shortlist.engine.EngineTest;
import dev.shortlist.run.retention.Pruner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

class ContactHistoryTest extends ServedTest {
    private static final String ALL = "/api/contacts?from=2000-01-01&to=2099-01-01";

    private final LocalDate today = LocalDate.now(ZoneOffset.UTC);

    private void define(int customers, String campaigns, String settings) throws IOException {
        Files.writeString(
                directory.resolve("people.csv"),
                IntStream.rangeClosed(1, customers)
                        .mapToObj(id -> id + "," + id % 17 + "," + id % 13 + "\n")
                        .collect(joining("", "id,a,b\n", "")));
        Files.writeString(directory.resolve("optouts.csv"), "id\n1\n");
        cli.json("apply", Files.writeString(directory.resolve("shortlist.yaml"), """
        sources: {people: {location: people.csv, key: id}, optouts: {location: optouts.csv, key: id}}
        segments: {people: {source: people}, optouts: {source: optouts}}
        models: {a: {formula: a / 20}, b: {formula: b / 20}}
        campaigns: {%s}
        settings: {exclude: [{segment: optouts, consent: true}], %s}
        """.formatted(campaigns, settings)));
    }

    private static List<Map<String, String>> rowsOf(String csv) {
        List<List<String>> lines =
                csv.lines().map(line -> List.of(line.split(",", -1))).toList();
        return lines.stream()
                .skip(1)
                .map(line ->
                        Maps.toMap(lines.get(0), name -> line.get(lines.get(0).indexOf(name))))
                .collect(Collectors.toList());
    }

    @Test
    void theTableHasEachContactAndControlAndNobodyWhoWasCancelledWithheldOrErased() throws IOException {
        define(5, "mail: {segment: people, channel: email}, plain: {segment: people, control: 50%}", "");
        cli.json("release", "mail", "--date", "2024-01-10");
        Files.writeString(directory.resolve("optouts.csv"), "id\n1\n2\n");
        cli.json("export", 1, "--out", directory.resolve("out/first.csv"));
        cli.json("undelivered", 1, Files.writeString(directory.resolve("bounces.csv"), "id\n3\n"));
        Files.writeString(directory.resolve("optouts.csv"), "id\n1\n2\n4\n");
        cli.json("export", 1, "--out", directory.resolve("out/second.csv"));
        cli.json("release", "plain", "--date", "2024-01-11");
        cli.json("release", "mail", "--date", "2024-01-12");
        cli.json("cancel", "release", 3);

        Path out = directory.resolve("out/contacts.csv");
        assertThat(cli.json("export", "--contacts", "--from", "2024-01-10", "--to", "2024-01-10", "--out", out)
                        .path("count")
                        .asInt())
                .isEqualTo(3);
        assertThat(Files.readAllLines(out))
                .containsExactlyInAnyOrder(
                        "key,campaign,release,offer,cell,channel,send_date,exported_on,bounced,entity,state,pruned",
                        "3,mail,1,,treated,email,2024-01-10," + today + ",true,customer,exported,false",
                        "4,mail,1,,treated,email,2024-01-10," + today + ",false,customer,exported,false",
                        "5,mail,1,,treated,email,2024-01-10," + today + ",false,customer,exported,false");
        assertThat(rowsOf(analyst.get("/api/contacts?from=2024-01-11&to=2024-01-12")
                        .body()))
                .extracting(row -> row.get("release") + " " + row.get("cell") + " " + row.get("state")
                        + row.get("channel") + row.get("exported_on"))
                .containsExactlyInAnyOrder("2 treated ready", "2 control ready");

        JsonNode receipt =
                admin.send("POST", "/api/erasures", "{'keys': ['2', '4']}").json(201);
        assertThat(receipt.path("exports"))
                .filteredOn(export -> export.path("subject").asText().startsWith("contacts"))
                .extracting(export -> export.path("subject").asText() + ": " + export.path("customers"))
                .containsExactly("contacts 2024-01-10 to 2024-01-10: 1");
        assertThat(receipt.path("unchecked_exports")).isEmpty();
        assertThat(admin.get("/api/audit").body())
                .contains("contacts 2024-01-11 to 2024-01-12", "2 contacts and controls to CSV, SHA-256");

        cli.json("cancel", "release", 2);
        cli.json("remove", "release", 2);
        services.releases().prune(Caller.ofCommandLine(), Duration.ofDays(1), Pruner.Mode.PRUNE);
        Client.Reply pruned = analyst.get(ALL);
        assertThat(rowsOf(pruned.body()))
                .extracting(row -> row.get("key") + " " + row.get("pruned"))
                .containsExactlyInAnyOrder("3 true", "5 true");
        assertThat(pruned.headers().allValues("Shortlist-Warning"))
                .singleElement()
                .asString()
                .contains("pruned releases (1)");
        assertThat(admin.send("POST", "/api/erasures", "{'keys': ['5']}")
                        .json(201)
                        .path("unchecked_exports")
                        .toString())
                .isEqualTo("[\"contacts 2024-01-11 to 2024-01-12\"]");
    }

    @Test
    void theTableAloneTellsWhomTheCapsLeaveOut() throws IOException {
        define(120, """
        mail: {segment: people, channel: email, top: 50, control: 10%}, any: {segment: people, top: 15},
          week: {segment: people, control: 10%, offers: {
            letter: {model: a, value: 9, cost: 1, capacity: 20, channel: post}, text: {model: b, value: 9, cost: 1, capacity: 30, channel: sms}}},
          byPost: {segment: people, channel: post}, bySms: {segment: people, channel: sms}""", "contact_cap: [{contacts: 2, days: 10}, {contacts: 1, days: 20, channel: post}]");
        LocalDate day = today.plusDays(30);
        cli.json("release", "week", "--score", "--date", day.minusDays(15));
        cli.json("release", "mail", "--date", day.minusDays(6), "--out", directory.resolve("out/mail.csv"));
        List<String> bounced =
                Files.readAllLines(directory.resolve("out/mail.csv")).subList(0, 11);
        cli.json("undelivered", 2, Files.write(directory.resolve("bounces.csv"), bounced));
        cli.json("release", "any", "--date", day.minusDays(4));
        cli.json("release", "week", "--date", day.minusDays(2));
        Map<String, List<Map<String, String>>> history = rowsOf(analyst.get(ALL).body()).stream()
                .filter(row -> row.get("bounced").equals("false"))
                .collect(Collectors.groupingBy(row -> row.get("key")));

        for (String channel : List.of("post", "sms")) {
            Set<String> expected = new HashSet<>();
            for (int key = 2; key <= 120; key++) {
                List<Map<String, String>> rows = history.getOrDefault(Integer.toString(key), List.of());
                long overall = rows.stream()
                        .filter(row -> LocalDate.parse(row.get("send_date")).isAfter(day.minusDays(10)))
                        .count();
                boolean posted =
                        rows.stream().anyMatch(row -> Set.of("post", "").contains(row.get("channel")));
                if (overall < 2 && !(posted && channel.equals("post"))) {
                    expected.add(Integer.toString(key));
                }
            }
            Path out = directory.resolve("out/" + channel + ".csv");
            long release = cli.json("release", channel.equals("post") ? "byPost" : "bySms", "--date", day, "--out", out)
                    .path("release")
                    .asLong();
            assertThat(rowsOf(Files.readString(out)))
                    .extracting(row -> row.get("id"))
                    .hasSizeBetween(20, 110)
                    .containsExactlyInAnyOrderElementsOf(expected);
            cli.json("cancel", "release", release, "--confirm");
        }
    }

    @Test
    void itIsWrittenAsParquetOrToADatabaseAndAnEmptyOrBackwardPeriodIsPlain() throws Exception {
        define(5, "mail: {segment: people, channel: email}", "");
        assertThat(analyst.get(ALL).body()).startsWith("key,campaign,").hasLineCount(1);
        assertThat(analyst.get("/api/contacts?from=2024-02-01&to=2024-01-01")
                        .errors(400)
                        .get(0))
                .contains("Swap the two dates");
        assertThat(cli.refusal("export", "--contacts", "--from", "2024-01-01", "--out", directory.resolve("out/c.csv")))
                .contains("to is required");
        assertThat(analyst.page("/contacts?from=2024-02-01&to=2024-01-01", analyst.cookie())
                        .body())
                .contains("Swap the two dates", "Download the contact history");
        Path folder = directory.resolve("out/contacts.parquet");
        cli.json("export", "--contacts", "--from", "2024-01-01", "--to", "2024-01-31", "--out", folder);
        assertThat(EngineTest.SPARK.session().read().parquet(folder.toString()).columns())
                .contains("channel");
        cli.json("release", "mail", "--date", "2024-01-10");

        cli.json("export", "--contacts", "--from", "2024-01-01", "--to", "2024-01-31", "--out", folder);
        assertThat(EngineTest.SPARK
                        .session()
                        .read()
                        .parquet(folder.toString())
                        .where("send_date = date '2024-01-10' and not bounced and channel = 'email'")
                        .count())
                .isEqualTo(4);
        assertThat(analyst.page("/contacts?from=2024-01-01&to=2024-01-31", analyst.cookie())
                        .body())
                .hasLineCount(5);

        String url = "jdbc:sqlite:" + directory.resolve("bi.db");
        try (Handle database = Jdbi.open(url)) {
            database.execute("create table t (id integer primary key)");
            admin.send("PUT", "/api/sources/bi", "{'location': '" + url + "', 'table': 't', 'key': 'id'}")
                    .json(201);
            assertThat(admin.send(
                                    "POST",
                                    "/api/contacts/exports",
                                    "{'from': '2024-01-01', 'to': '2024-01-31', 'out_table': 'bi:contacts'}")
                            .json(200)
                            .path("count")
                            .asInt())
                    .isEqualTo(4);
            assertThat(database.select("select \"key\" from contacts where campaign = 'mail'")
                            .mapTo(String.class)
                            .list())
                    .containsExactlyInAnyOrder("2", "3", "4", "5");
        }
    }
}
