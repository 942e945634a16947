package dev.shortlist.service;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.job.Deadline;
import dev.shortlist.job.Job;
import dev.shortlist.job.Lane;
import dev.shortlist.json.Json;
import dev.shortlist.spark.Spark;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Submits {@link Work} to the job queue, executes queued jobs, and reports their outcomes. */
public record JobService(Services services) {
    /** A job expires after this long in the queue, because the checks that a user overrode with {@code allow} concerned the data as it was at submission. */
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);

    private static final Duration LONGEST_WAIT_BEHIND_RUNS = Duration.ofDays(1);

    /** Checks the caller's permission, queues the work, and returns the job's ID. */
    public long submit(Caller caller, Work work) {
        caller.may().changeOrStartJobs().require();
        Supplier<?> unused = work.prepare(services, caller);
        return services.queue().addIfRoom(work.lane(), caller, work);
    }

    /** Submits the work and waits for its result with no timeout. The console uses this instead of polling. */
    public Job.Answer await(Caller caller, Work work) {
        return services.queue()
                .awaitAndForget(submit(caller, work), ChronoUnit.YEARS.getDuration())
                .orElseThrow()
                .orThrow();
    }

    /** Returns a job by ID. Only its submitter and admins can see a job. Jobs for runs and schedules are hidden, since those have their own status. */
    public Job get(Caller caller, String id) {
        return services.queue()
                .find(requireNonNullElse(Longs.tryParse(id), 0L))
                .filter(job -> !(workOf(job) instanceof Work.Recorded)
                        && caller.may().seeJobOf(job.caller()).isGranted())
                .orElseThrow(() -> ShortlistException.notFound(
                        "There is no such job. A job is forgotten a day after it ends; ask for the work again."));
    }

    /**
     * Does a job's work. A run or a schedule's occurrence records its own failures, so whatever else stops its job is thrown, and the
     * job is tried again.
     *
     * @param deadline overrides the default deadline of any work that has one; null keeps the defaults
     */
    public Job.Outcome perform(Job job, @Nullable Duration deadline) {
        if (workOf(job) instanceof Work.Recorded) {
            return Job.Outcome.of(answer(job));
        }
        boolean behindRuns = job.lane() == Lane.RUNS;
        if (job.queuedAt()
                .plus(behindRuns ? LONGEST_WAIT_BEHIND_RUNS : LONGEST_WAIT)
                .isBefore(Instant.now())) {
            return Job.Outcome.of(ShortlistException.conflict("No server began this work within "
                    + (behindRuns ? "a day" : "an hour") + ", so it was not done. Ask again."));
        }
        if (!services.tokens().tokens().stillAdmits(job.caller())) {
            return Job.Outcome.of(ShortlistException.forbidden(
                    "The token that asked for this work has been revoked or has expired, so it was not done."));
        }
        try {
            return Job.Outcome.of(workOf(job)
                    .deadline()
                    .map(usual -> answerWithin(requireNonNullElse(deadline, usual), job))
                    .orElseGet(() -> answer(job)));
        } catch (Exception | OutOfMemoryError | StackOverflowError e) {
            ShortlistException failure = Spark.explain(e);
            if (failure.code() == ShortlistException.Code.FAILED) {
                LoggerFactory.getLogger(JobService.class).error("Job {} failed", job.id(), e);
            }
            return Job.Outcome.of(failure);
        }
    }

    private Job.Answer answerWithin(Duration limit, Job job) {
        Deadline deadline = new Deadline(services.engine().spark(), limit);
        try (deadline) {
            return answer(job);
        } catch (Exception e) {
            if (deadline.hasPassed()) {
                throw ShortlistException.invalid(
                        "The work was stopped at its deadline of " + limit.toSeconds()
                                + " seconds. Simplify its filter or its source's query, use the command line, or start the server with a longer --deadline.",
                        e);
            }
            throw e;
        }
    }

    private Job.Answer answer(Job job) {
        services.engine().spark().usePool(job.lane().name());
        return workOf(job).prepare(services, job.caller()).get();
    }

    private static Work workOf(Job job) {
        return Json.read(job.work(), Work.class);
    }
}
