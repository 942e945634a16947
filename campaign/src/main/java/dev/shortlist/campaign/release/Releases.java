package dev.shortlist.campaign.release;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Json;
import dev.shortlist.run.Pruner;
import dev.shortlist.text.Names;
import dev.shortlist.workspace.Catalog;
import dev.shortlist.workspace.Folder;
import dev.shortlist.workspace.Pins;
import dev.shortlist.workspace.Ref;
import dev.shortlist.workspace.Workspace;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The releases in the catalog, which are also the contact history. */
public final class Releases {
    static final String DIRECTORY = "releases";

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

    /** The one that stands for a campaign and date. */
    Optional<Release> standing(String campaign, LocalDate date) {
        return select("campaign = ? and send_date = ? and not cancelled", campaign, date.toString()).stream()
                .findFirst();
    }

    /** The others that are contacts less than so many days from the date. */
    List<Release> near(String campaign, LocalDate date, String entity, int days) {
        return sent(entity, date.minusDays(days - 1L), date.plusDays(days - 1L)).stream()
                .filter(other ->
                        !other.campaign().equals(campaign) || !other.date().equals(date))
                .toList();
    }

    /** The contacts that were made from one day to another. */
    public List<Release> sent(String entity, LocalDate first, LocalDate last) {
        return select(
                "entity = ? and send_date >= ? and send_date <= ? and not cancelled order by id",
                entity,
                first.toString(),
                last.toString());
    }

    /** How many rows a segment had when a release last excluded it; 0 if none has. */
    public long lastSizeOf(String segment) {
        return select("document like ? order by id desc", "%\"" + segment + "\":%").stream()
                .map(release -> release.frozen().waterfall().segmentSizes().get(segment))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(0L);
    }

    /** Adds the next revision, in place of the one that stands. It pins what its exports and explanations need. */
    Release add(String campaign, LocalDate date, String entity, Release.Frozen frozen) {
        return catalog.write(handle -> {
            Optional<Release> replaced = standing(campaign, date);
            int revision = select("campaign = ? and send_date = ?", campaign, date.toString()).stream()
                            .mapToInt(Release::revision)
                            .max()
                            .orElse(0)
                    + 1;
            Release added = get(handle.select(
                            "insert into releases (campaign, send_date, revision, entity, created_at, document) values (?, ?, ?, ?, ?, ?) returning id",
                            campaign,
                            date.toString(),
                            revision,
                            entity,
                            Instant.now().toEpochMilli(),
                            Json.write(frozen))
                    .mapTo(Long.class)
                    .one());
            replaced.ifPresent(old -> handle.execute(
                    "update releases set cancelled = true, replaced_by = ? where id = ?", added.id(), old.id()));
            Pins.set(
                    handle,
                    added.ref(),
                    Stream.concat(
                                    Stream.of(Ref.run(frozen.run())),
                                    frozen.campaign().consentSegments().map(Ref::segment))
                            .toList());
            return added;
        });
    }

    /** Marks a release as unsent, so that it is no contact. */
    public Release cancel(long id) {
        return catalog.write(handle -> {
            handle.execute("update releases set cancelled = true where id = ?", get(id).id());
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
            catalog.change(handle -> {
                handle.execute("update releases set pruned = true where id = ?", release.id());
                Pins.set(handle, release.ref(), List.of());
            });
            VerdictFiles.of(folder, release.frozen().directory()).delete();
        }
        return old.stream().map(Release::id).toList();
    }

    /** Deletes what crashed releases and exports left behind. */
    public void sweep() {
        Pruner.settled(folder, DIRECTORY)
                .map(file -> DIRECTORY + "/" + file.substring(0, file.indexOf('/')))
                .distinct()
                .filter(directory ->
                        select("document like ?", "%" + directory + "%").isEmpty())
                .toList()
                .forEach(folder::delete);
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
                        Json.read(row.getString("document"), Release.Frozen.class)))
                .list());
    }
}
