package dev.shortlist.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.access.Caller;
import dev.shortlist.campaign.ledger.ReleaseState;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.model.Pmml;
import dev.shortlist.request.DefinitionsFile;
import dev.shortlist.schedule.Firing;
import dev.shortlist.service.ScheduleService;
import dev.shortlist.service.Services;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A schedule whose server is killed between recording an export and settling it. */
class InterruptedExportTest {
    @TempDir
    Path directory;

    private Instant now = Instant.parse("2027-01-04T05:00:00Z");

    private Services open() {
        InstantSource time = () -> now;
        return Services.open(
                new Workspace.Address(directory.resolve("workspace").toString(), null),
                RealWorkspaces.SPARK,
                time.withZone(ZoneOffset.UTC));
    }

    /** Does a job that the schedule has queued. */
    private static Answer work(Services services, long job) {
        services.jobs().perform(services.queue().find(job).orElseThrow(), null);
        return new Answer.Done();
    }

    /** The delivery's first commit counts its attempt, the second records the export, and the third settles it. */
    @ParameterizedTest
    @CsvSource({"CRASH_AFTER_COMMIT, 2, false", "CRASH_BEFORE_COMMIT, 3, true"})
    void itsListArrivesExactlyOnce(Step.Fault fault, int commit, boolean arrivedBeforeTheCrash) throws IOException {
        Path list = directory.resolve("outbox/list.csv");
        Files.writeString(directory.resolve("customers.csv"), "id,x\n1,1\n2,2\n");
        Files.write(directory.resolve("m.pmml"), Pmml.sumOf("x"));
        Path definitions = Files.writeString(directory.resolve("shortlist.yaml"), """
                sources: {s: {location: customers.csv, key: id}}
                segments: {s: {source: s}}
                models: {m: {file: m.pmml}}
                campaigns: {c: {segment: s, model: m, schedule: {cron: "0 6 * * *", out: outbox/list.csv}}}
                """);
        CommitFaults crash;
        try (Services services = open()) {
            DefinitionsFile.apply(services, Caller.ofCommandLine(), definitions, Set.of());
            now = now.plus(Duration.ofHours(1));
            services.scheduler().tick();
            work(services, 1);
            crash = new CommitFaults(
                    services.engine().catalog(),
                    new Step.Faulty(null, fault, commit),
                    () -> {},
                    () -> work(services, 2));
            assertThat(crash.run()).isEmpty();
            services.engine().catalog().change(handle -> handle.execute("update exports set lease_until = 0"));
        }
        // The mail house collects whatever has arrived.
        assertThat(Files.deleteIfExists(list)).isEqualTo(arrivedBeforeTheCrash);

        try (Services services = open()) {
            assertThat(Files.deleteIfExists(list)).isEqualTo(!arrivedBeforeTheCrash);
            work(services, 2);

            assertThat(list).doesNotExist();
            assertThat(services.releases().show(Caller.ofCommandLine(), "1").state())
                    .isEqualTo(ReleaseState.EXPORTED);
            assertThat(services.schedules().show(Caller.ofCommandLine(), "c").firings())
                    .extracting(ScheduleService.FiringView::status)
                    .containsExactly(Firing.Status.SUCCEEDED);
        }
        crash.release();
    }
}
