package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.shortlist.access.Role;
import dev.shortlist.model.Pmml;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ThreeWeeksTest extends ScheduledTest {
    private static final String DEFINITIONS = """
            sources:
              customers: {location: customers.csv, key: id}
              opt-outs: {location: opt-outs.csv, key: id}
              staff: {location: staff.csv}
              sales: {location: sales.csv, key: id}
            segments:
              everyone: {source: customers}
              opted-out: {source: opt-outs}
            models:
              m: {file: m.pmml}
            settings:
              approval: true
              exclude: [{segment: opted-out, consent: true}]
              contact_cap: {contacts: 1, days: 28}
            campaigns:
              week:
                segment: everyone
                model: m
                top: 10
                cost_per_contact: 0.5
                cells: {a: 50%, b: 50%}
                layout: {separator: "|", columns: {CUST: id, MAIL: customers.email}, seeds: staff, file_per: cell}
                schedule: {cron: "30 0 * * MON", zone: Europe/Berlin, out: "outbox/{campaign}-{date}", notify: "WEBHOOK"}
            """;

    private List<String> sent(String date) throws IOException {
        List<String> keys = new ArrayList<>();
        for (String file : List.of("a.csv", "b.csv")) {
            List<String> lines =
                    Files.readAllLines(directory.resolve("outbox/week-" + date).resolve(file));
            assertThat(lines).startsWith("CUST|MAIL").endsWith("SEED|post@example.org");
            lines.subList(1, lines.size() - 1).forEach(line -> keys.add(line.substring(1, line.indexOf('|'))));
        }
        return keys;
    }

    @Test
    void oneFileAndAServerTakeACampaignThroughThreeWeeks() throws Exception {
        Files.writeString(directory.resolve("opt-outs.csv"), "id\nK100\n");
        Files.writeString(directory.resolve("staff.csv"), "CUST,MAIL\nSEED,post@example.org\n");
        clock.set("2027-03-12T12:00Z");
        apply(DEFINITIONS);
        startServer();
        Client ann = client("ann", Role.ANALYST);
        Client bob = client("bob", Role.ANALYST);
        assertThat(ann.get("/api/schedules/week").json(200).path("next").asText())
                .startsWith("2027-03-15T00:30");

        firstWeek(ann);
        secondWeek();
        thirdWeek(ann, bob);
        assertRecords(ann);
    }

    /** Its Monday starts in Berlin while it is still Sunday in UTC. */
    private void firstWeek(Client ann) throws Exception {
        refusals.set(1);
        clock.set("2027-03-14T23:30Z");
        assertThat(told("pending", "2027-03-15").path("count").asInt()).isEqualTo(10);
        assertThat(ann.get("/api/releases/1/audience").errors(409).get(0)).contains("POST /api/releases/1/approve");
        assertThat(admin.get("/metrics").body()).contains("shortlist_releases_pending 1.0");
        assertThat(directory.resolve("outbox")).doesNotExist();
        Files.writeString(directory.resolve("opt-outs.csv"), "id\nK100\nK90\n");
        ann.send("POST", "/api/releases/1/approve", "").json(200);
        String checksum = told("succeeded", "2027-03-15").at("/files/0/sha256").asText();
        assertThat(sent("2027-03-15")).containsExactlyInAnyOrder("99", "98", "97", "96", "95", "94", "93", "92", "91");
        assertThat(Hashing.sha256()
                        .hashBytes(Files.readAllBytes(directory.resolve("outbox/week-2027-03-15/a.csv")))
                        .toString())
                .isEqualTo(checksum);
        assertThat(admin.get("/api/audit").body()).contains(checksum);
        assertThat(ann.send(
                                "POST",
                                "/api/releases/1/undelivered",
                                "CUST|WHY\nK99|gone\nSEED|gone\n",
                                "Content-Type",
                                "text/csv")
                        .json(200)
                        .path("added")
                        .asInt())
                .isOne();
        assertThat(cli().workspace().resolve("uploads")).isEmptyDirectory();
    }

    /** The warehouse is broken. */
    private void secondWeek() throws Exception {
        customers(100, id -> id % 2 == 0 ? "private" : "1");
        clock.set("2027-03-21T23:30Z");
        assertThat(told("failed", "2027-03-22").path("error").asText()).contains("Run 2 failed");
    }

    /** A new model waits for its alias, and the first list is turned down. */
    private void thirdWeek(Client ann, Client bob) throws Exception {
        customers(100, Integer::toString);
        assertThat(client("mo", Role.MODELER)
                        .send("POST", "/api/models/m/versions", Pmml.sumOf("y"))
                        .json(201)
                        .path("note")
                        .asText())
                .contains("still means m@1", "schedules of week", "aliases/champion");
        clock.set("2027-03-28T22:30Z");
        told("pending", "2027-03-29");
        ann.send("POST", "/api/releases/2/reject", "{'reason': 'Too deep, and K99 complained'}")
                .json(200);
        told("rejected", "2027-03-29");
        apply(DEFINITIONS.replace("top: 10", "top: 4"));
        ann.send("POST", "/api/campaigns/week/releases", "{'date': '2027-03-29'}")
                .json(201);
        assertThat(told("pending", "2027-03-29").path("release").asInt()).isEqualTo(3);
        ann.send("POST", "/api/releases/3/approve", "").errors(403);
        JsonNode review = bob.get("/api/releases/3/review").json(200);
        assertThat(review.at("/changes/rules").toString())
                .isEqualTo("[{\"key\":\"campaign.top\",\"before\":\"[\\\"10\\\"]\",\"after\":\"[\\\"4\\\"]\"}]");
        assertThat(Stream.of("since", "entered", "stayed", "left")
                        .map(key -> review.at("/changes/" + key).asInt()))
                .containsExactly(1, 3, 1, 9);
        assertThat(review.at("/sample/rows").valueStream().map(row -> row.get(0).asText()))
                .containsExactly("K99", "K89", "K88", "K87");
        bob.send(
                        "POST",
                        "/api/releases/3/approve",
                        "{'checksum': '" + review.path("checksum").asText() + "'}")
                .json(200);
        told("succeeded", "2027-03-29");
        assertThat(sent("2027-03-29")).containsExactlyInAnyOrder("99", "89", "88", "87");
    }

    private void assertRecords(Client ann) {
        assertThat(firings("week"))
                .containsExactly("2027-03-15T00:30 succeeded", "2027-03-22T00:30 failed", "2027-03-29T00:30 succeeded");
        assertThat(directory.resolve("outbox").toFile().list())
                .containsExactlyInAnyOrder("week-2027-03-15", "week-2027-03-29");
        assertThat(admin.get("/metrics").body())
                .contains(
                        "shortlist_schedule_firings{campaign=\"week\",status=\"failed\"} 1.0",
                        "shortlist_schedule_firings{campaign=\"week\",status=\"succeeded\"} 2.0");
        assertThat(admin.get("/api/audit")
                        .json(200)
                        .valueStream()
                        .filter(entry -> entry.path("action").asText().matches("released|approved|rejected"))
                        .map(entry -> entry.path("actor").asText() + " "
                                + entry.path("action").asText()))
                .containsExactly(
                        "bob approved",
                        "ann released",
                        "ann rejected",
                        "the schedule released",
                        "ann approved",
                        "the schedule released");
        assertThat(ann.get("/api/campaigns").body() + ann.get("/api/releases").body())
                .doesNotContain("secret", "outbox");
        assertThat(posts).isEmpty();
    }
}
