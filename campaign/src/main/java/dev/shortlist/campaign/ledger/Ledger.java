package dev.shortlist.campaign.ledger;

import com.google.common.collect.Comparators;
import com.google.common.collect.MoreCollectors;
import com.google.common.collect.Streams;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.catalog.Actor;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Decides every change of a release's state. It guarantees that
 *
 * <ul>
 *   <li>a campaign and send date have at most one release that can be exported;
 *   <li>a release that needs approval is exported only after somebody other than its author has approved it;
 *   <li>a list that has been exported stops counting as a contact only if a user has confirmed that none of its files was sent;
 *   <li>an exported release is never removed, and a rejected, cancelled or superseded one never changes state.
 * </ul>
 *
 * @param history all the releases of one campaign and send date, the oldest first
 */
public record Ledger(List<LedgerEntry> history) {
    /** The current release for the date: the one that awaits approval if there is one, or else the ready or exported one. */
    public Optional<LedgerEntry> standing() {
        return Streams.findLast(history.stream().filter(entry -> !entry.state().isFinal()));
    }

    /** Returns the command's events, or throws the {@link ShortlistException} that refuses it. */
    public List<Event> decide(Command command) {
        if (command instanceof Command.Add add) {
            return add(add);
        }
        long id = ((Command.OnRelease) command).release();
        LedgerEntry release = history.stream().filter(entry -> entry.id() == id).collect(MoreCollectors.onlyElement());
        if (command instanceof Command.Approve approve) {
            return approve(release, approve);
        } else if (command instanceof Command.Reject) {
            requirePending(release);
            return List.of(new Event.Moved(id, ReleaseState.REJECTED));
        } else if (command instanceof Command.Cancel cancel) {
            return cancel(release, cancel.unsent());
        } else if (command instanceof Command.StartExport) {
            requireExportable(release);
        } else if (command instanceof Command.FinishExport && release.state() == ReleaseState.READY) {
            return List.of(new Event.Moved(id, ReleaseState.EXPORTED));
        } else if (command instanceof Command.LoadBounces && release.state() != ReleaseState.EXPORTED) {
            throw refusal(
                    release,
                    (release.state().isFinal() ? "was " + release.fate() : "has not been exported")
                            + ", so none of its messages can have bounced. Check the release's number.");
        } else if (command instanceof Command.Prune) {
            return List.of(new Event.Pruned(id));
        } else if (command instanceof Command.Remove) {
            return remove(release);
        }
        return List.of();
    }

    private List<Event> add(Command.Add add) {
        List<Event> replaced = new ArrayList<>();
        long confirmedExport = 0;
        for (LedgerEntry old :
                history.stream().filter(entry -> !entry.state().isFinal()).toList()) {
            if (!add.revise()) {
                throw refusal(old, "already exists for this date. Repeat the request to get that release.");
            } else if (old.createdAt().isAfter(add.askedAt())
                    || old.departures().stream().anyMatch(export -> export.at().isAfter(add.askedAt()))) {
                throw refusal(
                        old,
                        "was made or exported while this revision waited, so it was not replaced. Review that release,"
                                + " and request the revision again.");
            }
            requireUnsent(old, 0, add.unsent(), "Replacing");
            if (old.state() == ReleaseState.PENDING) {
                replaced.add(new Event.Replaced(old.id(), ReleaseState.CANCELLED));
            } else if (add.needsApproval()) {
                confirmedExport = lastExportOf(old);
            } else {
                replaced.add(new Event.Replaced(old.id(), ReleaseState.SUPERSEDED));
            }
        }
        replaced.add(
                0, new Event.Added(add.needsApproval() ? ReleaseState.PENDING : ReleaseState.READY, confirmedExport));
        return replaced;
    }

    private List<Event> approve(LedgerEntry release, Command.Approve approve) {
        requirePending(release);
        if (new Actor(approve.approver()).is(release.author())) {
            throw ShortlistException.forbidden("Release " + release.id() + " was made by "
                    + Names.quote(approve.approver()) + ", so someone else must approve it.");
        }
        Instant due = Comparators.max(
                release.createdAt(),
                release.date().atStartOfDay(approve.now().getZone()).toInstant());
        if (release.pruned()
                || due.plus(approve.maxAge()).isBefore(approve.now().toInstant())) {
            throw refusal(
                    release,
                    "for " + release.date()
                            + (release.pruned() ? " has been pruned" : " has waited longer than the campaign's max_age")
                            + ". Reject it, and release the campaign for the day on which it will be sent.");
        }
        List<Event> events = new ArrayList<>(List.of(new Event.Moved(release.id(), ReleaseState.READY)));
        for (LedgerEntry old :
                history.stream().filter(entry -> entry.state().isCleared()).toList()) {
            requireUnsent(old, release.confirmedExport(), approve.unsent(), "Replacing");
            events.add(new Event.Replaced(old.id(), ReleaseState.SUPERSEDED));
        }
        return events;
    }

    private static List<Event> cancel(LedgerEntry release, Confirmation unsent) {
        if (release.state().isFinal()) {
            return List.of();
        }
        requireUnsent(release, 0, unsent, "Cancelling");
        return List.of(new Event.Moved(release.id(), ReleaseState.CANCELLED));
    }

    private static List<Event> remove(LedgerEntry release) {
        if (!release.departures().isEmpty()) {
            throw ShortlistException.conflict(
                    "Cannot remove release " + release.id()
                            + ": it has been exported, so it is contact history and the record of who was in that file. Prune it instead.");
        } else if (!release.state().isFinal()) {
            throw ShortlistException.conflict("Cannot remove release " + release.id()
                    + ": it is contact history. Cancel it if it was not sent, or prune it,"
                    + " which keeps only the contact history.");
        }
        return List.of(new Event.Removed(release.id()));
    }

    /**
     * Refuses to take a release out of the contact history if it may have been sent.
     *
     * @param confirmedExport the id of the last export that was already confirmed as never sent; or 0
     */
    private static void requireUnsent(LedgerEntry release, long confirmedExport, Confirmation unsent, String action) {
        if (release.departures().stream().anyMatch(LedgerEntry.Departure::isBeingWritten)) {
            throw ShortlistException.busy(
                    "Release " + release.id() + " is being exported. Try again when that has ended.");
        } else if (release.hasBounces()) {
            throw refusal(
                    release,
                    "has bounces, which prove that it was sent. So it can be neither replaced nor cancelled. Release the campaign for another date.");
        } else if (lastExportOf(release) > confirmedExport && unsent != Confirmation.GIVEN) {
            Instant at = lastDepartureOf(release).orElseThrow().at().truncatedTo(ChronoUnit.SECONDS);
            throw ShortlistException.conflict(Message.of(
                    "Release " + release.id() + " was exported at " + at + ". " + action
                            + " the release erases all its contacts from the history that contact caps count."
                            + " If the list was sent to nobody, ",
                    Remedy.flag("confirm")));
        }
    }

    private static long lastExportOf(LedgerEntry release) {
        return lastDepartureOf(release).map(LedgerEntry.Departure::export).orElse(0L);
    }

    private static Optional<LedgerEntry.Departure> lastDepartureOf(LedgerEntry release) {
        return Streams.findLast(release.departures().stream());
    }

    private static void requirePending(LedgerEntry release) {
        if (release.state().isFinal()) {
            throw refusal(release, "is not pending: it was " + release.fate() + ".");
        } else if (release.state().isCleared()) {
            throw refusal(
                    release,
                    "needs no approval: it was approved already, or made while the settings asked for none. To call it off, cancel it.");
        }
    }

    private static void requireExportable(LedgerEntry release) {
        if (release.state().isFinal() || release.pruned()) {
            throw refusal(release, "cannot be exported: it was " + release.fate() + ".");
        } else if (release.state() == ReleaseState.PENDING) {
            throw ShortlistException.conflict(Message.of(
                    "Release " + release.id()
                            + " is pending, so its list cannot be exported yet. Someone other than its author approves it with: ",
                    Remedy.approve(release.id())));
        }
    }

    private static ShortlistException refusal(LedgerEntry release, String predicate) {
        return ShortlistException.conflict("Release " + release.id() + " " + predicate);
    }
}
