package dev.shortlist.run.retention;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Files;
import com.google.common.primitives.Longs;
import dev.shortlist.catalog.Catalog;
import dev.shortlist.export.Draft;
import dev.shortlist.registry.ModelFiles;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Frees the space of runs that are over. It never touches a run that is in progress or that another object, such as a release, depends on. */
public record Pruner(Catalog catalog, Folder folder, Runs runs, Uploads uploads) {
    /** The folder to which earlier versions of Shortlist moved files before they deleted them. */
    public static final String TRASH = "trash";

    /** A file is kept until it is a day old, since another process may not yet have recorded it in the catalog. */
    private static final Duration SETTLED = Duration.ofDays(1);

    /**
     * The runs and files that a clean-up of old runs deleted.
     *
     * @param removed the runs that are gone
     * @param emptied the unfinished runs that lost their files; resuming one reads its whole source again
     */
    public record Pruned(List<Long> removed, List<Long> emptied, long bytes) {}

    /** Whether to delete old runs, or only to report what would be deleted. */
    public enum Mode {
        PRUNE,
        DRY_RUN
    }

    /** Removes runs older than {@code age}, except the newest of each segment and model, and deletes the files of newer unsuccessful runs. */
    public Pruned prune(Duration age, Mode mode) {
        Instant oldest = catalog.now().minus(age);
        List<Long> removed = new ArrayList<>();
        List<Long> emptied = new ArrayList<>();
        long bytes = 0;
        // Storage can be slow, so no file is touched inside a transaction: that would let the leases of healthy runs
        // lapse.
        for (Run run : unneeded()) {
            String directory = Runs.directory(run.id());
            boolean old = !requireNonNull(run.finishedAt()).isAfter(oldest);
            if (old || (run.status() != Run.Status.SUCCEEDED && folder.exists(directory))) {
                long size = folder.allFiles(directory).stream()
                        .mapToLong(Folder.Entry::bytes)
                        .sum();
                if (mode == Mode.DRY_RUN || (old ? remove(run) : runs.empty(run))) {
                    (old ? removed : emptied).add(run.id());
                    bytes += size;
                }
            }
        }
        if (mode == Mode.PRUNE) {
            folder.delete(TRASH);
            sweep();
        }
        return new Pruned(removed, emptied, bytes);
    }

    /** Returns the runs that may be deleted, newest first: those that are not active, needed by another object, or the latest of their segment and model. */
    private List<Run> unneeded() {
        Set<List<Object>> pairs = new HashSet<>();
        List<Run> unneeded = new ArrayList<>();
        for (Run run : runs.list(Integer.MAX_VALUE, 0).stream()
                .sorted(Comparator.comparing(Run::asOf).thenComparing(Run::id).reversed())
                .toList()) {
            boolean newest = run.status() == Run.Status.SUCCEEDED
                    && run.spec().segmentName() != null
                    && isFirstOfItsKind(run.spec(), pairs);
            if (!newest && !run.status().isActive() && !runs.isPinned(run.id())) {
                unneeded.add(run);
            }
        }
        return unneeded;
    }

    private boolean remove(Run run) {
        return catalog.write(handle -> {
            boolean still = runs.isStillUnneeded(run);
            if (still) {
                runs.remove(run.id());
            }
            return still;
        });
    }

    /** Returns true for the first run seen of a segment and model, or of an aliased version, so a champion's run outlives a newer challenger's. */
    private boolean isFirstOfItsKind(RunSpec spec, Set<List<Object>> seen) {
        String segment = requireNonNull(spec.segmentName());
        boolean ofModel = seen.add(List.of(segment, spec.modelName(), spec.trial()));
        boolean ofVersion = !spec.trial()
                && seen.add(List.of(segment, spec.modelTitle()))
                && catalog.exists("select 1 from model_aliases where name || '@' || version = ?", spec.modelTitle());
        return ofModel || ofVersion;
    }

    /** Deletes what a crash left behind, and the files that only removed runs needed. */
    private void sweep() {
        Draft.sweep(folder.resolve(Draft.DIRECTORY));
        settled(folder, "runs")
                .map(file -> file.substring(0, Math.max(0, file.indexOf('/'))))
                .distinct()
                .filter(id -> Longs.tryParse(id) != null
                        && !catalog.exists("select 1 from runs where cast(id as text) = ?", id))
                .toList()
                .forEach(id -> folder.delete("runs/" + id));
        settled(folder, "uploads").toList().forEach(file -> uploads.deleteIfUnused("uploads/" + file));
        Set<String> needed = folder.allFiles("models").stream()
                .map(file -> Files.getNameWithoutExtension(file.path()))
                .filter(this::isNeeded)
                .flatMap(new ModelFiles(folder)::withParts)
                .collect(Collectors.toSet());
        settled(folder, "models")
                .filter(file -> !needed.contains(Files.getNameWithoutExtension(file)))
                .toList()
                .forEach(file -> folder.delete("models/" + file));
    }

    private boolean isNeeded(String modelSha256) {
        return catalog.exists("select 1 from model_versions where sha256 = ?", modelSha256)
                || catalog.exists("select 1 from runs where spec like ?", "%" + modelSha256 + "%");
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
}
