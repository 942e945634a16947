package dev.shortlist.campaign.history;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.definition.Layout;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Pins;
import dev.shortlist.catalog.Ref;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.json.Json;
import dev.shortlist.run.retention.Pruner;
import dev.shortlist.storage.Folder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The releases in the catalog, which are also the contact history. */
public final class Releases {
    public static final String DIRECTORY = "releases";

    private final Catalog catalog;
    private final Folder folder;

    public Releases(Workspace workspace) {
        catalog = workspace.catalog();
        folder = workspace.folder();
    }

    public Release get(long id) {
        return get(Long.toString(id));
    }

    /** By its number as a user typed it. */
    public Release get(String id) {
        return select("id = ?", requireNonNullElse(Longs.tryParse(id), 0L)).stream()
                .findFirst()
                .orElseThrow(() -> ShortlistException.notFound(
                        "There is no release " + Names.quote(id) + ". List the releases to see their numbers."));
    }

    /** The newest first. */
    public List<Release> list(int limit, long offset) {
        return select("true order by id desc limit ? offset ?", limit, offset);
    }

    /** The same, of one campaign. */
    public List<Release> list(String campaign, int limit, long offset) {
        return select("campaign = ? order by id desc limit ? offset ?", campaign, limit, offset);
    }

    /** Those that wait for approval, and those that stand for a day or a later one; the soonest first. */
    public List<Release> upcoming(LocalDate day) {
        return select(
                "not cancelled and (send_date >= ? or approval_status = 'PENDING') order by send_date, id",
                day.toString());
    }

    /** The one that stands for a campaign and date. */
    public Optional<Release> standing(String campaign, LocalDate date) {
        return select("campaign = ? and send_date = ? and not cancelled", campaign, date.toString()).stream()
                .findFirst();
    }

    /** The others that are contacts less than so many days from the date. */
    public List<Release> near(String campaign, LocalDate date, String entity, int days) {
        return sent(entity, date.minusDays(days - 1L), date.plusDays(days - 1L)).stream()
                .filter(other -> !other.isFor(campaign, date))
                .toList();
    }

    /** A campaign's releases that stand, with send dates up to so many days before or after a date. */
    public List<Release> ofCampaign(String campaign, LocalDate date, int days) {
        return select(
                "campaign = ? and send_date >= ? and send_date <= ? and not cancelled order by id",
                campaign,
                date.minusDays(days).toString(),
                date.plusDays(days).toString());
    }

    /** The last one of its campaign before it that was cleared for sending, even if it has been revised since. */
    public Optional<Release> clearedBefore(Release release) {
        return select(
                        "campaign = ? and id < ? and (not cancelled or replaced_by is not null) and (approval is null or approval_status = 'APPROVED') order by id desc limit 1",
                        release.campaign(),
                        release.id())
                .stream()
                .findFirst();
    }

    /** The newest first. */
    public List<Release> ofEntity(String entity) {
        return select("entity = ? order by id desc", entity);
    }

    public List<String> entities() {
        return catalog.read(handle -> handle.select("select distinct entity from releases")
                .mapTo(String.class)
                .list());
    }

    public long countPending() {
        return catalog.read(handle -> handle.select(
                        "select count(*) from releases where not cancelled and approval_status = 'PENDING'")
                .mapTo(Long.class)
                .one());
    }

    /** The campaigns that have any. */
    public List<String> campaignNames() {
        return catalog.read(handle -> handle.select("select distinct campaign from releases order by campaign")
                .mapTo(String.class)
                .list());
    }

    /** The contacts that were made from one day to another. */
    public List<Release> sent(String entity, LocalDate first, LocalDate last) {
        return select(
                "entity = ? and send_date >= ? and send_date <= ? and not cancelled order by id",
                entity,
                first.toString(),
                last.toString());
    }

    /** How many rows a segment had at each release that version 0.1.0 made with it, the oldest first. */
    public List<Long> sizesInFirstVersion(Ref feed) {
        return select("document like ? order by id", "%\"" + feed.name() + "\":%").stream()
                .filter(release -> release.frozen().isOfFirstVersion())
                .map(release -> release.frozen().waterfall().segmentSizes().get(feed.name()))
                .filter(size -> size != null && feed.kind().equals("segment"))
                .toList();
    }

    /** Those whose lists can still be exported. */
    public List<Release> exportable() {
        return select("not cancelled and not pruned order by id");
    }

    /** Whoever was withheld from the release that stands for a date, or from one that it replaced. */
    public List<Withholding> withheldFrom(String campaign, LocalDate date, String entity) {
        return standing(campaign, date).stream()
                .flatMap(release -> withEarlierRevisions(release).stream())
                .filter(release -> release.entity().equals(entity))
                .flatMap(release -> release.withholdings().stream())
                .toList();
    }

    /** A release and those that it replaced, the newest first. */
    public List<Release> withEarlierRevisions(Release release) {
        return Stream.iterate(
                        Optional.of(release),
                        Optional::isPresent,
                        later -> select("replaced_by = ?", later.orElseThrow().id()).stream()
                                .findFirst())
                .map(Optional::orElseThrow)
                .toList();
    }

    /** Notes that its list is being written to a file or a table. */
    public void noteWritten(long id) {
        catalog.change(handle -> handle.execute(
                "update releases set written_at = ? where id = ? and written_at is null",
                catalog.now().toEpochMilli(),
                id));
    }

    public boolean wasWritten(long id) {
        return !select("id = ? and written_at is not null", id).isEmpty();
    }

    /**
     * Notes that a release's list leaves. False if the release has changed since it was read, and nothing is noted then.
     *
     * @param withheld those whom this export is the first to leave out
     */
    public boolean noteExport(Release seen, List<LeftOut> withheld) {
        return catalog.write(handle -> {
            Release release = get(seen.id());
            if (!release.isAsSeen(seen)) {
                return false;
            }
            long now = catalog.now().toEpochMilli();
            int number = release.withholdings().size();
            for (LeftOut each : withheld) {
                handle.execute(
                        "insert into withholdings (release_id, number, after_export, missing_from, withheld_at, document) values (?, ?, ?, ?, ?, ?)",
                        release.id(),
                        number++,
                        release.exportedAt() != null,
                        each.missingFrom,
                        now,
                        Json.write(each.decisions));
            }
            handle.execute(
                    "update releases set exported_at = ? where id = ? and exported_at is null", now, release.id());
            return true;
        });
    }

    /** @param missingFrom see {@link Withholding} */
    public record LeftOut(DecisionTable decisions, @Nullable String missingFrom) {}

    public void noteBounces(Release seen, DecisionTable bounced, long notWithheld) {
        catalog.change(handle -> handle.execute(
                "insert into bounces (release_id, number, loaded_at, not_withheld, document) values (?, ?, ?, ?, ?)",
                seen.id(),
                seen.bounces().size(),
                catalog.now().toEpochMilli(),
                notWithheld,
                Json.write(bounced)));
    }

    /** Adds the next revision, in place of the one that stands. It pins what its exports and explanations need. */
    public Release add(String campaign, LocalDate date, String entity, String author, Release.Frozen frozen) {
        return catalog.write(handle -> {
            Optional<Release> replaced = standing(campaign, date);
            int revision = select("campaign = ? and send_date = ?", campaign, date.toString()).stream()
                            .mapToInt(Release::revision)
                            .max()
                            .orElse(0)
                    + 1;
            Release added = get(handle.select(
                            "insert into releases (campaign, send_date, revision, entity, created_at, author, approval_status, approval, document, has_decisions) values (?, ?, ?, ?, ?, ?, ?, ?, ?, true) returning id",
                            campaign,
                            date.toString(),
                            revision,
                            entity,
                            catalog.now().toEpochMilli(),
                            author,
                            frozen.settings().approval() ? Approval.Status.PENDING.name() : null,
                            frozen.settings().approval() ? Json.write(Approval.PENDING) : null,
                            Json.write(frozen))
                    .mapTo(Long.class)
                    .one());
            replaced.ifPresent(old -> handle.execute(
                    "update releases set cancelled = true, replaced_by = ? where id = ?", added.id(), old.id()));
            Pins.set(
                    handle,
                    added.ref(),
                    Streams.concat(
                                    frozen.runs().stream().map(Ref::run),
                                    Stream.ofNullable(frozen.campaign().layout())
                                            .flatMap(Layout::sources),
                                    frozen.settings().allExclusionsOf(frozen.campaign()).stream()
                                            .filter(Exclusion::consent)
                                            .map(Exclusion::segment)
                                            .filter(Objects::nonNull)
                                            .map(Ref::segment))
                            .toList());
            return added;
        });
    }

    /** Whether the user has said that a list which left was not sent. */
    public enum Unsent {
        ASSUMED,
        CONFIRMED
    }

    /** Marks a release as unsent, so that it is no contact. */
    public Release cancel(long id, Unsent unsent) {
        return catalog.write(handle -> {
            Release release = get(id);
            Instant exportedAt = withEarlierRevisions(release).stream()
                    .map(Release::exportedAt)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            if (exportedAt != null && !release.cancelled() && unsent != Unsent.CONFIRMED) {
                throw ShortlistException.conflict(Message.of(
                                "Release " + id + ", or one that it replaced, was exported at "
                                        + exportedAt.truncatedTo(ChronoUnit.SECONDS)
                                        + ". Cancelling it erases all its contacts from the history that caps count. If nobody was sent it, ")
                        .then(Remedy.flag("confirm"))
                        .then("."));
            }
            handle.execute("update releases set cancelled = true where id = ?", id);
            return get(id);
        });
    }

    /** Only what was never sent can go; the rest is contact history. */
    public void remove(long id) {
        catalog.change(handle -> {
            Release release = get(id);
            if (!release.cancelled()) {
                throw ShortlistException.conflict("Cannot remove release " + id
                        + ": it is contact history. Cancel it if it was not sent, or prune it down to that history.");
            }
            Pins.release(handle, release.ref());
            handle.execute("delete from releases where id = ?", id);
            catalog.afterCommit(() -> folder.delete(release.frozen().directory()));
        });
    }

    /** Cuts the releases that were sent before a date down to their contact history, which frees their runs. */
    public List<Long> prune(LocalDate before, Pruner.Mode mode) {
        List<Release> old = select("send_date < ? and not pruned order by id", before.toString());
        for (Release release : mode == Pruner.Mode.PRUNE ? old : List.<Release>of()) {
            Release.Frozen frozen = catalog.write(handle -> {
                handle.execute("update releases set pruned = true where id = ?", release.id());
                Pins.set(handle, release.ref(), List.of());
                return get(release.id()).frozen();
            });
            frozen.others().files().forEach(file -> folder.delete(file.file()));
            frozen.rescued().forEach(part -> folder.delete(part.file()));
        }
        return old.stream().map(Release::id).toList();
    }

    /** Deletes what crashed releases, exports and migrations left behind: a release's folder, or one of the folders in it. */
    public void sweep() {
        Pruner.settled(folder, DIRECTORY)
                .flatMap(Releases::foldersOf)
                .distinct()
                .filter(directory -> !isNamed(directory))
                .toList()
                .forEach(folder::delete);
    }

    private static Stream<String> foldersOf(String file) {
        List<String> names = Splitter.on('/').splitToList(DIRECTORY + "/" + file);
        return IntStream.range(2, Math.min(4, names.size()))
                .mapToObj(depth -> String.join("/", names.subList(0, depth)));
    }

    private boolean isNamed(String directory) {
        String pattern = "%" + directory + "%";
        return catalog.read(handle -> handle.select(
                        "select 1 from releases where document like ? union all select 1 from withholdings where document like ? union all select 1 from bounces where document like ?",
                        pattern,
                        pattern,
                        pattern)
                .mapTo(Integer.class)
                .findFirst()
                .isPresent());
    }

    private List<Release> select(String condition, Object... arguments) {
        return catalog.read(handle -> handle.select("select * from releases where " + condition, arguments)
                .map((row, context) -> new Release(
                        row.getLong("id"),
                        row.getString("campaign"),
                        LocalDate.parse(row.getString("send_date")),
                        row.getInt("revision"),
                        row.getString("entity"),
                        row.getBoolean("cancelled"),
                        row.getObject("replaced_by") == null ? null : row.getLong("replaced_by"),
                        row.getBoolean("pruned"),
                        Instant.ofEpochMilli(row.getLong("created_at")),
                        row.getString("author"),
                        row.getString("approval") == null ? null : Json.read(row.getString("approval"), Approval.class),
                        row.getObject("exported_at") == null ? null : Instant.ofEpochMilli(row.getLong("exported_at")),
                        row.getObject("exported_at") == null ? List.of() : withholdings(handle, row.getLong("id")),
                        row.getObject("exported_at") == null ? List.of() : bounces(handle, row.getLong("id")),
                        Json.read(row.getString("document"), Release.Frozen.class)))
                .list());
    }

    private static List<Withholding> withholdings(Handle handle, long release) {
        return handle.select("select * from withholdings where release_id = ? order by number", release)
                .map((row, context) -> new Withholding(
                        Json.read(row.getString("document"), DecisionTable.class),
                        row.getBoolean("after_export"),
                        row.getString("missing_from"),
                        Instant.ofEpochMilli(row.getLong("withheld_at"))))
                .list();
    }

    private static List<Bounces> bounces(Handle handle, long release) {
        return handle.select("select * from bounces where release_id = ? order by number", release)
                .map((row, context) -> new Bounces(
                        Json.read(row.getString("document"), DecisionTable.class),
                        row.getLong("not_withheld"),
                        Instant.ofEpochMilli(row.getLong("loaded_at"))))
                .list();
    }

    public Optional<Release> find(long id) {
        return select("id = ?", id).stream().findFirst();
    }
}
