package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shortlist.access.Caller;
import dev.shortlist.access.Frontend;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.service.ApprovalService;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class SchedulerTest extends ScheduledTest {
    private void schedule(String cron) throws IOException {
        apply("""
                sources: {s: {location: customers.csv, key: id}}
                segments: {s: {source: s}}
                models: {m: {file: m.pmml}}
                campaigns:
                  c: {segment: s, model: m, top: 5, schedule: {cron: "%s", zone: Europe/Berlin, out: "outbox/{date}.csv", notify: "WEBHOOK"}}
                """.formatted(cron));
    }

    @Test
    void twoServersFireOnceAcrossRestartsAndChangesOfTheClocks() throws Exception {
        clock.set("2027-03-27T12:00+01:00");
        schedule("30 2 28,31 3,10 *");
        startServer();
        startServer();
        // That night has no 2:30.
        clock.set("2027-03-28T03:00+02:00");
        told("succeeded", "2027-03-28");
        stopServers();

        // This one has two, and no server was there for the times between.
        clock.set("2027-10-31T02:30+02:00");
        startServer();
        startServer();
        told("missed", "2027-10-28");
        told("succeeded", "2027-10-31");
        stopServers();
        startServer();
        List<String> fired =
                List.of("2027-03-28T02:30 succeeded", "2027-10-28T02:30 missed", "2027-10-31T02:30 succeeded");
        for (String moment : List.of("2027-10-31T02:30+01:00", "2027-03-28T09:00+02:00")) {
            clock.set(moment);
            assertThat(firings("c")).isEqualTo(fired);
        }
        assertThat(admin.get("/api/runs").json(200)).hasSize(2);
        assertThat(directory.resolve("outbox").toFile().list())
                .containsExactlyInAnyOrder("2027-03-28.csv", "2027-10-31.csv");
        assertThat(posts).isEmpty();
    }

    @Test
    void aMissedTimeIsCaughtUpOnItsOwnDayOnly() throws Exception {
        clock.set("2027-01-04T10:00+01:00");
        schedule("0 6 * * MON");
        assertThat(firings("c")).isEmpty();
        clock.set("2027-01-11T23:50+01:00");
        schedule("0 6 * * MON");
        startServer();
        told("succeeded", "2027-01-11");
        stopServers();

        // Its job is queued on Monday, and no server takes it until Tuesday.
        clock.set("2027-01-18T23:59+01:00");
        assertThat(firings("c")).endsWith("2027-01-18T06:00 running");
        clock.set("2027-01-19T00:01+01:00");
        startServer();
        told("missed", "2027-01-18");
        assertThat(admin.get("/api/releases").json(200)).hasSize(1);
    }

    @Test
    void aLaterTimeOfTheDayOnlyTriesAgainWhatFailedAndNeverSendsAListTwice() throws Exception {
        clock.set("2027-01-04T05:00+01:00");
        schedule("0 6,7,8 * * *");
        Files.delete(directory.resolve("customers.csv"));
        startServer();
        clock.set("2027-01-04T06:00+01:00");
        told("failed", "2027-01-04");
        customers(100, Integer::toString);
        clock.set("2027-01-04T07:00+01:00");
        told("succeeded", "2027-01-04");
        clock.set("2027-01-04T08:00+01:00");
        assertThat(firings("c")).hasSize(2);

        admin.send("POST", "/api/campaigns/c/releases", "{'date': '2027-01-05'}")
                .json(201);
        assertThat(admin.get("/api/releases/2/audience").status()).isEqualTo(200);
        clock.set("2027-01-05T06:00+01:00");
        told("skipped", "2027-01-05");
        assertThat(directory.resolve("outbox").toFile().list()).containsExactly("2027-01-04.csv");
    }

    @Test
    void aListThatHasLeftIsNeverFollowedByAnotherForItsDate() throws Exception {
        clock.set("2027-01-04T05:00+01:00");
        schedule("0 6 * * *");
        apply("settings: {approval: true}");
        startServer();
        clock.set("2027-01-04T06:00+01:00");
        told("pending", "2027-01-04");
        stopServers();
        Caller ann = new Caller("ann", Role.ANALYST, Frontend.REST);
        services.approvals().approve(ann, "1", new ApprovalService.Request(null, Confirmation.NOT_GIVEN));
        cli().json("export", 1, "--out", directory.resolve("by-hand.csv"));
        startServer();
        told("skipped", "2027-01-04");

        clock.set("2027-01-05T06:00+01:00");
        told("pending", "2027-01-05");
        services.approvals().approve(ann, "2", new ApprovalService.Request(null, Confirmation.NOT_GIVEN));
        told("succeeded", "2027-01-05");
        admin.send("POST", "/api/campaigns/c/releases", "{'date': '2027-01-05', 'revise': true, 'confirm': true}")
                .json(201);
        assertThat(firings("c")).endsWith("2027-01-05T06:00 succeeded");
        services.approvals().approve(ann, "3", new ApprovalService.Request(null, Confirmation.NOT_GIVEN));
        assertThat(told("withdrawn", "2027-01-05").path("error").asText()).contains("replaced by release 3");
        assertThat(directory.resolve("outbox").toFile().list()).containsExactly("2027-01-05.csv");
        assertThatThrownBy(
                        () -> apply(
                                "campaigns: {d: {segment: s, model: m, schedule: {cron: '0 7 * * *', out: 'outbox/{date}.csv'}}}"))
                .hasMessageContaining("same out path as campaign c");
    }

    @Test
    void anAnalystMayScheduleButNamesNoPlaceAndApprovesNothingOfTheirOwn() throws Exception {
        clock.set("2027-01-04T05:00Z");
        schedule("0 6 1 1 *");
        startServer();
        admin.send("PUT", "/api/settings", "{'approval': true}").json(200);
        Client ann = client("ann", Role.ANALYST);
        String campaign = "{'segment': 's', 'model': 'm', 'schedule': {'cron': '0 6 * * *'%s}}";
        ann.send("PUT", "/api/campaigns/own", campaign.formatted(", 'out': 'list.csv'"))
                .errors(403);
        ann.send("PUT", "/api/campaigns/own", campaign.formatted(", 'notify': 'http://127.0.0.1:" + admin.port() + "'"))
                .errors(403);
        ann.send("PUT", "/api/campaigns/own", campaign.formatted("")).json(201);
        clock.set("2027-01-04T06:00Z");
        Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .until(() -> firings("own").contains("2027-01-04T06:00 pending"));
        ann.send("POST", "/api/releases/1/approve", "").errors(403);
        ann.send("DELETE", "/api/campaigns/own", "");
        clock.set("2027-01-12T06:00Z");
        assertThat(admin.send("POST", "/api/releases/1/approve", "").errors(409).get(0))
                .contains("max_age");
        assertThat(admin.get("/api/schedules").json(200).findValuesAsText("campaign"))
                .containsExactly("c");
    }

    @Test
    void aServerPrunesByTheRetention() throws Exception {
        clock.set("2027-01-04T05:00Z");
        schedule("0 6 1 1 *");

        apply("settings: {retention: {runs: 30d, releases: 60d}}");
        startServer();
        for (String date : List.of("2027-01-04", "2027-02-01")) {
            admin.send("POST", "/api/campaigns/c/releases", "{'score': true, 'date': '" + date + "'}")
                    .json(201);
        }
        clock.set("2027-03-10T05:00Z");
        Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .until(() -> admin.get("/api/runs/1").status() == 404);
        assertThat(admin.get("/api/releases").json(200).findValuesAsText("pruned"))
                .containsExactly("false", "true");
    }
}
