package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.access.Role;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class RetryTest extends ScheduledTest {
    private Client.Reply retry(Client client) {
        return client.send("POST", "/api/schedules/c/retry", "{'date': '2027-01-04'}");
    }

    @Test
    void anAdminRetriesFromTheStepThatFailedAndNeverGetsASecondList() throws Exception {
        clock.set("2027-01-04T05:00Z");
        apply("""
                sources: {s: {location: customers.csv, key: id}}
                segments: {s: {source: s}}
                models: {m: {file: m.pmml}}
                campaigns:
                  c: {segment: s, model: m, top: 5, schedule: {cron: "0 6 * * MON", out: "outbox/{date}", notify: "WEBHOOK"}}
                """);
        Files.delete(directory.resolve("customers.csv"));
        Path list = Files.createDirectories(directory.resolve("outbox/2027-01-04/c.csv"));
        startServer();
        assertThat(retry(admin).errors(409)).singleElement().asString().contains("nothing to retry");
        clock.set("2027-01-04T06:00Z");
        assertThat(told("failed", "2027-01-04").has("release")).isFalse();

        customers(100, Integer::toString);
        clock.set("2027-01-06T09:00Z");
        retry(client("ann", Role.ANALYST)).json(403);
        retry(admin).json(202);
        assertThat(told("failed", "2027-01-04").path("release").asInt()).isEqualTo(1);

        Files.delete(list);
        clock.set("2027-01-08T09:00Z");
        retry(admin).json(202);
        assertThat(told("succeeded", "2027-01-04").path("count").asInt()).isEqualTo(5);
        assertThat(Files.readAllLines(list)).hasSize(6);
        assertThat(admin.get("/api/runs").json(200)).hasSize(1);

        Files.delete(list);
        retry(admin).json(409);
        assertThat(firings("c")).containsExactly("2027-01-04T06:00 succeeded");
        assertThat(list).doesNotExist();
    }
}
