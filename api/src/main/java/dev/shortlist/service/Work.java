package dev.shortlist.service;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.annotation.JsonTypeIdResolver;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.measure.EvaluationRequest;
import dev.shortlist.campaign.measure.HoldoutReporter;
import dev.shortlist.campaign.measure.Measurements;
import dev.shortlist.campaign.measure.Reporter;
import dev.shortlist.campaign.release.ContactExporter;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.catalog.Ref;
import dev.shortlist.job.Job;
import dev.shortlist.job.Lane;
import dev.shortlist.json.Json;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.source.SourceDefinition;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A request that a server answers with a job. It is stored as JSON while it waits. */
@JsonTypeInfo(use = JsonTypeInfo.Id.CUSTOM, property = "kind")
@JsonTypeIdResolver(WorkKinds.class)
public sealed interface Work {
    default Lane lane() {
        return Lane.CAMPAIGNS;
    }

    /** Returns how long the work may take once started, or empty if the work must run to completion. */
    default Optional<Duration> deadline() {
        return switch (lane()) {
            case LOOKUPS -> Optional.of(Duration.ofMinutes(5));
            case CAMPAIGNS -> Optional.of(Duration.ofHours(1));
            case RUNS, EXPORTS -> Optional.empty();
        };
    }

    /** Checks the caller's permission, and returns the task to execute. Called when the job is queued, and again when it starts. */
    Supplier<Job.Answer> prepare(Services services, Caller caller);

    /** Work whose outcome a run or a schedule's occurrence records. Clients watch that record, and do not poll the job. */
    sealed interface Recorded extends Work {
        @Override
        default Lane lane() {
            return Lane.RUNS;
        }
    }

    /** Short work that a user waits for, which must not queue behind a run or a release. */
    sealed interface Lookup extends Work {
        @Override
        default Lane lane() {
            return Lane.LOOKUPS;
        }
    }

    /** Work that writes a database table. The job is not repeated if its server dies, because the ledger alone decides whether a list is written again. */
    sealed interface TableExport extends Work {
        @Override
        default Optional<Duration> deadline() {
            return Optional.empty();
        }
    }

    /** Executes queued runs in one pass over the data. */
    @JsonTypeName("score")
    record Score(@JsonProperty("runs") List<Long> runs) implements Recorded {

        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return doing(() -> services.engine().runner().runQueued(runs));
        }
    }

    /** Scores and releases a campaign whose time has come. */
    @JsonTypeName("fire")
    record Fire(@JsonProperty("firing") long firing) implements Recorded {

        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return doing(() -> services.scheduler().fire(firing));
        }
    }

    /** Exports the release of one occurrence of a schedule. */
    @JsonTypeName("deliver")
    record Deliver(@JsonProperty("firing") long firing) implements Recorded {
        @Override
        public Lane lane() {
            return Lane.EXPORTS;
        }

        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return doing(() -> services.scheduler().deliver(firing));
        }
    }

    /** Writes a run's scores to a database table. */
    @JsonTypeName("write scores")
    record WriteScores(String run, @Nullable Portion top, TableExportService.Target table) implements TableExport {
        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return showing(services.tables().scores(caller, run, top, table));
        }
    }

    /** Exports a release to a database table. */
    @JsonTypeName("write release")
    record WriteRelease(String release, List<String> allowed, TableExportService.Target table) implements TableExport {
        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return showing(services.tables().release(caller, release, allowed, table));
        }
    }

    /** Writes the contact history to a database table. */
    @JsonTypeName("write contacts")
    record WriteContacts(ContactExporter.Period period, TableExportService.Target table) implements TableExport {
        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return showing(services.tables().contacts(caller, period, table));
        }
    }

    /** Reads a source's columns and first rows. */
    @JsonTypeName("sample")
    record Sample(String source) implements Lookup {

        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return showing(() -> services.sources().sample(caller, source));
        }
    }

    /** Counts the rows of a source that pass a filter. */
    @JsonTypeName("count")
    record Count(String source, @Nullable String where) implements Lookup {

        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return showing(services.sources().count(caller, source, where));
        }
    }

    /** Accepts the present size of a source or segment as its expected size. */
    @JsonTypeName("accept")
    record Accept(Ref feed) implements Work {
        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return showing(services.feeds().accept(caller, feed));
        }
    }

    /** Previews a campaign. */
    @JsonTypeName("preview")
    record Preview(String campaign, PreviewRequest request) implements Work {
        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return showing(services.campaigns().preview(caller, campaign, request));
        }
    }

    /** Lays out a few rows of a campaign's list. */
    @JsonTypeName("sample file")
    record SampleFile(String campaign, PreviewRequest request) implements Work {
        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return showing(services.campaigns().sampleFile(caller, campaign, request));
        }
    }

    /** Releases a campaign. */
    @JsonTypeName("release")
    record Release(@JsonUnwrapped ReleaseRequest request) implements Work {
        @Override
        public Lane lane() {
            return request.scoring() == null ? Lane.CAMPAIGNS : Lane.RUNS;
        }

        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            Supplier<Releaser.Released> work = services.releases().order(caller, request, progress -> {});
            return () -> {
                Releaser.Released released = work.get();
                ReleaseView view = ReleaseView.of(caller, released.release());
                return new Job.Answer("releases/" + view.release(), released.created(), Json.write(view));
            };
        }
    }

    /** Gathers what an approver needs. */
    @JsonTypeName("review")
    record Review(String release) implements Work {
        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return showing(services.approvals().review(caller, release));
        }
    }

    /** Notes the bounces in an uploaded file. */
    @JsonTypeName("undelivered")
    record Undelivered(String release, SourceDefinition file, Confirmation confirmation) implements Work {
        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return showing(services.bounces().load(caller, release, file, confirmation));
        }
    }

    /** Compares a segment's holdout with the rest. */
    @JsonTypeName("holdout")
    record ReportHoldout(HoldoutReporter.Request request) implements Work {
        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return storing(services.holdoutReports().order(caller, request.segment(), request));
        }
    }

    /** Explains one customer's score. */
    @JsonTypeName("why")
    record Why(String run, String key) implements Lookup {

        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return showing(services.customers().why(caller, run, key));
        }
    }

    /** Compares the top of a run with the rest. */
    @JsonTypeName("profile run")
    record ProfileRun(String run, Portion top) implements Work {
        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return showing(services.customers().profileOfTop(caller, run, top));
        }
    }

    /** Compares a release's audience with the rest of its run. */
    @JsonTypeName("profile release")
    record ProfileRelease(String release) implements Work {
        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return showing(services.customers().profileOfRelease(caller, release));
        }
    }

    /** Erases the customers whose hashes are in a file. */
    @JsonTypeName("erase")
    record Erase(String file) implements Work {
        @Override
        public Optional<Duration> deadline() {
            return Optional.empty();
        }

        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            Supplier<ErasureService.View> work = services.erasures().erase(caller, file);
            return () -> {
                ErasureService.View done = work.get();
                return new Job.Answer("erasures/" + done.erasure(), true, Json.write(done));
            };
        }
    }

    /** Compares a run with outcomes. */
    @JsonTypeName("evaluate")
    record Evaluate(String run, EvaluationRequest request) implements Work {
        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return storing(services.evaluations().order(caller, run, request));
        }
    }

    /** Compares a release with outcomes. */
    @JsonTypeName("report")
    record Report(String release, Reporter.Request request) implements Work {
        @Override
        public Supplier<Job.Answer> prepare(Services services, Caller caller) {
            return storing(services.reports().order(caller, release, request));
        }
    }

    private static Supplier<Job.Answer> doing(Runnable work) {
        return () -> {
            work.run();
            return new Job.Answer(null, false, "{}");
        };
    }

    private static Supplier<Job.Answer> showing(Supplier<?> work) {
        return () -> new Job.Answer(null, false, Json.write(work.get()));
    }

    private static <T> Supplier<Job.Answer> storing(Supplier<Measurements.Stored<T>> work) {
        return () -> {
            Measurements.Stored<T> made = work.get();
            return new Job.Answer(made.kind() + "s/" + made.id(), true, Json.write(made));
        };
    }
}
