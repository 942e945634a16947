package dev.shortlist.run.retention;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Files;
import com.google.common.primitives.Longs;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.catalog.Pins;
import dev.shortlist.catalog.Ref;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.export.Draft;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.run.store.Runs;
import dev.shortlist.source.Uploads;
import dev.shortlist.storage.Folder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** Frees the space of runs that are over. It never touches a run that is in progress or pinned. */
public final class Pruner {
    public static final String TRASH = "trash";

    /** A file this young may be one that another process has yet to record. */
    private static final Duration SETTLED = Duration.ofDays(1);

    /**
     * What was pruned.
     *
     * @param removed the runs that are gone
     * @param emptied the unfinished runs that lost their files; resuming one reads all its pieces again
     */
    public record Pruned(List<Long> removed, List<Long> emptied, long bytes) {}

    /** Whether to prune, or only to say what would be. */
    public enum Mode {
        PRUNE,
        DRY_RUN
    }

    private final Catalog catalog;
    private final Folder folder;
    private final Runs runs;
    private final Uploads uploads;

    public Pruner(Workspace workspace, Runs runs, Uploads uploads) {
        catalog = workspace.catalog();
        folder = workspace.folder();
        this.runs = runs;
        this.uploads = uploads;
    }

    /** Removes the runs older than {@code age} but the newest of each segment and model, and empties the abandoned. */
    public Pruned prune(Duration age, Mode mode) {
        // Files are only moved inside the transaction, which keeps a run from being resumed as it loses them.
        Pruned pruned = catalog.write(handle -> choose(handle, catalog.now().minus(age), mode));
        if (mode == Mode.PRUNE) {
            folder.delete(TRASH);
            sweep();
        }
        return pruned;
    }

    private Pruned choose(Handle handle, Instant oldest, Mode mode) {
        List<Long> removed = new ArrayList<>();
        List<Long> emptied = new ArrayList<>();
        Set<List<Object>> pairs = new HashSet<>();
        List<Run> all = runs.list(Integer.MAX_VALUE, 0).stream()
                .sorted(Comparator.comparing(Run::asOf).thenComparing(Run::id).reversed())
                .toList();
        for (Run run : all) {
            RunSpec spec = run.spec();
            boolean published = run.status() == Run.Status.SUCCEEDED;
            boolean newest = published && spec.segmentName() != null && isFirstOfItsKind(spec, pairs);
            if (newest
                    || run.status().isActive()
                    || !Pins.holders(handle, Ref.run(run.id())).isEmpty()) {
                continue;
            }
            if (!requireNonNull(run.finishedAt()).isAfter(oldest)) {
                removed.add(run.id());
            } else if (!published && folder.exists(Runs.directory(run.id()))) {
                emptied.add(run.id());
            }
        }
        long bytes = Stream.concat(removed.stream(), emptied.stream())
                .map(Runs::directory)
                .filter(folder::exists)
                .flatMap(directory -> folder.resolve(directory).dataFiles())
                .mapToLong(Folder.Entry::bytes)
                .sum();
        if (mode == Mode.PRUNE) {
            removed.forEach(runs::remove);
            for (long id : emptied) {
                handle.execute("update runs set outcome = null where id = ?", id);
                folder.write(TRASH + "/.keep", out -> {});
                folder.move(Runs.directory(id), TRASH + "/" + UUID.randomUUID());
            }
        }
        return new Pruned(removed, emptied, bytes);
    }

    /** A champion's run stays beside a newer one of its challenger. */
    private boolean isFirstOfItsKind(RunSpec spec, Set<List<Object>> seen) {
        String segment = requireNonNull(spec.segmentName());
        boolean ofModel = seen.add(List.of(segment, spec.modelName(), spec.trial()));
        boolean ofVersion = !spec.trial()
                && seen.add(List.of(segment, spec.modelTitle()))
                && mentions("select 1 from model_aliases where name || '@' || version = ?", spec.modelTitle());
        return ofModel || ofVersion;
    }

    /** Deletes what a crash left behind, and the files that only removed runs needed. */
    private void sweep() {
        Draft.sweep(folder.resolve(Draft.DIRECTORY));
        settled(folder, "runs")
                .map(file -> file.substring(0, Math.max(0, file.indexOf('/'))))
                .distinct()
                .filter(id ->
                        Longs.tryParse(id) != null && !mentions("select 1 from runs where cast(id as text) = ?", id))
                .toList()
                .forEach(id -> folder.delete("runs/" + id));
        settled(folder, "uploads").toList().forEach(file -> uploads.deleteIfUnused("uploads/" + file));
        settled(folder, "models")
                .filter(file -> !isNeeded(Files.getNameWithoutExtension(file)))
                .toList()
                .forEach(file -> folder.delete("models/" + file));
    }

    private boolean isNeeded(String modelSha256) {
        return mentions("select 1 from model_versions where sha256 = ?", modelSha256)
                || mentions("select 1 from runs where spec like ?", "%" + modelSha256 + "%");
    }

    /** The files under a directory that are old enough to have been recorded, if they ever will be. */
    public static Stream<String> settled(Folder folder, String directory) {
        long newest = Instant.now().minus(SETTLED).toEpochMilli();
        return !folder.exists(directory)
                ? Stream.empty()
                : folder.resolve(directory)
                        .dataFiles()
                        .filter(file -> file.modified() < newest)
                        .map(Folder.Entry::path);
    }

    private boolean mentions(String query, String value) {
        return catalog.read(handle ->
                handle.select(query, value).mapTo(Integer.class).findFirst().isPresent());
    }
}
