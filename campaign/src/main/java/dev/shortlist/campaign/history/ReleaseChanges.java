package dev.shortlist.campaign.history;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.definition.Layout;
import dev.shortlist.campaign.ledger.Command;
import dev.shortlist.campaign.ledger.Confirmation;
import dev.shortlist.campaign.ledger.Event;
import dev.shortlist.campaign.ledger.Ledger;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Pins;
import dev.shortlist.catalog.Ref;
import dev.shortlist.export.Export;
import dev.shortlist.export.Exports;
import dev.shortlist.json.Json;
import dev.shortlist.run.retention.Pruner;
import dev.shortlist.storage.Folder;
import dev.shortlist.text.Ages;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Changes releases. Each change of state loads the history, asks the {@link Ledger}, and stores its events in one transaction. */
public record ReleaseChanges(Catalog catalog, Folder folder, Releases releases) {
    /** Returns the events that a command would cause, or throws if the ledger refuses the command. Nothing is stored. */
    public List<Event> decide(String campaign, LocalDate date, Command command) {
        return new Ledger(Lists.transform(releases.ofDate(campaign, date), Release::entry)).decide(command);
    }

    /** Returns the release that a command is about, or throws if the ledger refuses the command. Nothing is stored. */
    public Release check(Command.OnRelease command) {
        Release release = releases.get(command.release());
        decide(release.campaign(), release.date(), command);
        return release;
    }

    /** Applies a command, and returns the release as it was before the command. */
    public Release apply(Command.OnRelease command) {
        return catalog.write(handle -> {
            Release release = releases.get(command.release());
            storeAll(handle, decide(release.campaign(), release.date(), command), release);
            return release;
        });
    }

    /** Adds the next revision of a release, and protects from removal the runs, sources and segments that its exports and explanations need. */
    public Release add(Command.Add command, Release draft, String author) {
        Release.Frozen frozen = draft.frozen();
        return catalog.write(handle -> {
            List<Event> events = decide(draft.campaign(), draft.date(), command);
            // The row starts as cancelled, which unique constraints ignore. Its Added event then sets the real state.
            long id = catalog.insert(
                    "insert into releases (campaign, send_date, revision, entity, created_at, author, approval, document, has_decisions, state) values (?, ?, (select coalesce(max(revision), 0) + 1 from releases where campaign = ? and send_date = ?), ?, ?, ?, ?, ?, true, 'cancelled') returning id",
                    draft.campaign(),
                    draft.date().toString(),
                    draft.campaign(),
                    draft.date().toString(),
                    draft.entity(),
                    catalog.now().toEpochMilli(),
                    author,
                    command.needsApproval() ? Json.write(Approval.PENDING) : null,
                    Json.write(frozen));
            Release added = releases.get(id);
            storeAll(handle, events, added);
            Pins.set(handle, added.ref(), needs(frozen));
            return releases.get(id);
        });
    }

    private static List<Ref> needs(Release.Frozen frozen) {
        List<Exclusion> consents = frozen.settings().allExclusionsOf(frozen.campaign()).stream()
                .filter(Exclusion::consent)
                .toList();
        return Streams.concat(
                        frozen.runs().stream().map(Ref::run),
                        frozen.campaign().layouts().stream().flatMap(Layout::sources),
                        Exclusion.segmentsOf(consents).map(Ref::segment))
                .toList();
    }

    /** @param checksum the checksum of the list that the approver reviewed; null to skip that check */
    public Release approve(Release release, String approver, @Nullable String checksum, Confirmation unsent) {
        if (checksum != null && !checksum.equalsIgnoreCase(release.frozen().checksum())) {
            throw ShortlistException.conflict(
                    "Release " + release.id() + " is not the list with that checksum. Review it again.");
        }
        Duration maxAge = Ages.parse(release.frozen().campaign().maxAge());
        ZonedDateTime now = catalog.now().atZone(catalog.zone().orElse(ZoneOffset.UTC));
        Command.Approve approve = new Command.Approve(release.id(), approver, unsent, maxAge, now);
        return applyDecision(approve, Approval.Status.APPROVED, approver, null);
    }

    public Release reject(Release release, String approver, String reason) {
        return applyDecision(new Command.Reject(release.id()), Approval.Status.REJECTED, approver, reason);
    }

    private Release applyDecision(
            Command.OnRelease command, Approval.Status status, String approver, @Nullable String reason) {
        return catalog.write(handle -> {
            Instant now = catalog.now().truncatedTo(ChronoUnit.MILLIS);
            Approval approval =
                    new Approval(status, approver, now, apply(command).frozen().checksum(), reason);
            handle.execute("update releases set approval = ? where id = ?", Json.write(approval), command.release());
            return releases.get(command.release());
        });
    }

    /** Checks that the release may be exported, and stores the customers that this export newly withholds. */
    public void startExport(long id, List<Withholding> withheld) {
        catalog.change(handle -> {
            int number = apply(new Command.StartExport(id)).withholdings().size();
            for (Withholding each : withheld) {
                handle.execute(
                        "insert into withholdings (release_id, number, missing_from, withheld_at, document) values (?, ?, ?, ?, ?)",
                        id,
                        number++,
                        each.missingFrom(),
                        each.at().toEpochMilli(),
                        Json.write(each.decisions()));
            }
        });
    }

    /** Records how an export of a release has ended. */
    public Export settleExport(Export export, Export.Status status) {
        return catalog.write(handle -> {
            Export settled = new Exports(catalog).settle(export.id(), status);
            if (settled.hasLeft()) {
                apply(new Command.FinishExport(Long.parseLong(export.subject().name())));
            }
            return settled;
        });
    }

    public void addBounces(long id, DecisionTable bounced, long notWithheld) {
        catalog.change(handle -> {
            int number = apply(new Command.LoadBounces(id)).bounces().size();
            handle.execute(
                    "insert into bounces (release_id, number, loaded_at, not_withheld, document) values (?, ?, ?, ?, ?)",
                    id,
                    number,
                    catalog.now().toEpochMilli(),
                    notWithheld,
                    Json.write(bounced));
        });
    }

    /** Deletes what crashed releases, exports and migrations left behind: a release's folder, or one of the folders in it. */
    public void sweep() {
        Pruner.settled(folder, Releases.DIRECTORY)
                .flatMap(ReleaseChanges::foldersOf)
                .distinct()
                .filter(directory -> !isNamed(directory))
                .toList()
                .forEach(folder::delete);
    }

    private static Stream<String> foldersOf(String file) {
        List<String> names = Splitter.on('/').splitToList(Releases.DIRECTORY + "/" + file);
        return IntStream.range(2, Math.min(4, names.size()))
                .mapToObj(depth -> String.join("/", names.subList(0, depth)));
    }

    private boolean isNamed(String directory) {
        String pattern = "%" + directory + "%";
        return catalog.exists(
                "select 1 from releases where document like ? union all select 1 from withholdings where document like ? union all select 1 from bounces where document like ?",
                pattern,
                pattern,
                pattern);
    }

    /** Stores the events that replace an older release first, since the catalog checks its constraints after every statement. */
    private void storeAll(Handle handle, List<Event> events, Release subject) {
        events.stream()
                .sorted(Comparator.comparing(event -> !(event instanceof Event.Replaced)))
                .forEach(event -> store(handle, event, subject));
    }

    /** @param subject the release that the event's command is about */
    private void store(Handle handle, Event event, Release subject) {
        if (event instanceof Event.Added added) {
            handle.execute(
                    "update releases set state = ?, confirmed_export = ? where id = ?",
                    added.state().toString(),
                    added.confirmedExport(),
                    subject.id());
        } else if (event instanceof Event.Moved moved) {
            handle.execute(
                    "update releases set state = ? where id = ?", moved.state().toString(), moved.release());
        } else if (event instanceof Event.Replaced old) {
            handle.execute(
                    "update releases set state = ?, replaced_by = ? where id = ?",
                    old.state().toString(),
                    subject.id(),
                    old.release());
        } else if (event instanceof Event.Pruned) {
            handle.execute("update releases set pruned = true where id = ?", subject.id());
            Pins.set(handle, subject.ref(), List.of());
            catalog.afterCommit(() -> subject.frozen().filesToPrune().forEach(folder::delete));
        } else if (event instanceof Event.Removed) {
            Pins.release(handle, subject.ref());
            handle.execute("delete from releases where id = ?", subject.id());
            catalog.afterCommit(() -> folder.delete(subject.frozen().directory()));
        }
    }
}
