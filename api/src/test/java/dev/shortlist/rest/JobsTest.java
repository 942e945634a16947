package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Frontend;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.job.Job;
import dev.shortlist.job.JobWorkers;
import dev.shortlist.job.Lane;
import dev.shortlist.run.RunRequest;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.service.Page;
import dev.shortlist.service.ReleaseRequest;
import dev.shortlist.service.Work;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobsTest extends ServedTest {
    private static final Caller ANALYST = new Caller("the-analyst", Role.ANALYST, Frontend.REST);
    private final Work order = new Work.Release(new ReleaseRequest(
            new Releaser.Order("offer", LocalDate.of(2027, 1, 15), false, Confirmation.NOT_GIVEN, List.of(), null),
            null,
            Instant.now()));

    @BeforeEach
    void defineTheOfferAndStopTheServer() {
        firstRun();
        analyst.send("PUT", "/api/campaigns/offer", "{'segment': 'x', 'model': 'x', 'top': 10}")
                .json(201);
        server.close();
    }

    private JsonNode afterRestart(long job) {
        server = Server.start(services);
        assertThat(new Client(server.port(), modeler.token())
                        .get("/api/jobs/" + job)
                        .status())
                .isEqualTo(404);
        Client client = new Client(server.port(), analyst.token());
        return Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .until(
                        () -> client.get("/api/jobs/" + job).json(200),
                        json -> !json.path("status").asText().equals("running"));
    }

    private void sql(String statement) {
        services.engine().catalog().change(handle -> handle.execute(statement));
    }

    @Test
    void aJobThatWaitsOutlivesItsServer() {
        JsonNode release = afterRestart(services.jobs().submit(ANALYST, order));
        assertThat(release.path("status").asText()).isEqualTo("succeeded");
        assertThat(release.path("count").asInt()).isEqualTo(10);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "status = 'running', lease_holder = 'gone', lease_until = 1 | server stopped",
                "queued_at = 1 | within an hour"
            })
    void aReleaseIsNeverMadeLongAfterItWasAskedFor(String change, String error) {
        long job = services.jobs().submit(ANALYST, order);
        sql("update jobs set " + change + " where id = " + job);
        assertThat(afterRestart(job).at("/problem/detail").asText()).contains(error);
        assertThat(services.releases().list(ANALYST, Page.ALL)).isEmpty();
    }

    @Test
    void aRevisionThatWaitedNeverReplacesAListThatLeftMeanwhile() {
        long job = services.jobs()
                .submit(
                        ANALYST,
                        new Work.Release(new ReleaseRequest(
                                new Releaser.Order(
                                        "offer",
                                        LocalDate.of(2027, 1, 15),
                                        true,
                                        Confirmation.NOT_GIVEN,
                                        List.of(),
                                        null),
                                null,
                                Instant.now())));
        cli.json("release", "offer", "--date", "2027-01-15", "--out", directory.resolve("sent.csv"));
        assertThat(afterRestart(job).at("/problem/status").asInt()).isEqualTo(409);
        assertThat(services.releases().list(ANALYST, Page.ALL)).hasSize(1);
    }

    @Test
    void theWorkOfARevokedTokenIsNotDone() {
        long job = services.jobs().submit(ANALYST, order);
        cli.json("token", "revoke", "the-analyst");
        analyst = admin;
        assertThat(afterRestart(job).path("error").asText()).contains("revoked");
    }

    @Test
    void aRunWhoseServerDiedBeforeStartingItIsStillMade() {
        services.runs().queue(ANALYST, List.of(RunRequest.of("x", "x", RunSpec.Options.DEFAULT)));
        sql("update jobs set status = 'running', lease_holder = 'gone', lease_until = 1 where status = 'queued'");
        server = Server.start(services);
        assertThat(new Client(server.port(), analyst.token())
                        .awaitEnd(2)
                        .path("status")
                        .asText())
                .isEqualTo("succeeded");
    }

    @Test
    void aCountPassesLongWorkAndOneCallerDoesNotHoldUpAnother() {
        Caller other = new Caller("other", Role.ANALYST, Frontend.REST);
        List<Long> releases = Stream.of(ANALYST, ANALYST, other)
                .map(caller -> services.jobs().submit(caller, order))
                .toList();
        services.runs().queue(ANALYST, List.of(RunRequest.of("x", "x", RunSpec.Options.DEFAULT)));
        Set<Long> started = ConcurrentHashMap.newKeySet();
        CountDownLatch done = new CountDownLatch(1);
        try (JobWorkers workers = new JobWorkers(services.queue(), job -> {
            if (job.lane() != Lane.LOOKUPS) {
                started.add(job.id());
                Uninterruptibles.awaitUninterruptibly(done);
                return Job.Outcome.of(ShortlistException.failed("held"));
            }
            return services.jobs().perform(job, null);
        })) {
            workers.start();
            try {
                assertThat(services.jobs()
                                .await(ANALYST, new Work.Count("x", "id = '7'"))
                                .document())
                        .contains("\"matched\":1");
                Awaitility.await().until(() -> started.size() == 3);
                assertThat(started).contains(releases.get(0), releases.get(2)).doesNotContain(releases.get(1));
            } finally {
                done.countDown();
            }
        }
    }
}
