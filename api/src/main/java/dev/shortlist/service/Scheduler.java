package dev.shortlist.service;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.Streams;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Frontend;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.definition.Schedule;
import dev.shortlist.campaign.history.Approval;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.ledger.ReleaseState;
import dev.shortlist.campaign.release.Receipt;
import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.export.Destination;
import dev.shortlist.export.Export;
import dev.shortlist.export.FileDestination;
import dev.shortlist.export.Written;
import dev.shortlist.job.JobQueue;
import dev.shortlist.job.Lane;
import dev.shortlist.run.store.RunFailure;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.schedule.DueTimes;
import dev.shortlist.schedule.Firing;
import dev.shortlist.schedule.Firings;
import dev.shortlist.schedule.Notification;
import dev.shortlist.schedule.Webhooks;
import dev.shortlist.source.jdbc.TableDestination;
import dev.shortlist.spark.Spark;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Takes each campaign's schedule through its steps: fire, score and release, wait for approval, export.
 *
 * <p>Each step is one change of a {@link Firing} in the catalog, in one transaction with the job for the next step and
 * the webhook notification. So any number of servers may do this at once, and a step whose server dies is started
 * again.
 */
public record Scheduler(
        ScoringEngine engine,
        Campaigns campaigns,
        Releases releases,
        ReleaseService releasing,
        ExportService exports,
        TableExportService tables,
        JobQueue queue,
        AuditLog audit,
        Firings firings,
        Webhooks webhooks) {
    /** The audit log's actor for scheduled work. Token names cannot contain spaces, so no user can have this name. */
    private static final Caller CALLER = new Caller("the schedule", Role.ADMIN, Frontend.COMMAND_LINE);

    /** A schedule's occurrence fails once a step has been interrupted this many times, in case the step itself is crashing the server. */
    private static final int MAX_ATTEMPTS = 3;

    /** A schedule's occurrence is missed if its list is not exported within this time of its due time, retry, or release's approval or creation, whichever is last. */
    private static final Duration EXPORT_WITHIN = Duration.ofDays(1);

    /** Starts the occurrences of schedules that are due, and advances those whose release has been approved, rejected or cancelled. */
    public void tick() {
        new DueTimes(engine.catalog()).fire(firing -> {
            if (isOnItsDay(firing)) {
                queue.add(Lane.RUNS, CALLER, new Work.Fire(firing.id()));
            } else {
                miss(firing);
            }
        });
        firings.toFollow().forEach(this::follow);
    }

    private boolean isOnItsDay(Firing firing) {
        return LocalDate.ofInstant(engine.catalog().now(), firing.zone()).equals(firing.date());
    }

    /** Retries a failed or missed occurrence of a schedule. It continues with the send date's current release if there is one, and otherwise scores again. */
    public void retry(Caller caller, String campaign, Supplier<LocalDate> request) {
        caller.may().retrySchedule().require();
        LocalDate date = request.get();
        engine.catalog().change(handle -> {
            Firing firing = Streams.findLast(firings.onDay(campaign, date).stream())
                    .filter(last -> last.status().isFailure())
                    .orElseThrow(() -> ShortlistException.conflict(
                            "The schedule of " + Names.quote(campaign) + " has nothing to retry for "
                                    + date
                                    + ". Only a date whose last firing failed or was missed can be retried."));
            for (Release release : releases.ofDate(campaign, date)) {
                if (!release.state().isFinal() && !release.exports().isEmpty()) {
                    throw ShortlistException.conflict("Release " + release.id() + " for " + date
                            + " has been exported or downloaded, and a retry never writes a second list."
                            + " If the list was never sent, cancel or revise the release first.");
                }
            }
            firings.noteRetry(firing.id());
            audit.record(caller, "retried", new Ref("schedule", campaign), date.toString());
            releases.standing(campaign, date).ifPresentOrElse(release -> goOnWith(firing, release), () -> {
                firings.move(firing, Firing.Status.RUNNING, null, null);
                queue.add(Lane.RUNS, CALLER, new Work.Fire(firing.id()));
            });
        });
    }

    /** Runs the first step of a schedule's occurrence, which scores and releases the campaign. */
    void fire(long id) {
        step(id, Firing.Status.RUNNING, firing -> {
            Schedule schedule = campaigns.scheduleOf(firing.campaign()).orElse(null);
            Optional<Release> standing = releases.standing(firing.campaign(), firing.date());
            Optional<Release> exported = releases.ofDate(firing.campaign(), firing.date()).stream()
                    .filter(release -> release.state() == ReleaseState.EXPORTED)
                    .findFirst();
            boolean resumed = firing.attempts() > 1 && standing.isPresent();
            if (schedule == null) {
                skip(firing, "The campaign has no schedule any more.");
            } else if (!isOnItsDay(firing) && !resumed && firing.retriedAt() == null) {
                miss(firing);
            } else if (exported.isPresent()) {
                skip(
                        firing,
                        "Release " + exported.get().id()
                                + " for this date has been exported or downloaded already, so it was not written again.");
            } else {
                Releaser.Order order = new Releaser.Order(
                        firing.campaign(), firing.date(), false, Confirmation.NOT_GIVEN, List.of(), null);
                RunSpec.Options options = RunSpec.Options.DEFAULT.loosened(schedule.maxRejects(), false);
                ReleaseRequest request =
                        new ReleaseRequest(order, options, engine.catalog().now());
                Supplier<Releaser.Released> work =
                        releasing.order(CALLER, authorOf(firing.campaign()), request, progress -> {});
                goOnWith(firing, work.get().release());
            }
        });
    }

    /** Returns the author of a scheduled release. For an analyst's campaign this is the last analyst to edit it, so that they cannot approve their own work. */
    private String authorOf(String campaign) {
        String role = campaigns.definitions().entry(campaign).definedBy();
        return role.equals(Role.ADMIN.toString())
                ? CALLER.name()
                : audit.lastEditor(new Ref("campaign", campaign), role).orElse(CALLER.name());
    }

    /** Updates a schedule's occurrence to match the current release for its date, which may be a revision of its original release. */
    private void follow(Firing firing) {
        Release release = releases.standing(firing.campaign(), firing.date()).orElse(null);
        if (firing.status() == Firing.Status.SUCCEEDED) {
            withdraw(firing, release);
        } else if (release == null) {
            if (firing.status() == Firing.Status.PENDING) {
                long id = requireNonNull(firing.release());
                String fate = releases.find(id).map(gone -> gone.entry().fate()).orElse("cancelled");
                end(
                        firing,
                        Firing.Status.REJECTED,
                        "Release " + id + " was " + fate
                                + ". The schedule will export a new release for this date once it is approved.");
            }
        } else if (release.approval() == null) {
            skip(
                    firing,
                    "Release " + release.id()
                            + " was made by hand for this date, with no approval, so the schedule does not export it.");
        } else if (release.state().isCleared() || !Objects.equals(release.id(), firing.release())) {
            goOnWith(firing, release);
        }
    }

    /** Withdraws a schedule's occurrence whose exported release was cancelled or replaced. The first list may have been collected, so only a person may send a second. */
    private void withdraw(Firing firing, @Nullable Release standing) {
        if (standing == null || (standing.state().isCleared() && !Objects.equals(standing.id(), firing.release()))) {
            end(
                    firing,
                    Firing.Status.WITHDRAWN,
                    "Release " + firing.release() + " was "
                            + (standing == null ? "cancelled" : "replaced by release " + standing.id())
                            + " after its export. Its list must not be sent, and the schedule writes no other for this date.");
        }
    }

    private void goOnWith(Firing firing, Release release) {
        if (release.state() == ReleaseState.PENDING) {
            move(firing, Firing.Status.PENDING, release, null, null);
            return;
        }
        engine.catalog().change(handle -> {
            if (firings.move(firing, Firing.Status.EXPORTING, release.id(), null)) {
                queue.add(Lane.EXPORTS, CALLER, new Work.Deliver(firing.id()));
            }
        });
    }

    /** Runs the last step of a schedule's occurrence, which exports the release to the schedule's destination. */
    void deliver(long id) {
        step(id, Firing.Status.EXPORTING, firing -> {
            exports.finishInterrupted();
            Release release = releases.get(requireNonNull(firing.release()));
            Schedule schedule = campaigns.scheduleOf(firing.campaign()).orElse(null);

            Export written = release.lastWritten().orElse(null);
            Optional<Long> standing =
                    releases.standing(firing.campaign(), firing.date()).map(Release::id);
            if (written == null && !standing.equals(Optional.of(release.id()))) {
                // The release was cancelled or replaced. The next tick picks up the date's current release, if any.
                firings.move(firing, Firing.Status.PENDING, release.id(), null);
            } else if (schedule == null) {
                skip(firing, "The campaign has no schedule any more.");
            } else if (!schedule.exportsList()) {
                writeScores(firing, schedule, release);
                move(firing, Firing.Status.SUCCEEDED, release, null, null);
            } else if (written != null) {
                acknowledge(firing, release, written);
            } else if (schedule.replacesItsLastList() && firings.isOvertaken(firing)) {
                skip(
                        firing,
                        "The list of release " + release.id()
                                + " would replace that of a later date. Export the release by hand to another place, or cancel it.");
            } else if (clearedAt(firing, release)
                    .plus(EXPORT_WITHIN)
                    .isBefore(engine.catalog().now())) {
                end(
                        firing,
                        Firing.Status.MISSED,
                        "No server exported release " + release.id()
                                + " within a day. An admin can retry the schedule, or cancel the release.");
            } else {
                Destination list = schedule.outFor(firing.campaign(), firing.date(), release.id())
                        .<Destination>map(out -> FileDestination.at(
                                out, engine.folder(), engine.sources().places()))
                        .orElseGet(() -> tables.open(target(schedule, requireNonNull(schedule.outTable()))));
                // The scores go first, because they can be written again after a failure, and the list cannot.
                writeScores(firing, schedule, release);
                move(firing, Firing.Status.SUCCEEDED, release, null, exports.exportOnce(CALLER, release, list));
            }
        });
    }

    /** Writes the scores, unless the table already has those of a later date. */
    private void writeScores(Firing firing, Schedule schedule, Release release) {
        String run = Long.toString(release.frozen().run());
        Optional.ofNullable(schedule.scoresTable())
                .filter(table -> !firings.isOvertaken(firing))
                .ifPresent(table -> tables.writeScores(CALLER, run, null, target(schedule, table)));
    }

    private static TableExportService.Target target(Schedule schedule, String table) {
        return new TableExportService.Target(table, TableDestination.Foreign.of(schedule.replaceTable()));
    }

    /** Ends a schedule's occurrence whose release has been written already: by hand, or by this occurrence just before its server stopped. */
    private void acknowledge(Firing firing, Release release, Export export) {
        Written written = Release.contentsOf(export).written();
        if (export.status() == Export.Status.RUNNING) {
            throw ShortlistException.busy("Release " + release.id() + " is being exported.");
        } else if (written != null
                && export.status() == Export.Status.DONE
                && export.actor().equals(CALLER.name())) {
            Receipt receipt =
                    Receipt.of(release, written, requireNonNull(export.facts().checksum()), List.of());
            move(firing, Firing.Status.SUCCEEDED, release, null, receipt);
        } else {
            skip(
                    firing,
                    "Release " + release.id()
                            + " has been exported already, by hand or in part before a server stopped, so it was not written again. Check that its list arrived.");
        }
    }

    private static Instant clearedAt(Firing firing, Release release) {
        Instant due = firing.due().atZone(firing.zone()).toInstant();
        Approval approval = release.approval();
        Instant cleared = requireNonNullElse(
                approval == null ? null : approval.at(), release.entry().createdAt());
        return Comparators.max(requireNonNullElse(firing.retriedAt(), due), cleared);
    }

    /** Runs one step of a schedule's occurrence. A BUSY error or a shutdown is rethrown so that the job is retried; any other error fails the occurrence. */
    private void step(long id, Firing.Status expected, Consumer<Firing> work) {
        Firing firing = firings.begin(id);
        if (firing.status() != expected) {
            return;
        }
        if (firing.attempts() > MAX_ATTEMPTS) {
            end(
                    firing,
                    Firing.Status.FAILED,
                    "The scheduled job was interrupted " + MAX_ATTEMPTS + " times. Look at the server's log.");
            return;
        }
        try {
            work.accept(firing);
        } catch (Exception | OutOfMemoryError | StackOverflowError e) {
            ShortlistException failure = Spark.explain(e);
            if (failure.code() == ShortlistException.Code.BUSY || Spark.isShuttingDown()) {
                throw failure;
            }
            if (failure.code() == ShortlistException.Code.FAILED) {
                LoggerFactory.getLogger(Scheduler.class).error("The schedule of {} failed", firing.campaign(), e);
            }
            move(firing, Firing.Status.FAILED, null, RunFailure.of(failure), null);
        }
    }

    private void skip(Firing firing, String why) {
        end(firing, Firing.Status.SKIPPED, why);
    }

    private void miss(Firing firing) {
        end(
                firing,
                Firing.Status.MISSED,
                "No server started the scheduled job on its send date, " + firing.date()
                        + ". If the list should still be sent, an admin can retry the schedule for that date.");
    }

    private void end(Firing firing, Firing.Status status, String why) {
        move(firing, status, null, RunFailure.of(ShortlistException.conflict(why)), null);
    }

    /** @param release the release to record on the schedule's occurrence; null keeps its current release */
    private void move(
            Firing firing,
            Firing.Status status,
            @Nullable Release release,
            @Nullable RunFailure failure,
            @Nullable Receipt receipt) {
        engine.catalog().change(handle -> {
            if (firings.move(
                    firing, status, release == null ? firing.release() : Long.valueOf(release.id()), failure)) {
                webhooks.add(Notification.of(firings.get(firing.id()), release, receipt));
            }
        });
    }
}
