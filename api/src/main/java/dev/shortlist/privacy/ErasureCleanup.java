package dev.shortlist.privacy;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.shortlist.Message;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.eligibility.FeedSizes;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.ReleaseFiles;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.campaign.release.ReleaseCandidates;
import dev.shortlist.catalog.Ref;
import dev.shortlist.catalog.Workspace;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.erasure.Copies;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.erasure.Erasures;
import dev.shortlist.erasure.HashFile;
import dev.shortlist.export.Draft;
import dev.shortlist.run.retention.Pruner;
import dev.shortlist.run.store.RankedScores;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.Runs;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.storage.Folder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Deletes the remaining traces of erased customers after the erasure has committed. Every step is idempotent. */
public record ErasureCleanup(ScoringEngine engine, Releases releases) {

    public Erasures.Entry finish(Erasures.Entry erasure) {
        ErasureReceipt receipt = ErasureReceipt.of(erasure);
        ErasedKeys keys = HashFile.read(engine.folder(), erasure.file()).keys();
        long committedAt = engine.erasures().committedAt(erasure);
        List<String> waitsFor = new ArrayList<>(runsUnderWay(erasure).stream()
                .map(run -> "Run " + run + " began before the erasure. It drops erased customers when it ends.")
                .toList());
        Map<String, Long> uploadedRows = new TreeMap<>(receipt.cleanup().uploadedRows());

        UploadedFiles uploads = new UploadedFiles(engine, erasure.entity());
        uploads.list().forEach(upload -> clean(uploads, upload, keys, committedAt, uploadedRows, waitsFor));
        if (erasure.status() == Erasures.Status.WAITING
                && waitsFor.equals(receipt.cleanup().waitsFor())) {
            // Cleanup still waits for what it did last time, so skip emptying the logs and compacting the catalog.
            return erasure;
        }
        deleteLeftoversOfRuns(erasure, committedAt);
        deleteLeftoversOfReleases(committedAt);
        receipt.releases().forEach(this::eraseGroupNames);
        CatalogText text = new CatalogText(engine.catalog(), keys);
        text.erase();
        emptyLogs();
        if (!engine.catalog().compact()) {
            waitsFor.add(
                    "Another program, such as a backup, is reading an older state of the catalog, so the deleted rows are still in its files.");
        }

        List<String> stillNamedIn = Stream.concat(
                        text.stillNamingThem().stream(), uploads.naming(keys::contains).stream())
                .distinct()
                .toList();
        Erasures.Status status = waitsFor.isEmpty() ? Erasures.Status.DONE : Erasures.Status.WAITING;
        ErasureReceipt.Cleanup done = new ErasureReceipt.Cleanup(uploadedRows, stillNamedIn, waitsFor);
        engine.erasures().update(erasure.id(), status, receipt.with(done));
        return engine.erasures().get(erasure.id());
    }

    /** Returns the IDs of the active runs that started reading before the erasure, and so may hold erased customers. */
    public List<Long> runsUnderWay(Erasures.Entry erasure) {
        Set<Long> earlier = engine.runs().readBefore(erasure.id());
        return engine.runs().running().stream()
                .filter(run ->
                        earlier.contains(run.id()) && run.spec().keyedEntity().equals(Optional.of(erasure.entity())))
                .map(Run::id)
                .toList();
    }

    /** Removes the erased customers' rows from one upload. An upload that no source uses is deleted if it cannot be searched. */
    private void clean(
            UploadedFiles uploads,
            UploadedFiles.Upload upload,
            ErasedKeys keys,
            long committedAt,
            Map<String, Long> removed,
            List<String> waitsFor) {
        String file = upload.file().path();
        SourceDefinition definition = upload.definition();
        String source = upload.source();
        if (definition != null && source != null) {
            try {
                long rows = uploads.erase(file, definition, upload.current() ? source : null, keys);
                if (rows > 0) {
                    removed.merge(source, rows, Long::sum);
                    if (upload.current()) {
                        lowerFeeds(source, rows);
                    }
                }
                return;
            } catch (ShortlistException e) {
                if (upload.current() || e.code() == ShortlistException.Code.FAILED) {
                    waitsFor.add("The file of source " + source + " cannot be rewritten. "
                            + e.message().shownWith(Message.Clearance.EVERYONE, Remedy::inPlainWords)
                            + " Replace or remove the source.");
                    return;
                }
            }
        }
        if (upload.file().modified() < committedAt) {
            engine.folder().delete(file);
        }
    }

    /**
     * Lowers the expected sizes of the source and its unfiltered segments. A filtered segment may have lost fewer rows,
     * and too low an expected size would let a broken load pass.
     */
    private void lowerFeeds(String source, long rows) {
        FeedSizes sizes = new FeedSizes(engine);
        sizes.lower(Ref.source(source), rows);
        engine.segments().list().stream()
                .filter(segment -> segment.definition().source().equals(source)
                        && segment.definition().where() == null)
                .forEach(segment -> sizes.lower(Ref.segment(segment.name()), rows));
    }

    /** Deletes run files that the catalog no longer references. Files are listed before the catalog is read, so newly published files are kept. */
    private void deleteLeftoversOfRuns(Erasures.Entry erasure, long committedAt) {
        Map<String, List<Folder.Entry>> byRun = engine.folder().allFiles("runs").stream()
                .collect(Collectors.groupingBy(file ->
                        String.join("/", Iterables.limit(Splitter.on('/').split(file.path()), 2))));
        Set<Long> earlier = engine.runs().readBefore(erasure.id());
        for (Run run : engine.runs().list(Integer.MAX_VALUE, 0)) {
            List<Folder.Entry> files = requireNonNullElse(byRun.remove(Runs.directory(run.id())), List.of());
            if (run.status() != Run.Status.RUNNING
                    && earlier.contains(run.id())
                    && run.spec().keyedEntity().equals(Optional.of(erasure.entity()))) {
                Set<String> named = run.outcome().stream()
                        .flatMap(outcome -> outcome.files(run.id()).stream())
                        .map(target -> target.part().file())
                        .collect(Collectors.toSet());
                files.stream()
                        .filter(file -> !named.contains(file.path()) && !isKept(run, file, committedAt))
                        .forEach(file -> engine.folder().delete(file.path()));
                if (run.hasLostRows() && run.ranking() != null) {
                    engine.folder().delete(Runs.staged(run.id()));
                }
            }
        }
        byRun.values().forEach(ofNoRun -> deleteOlder(ofNoRun, committedAt));
        engine.folder().delete(Pruner.TRASH);
    }

    private static boolean isKept(Run run, Folder.Entry file, long committedAt) {
        if (file.path().contains("/" + Copies.PREFIX)) {
            // A copy made after this commit may belong to a later erasure that is about to publish it.
            return file.modified() > committedAt;
        }
        RankedScores ranking = run.ranking();
        return ranking != null
                && (file.path().equals(ranking.profile()) || file.path().startsWith(Runs.staged(run.id()) + "/"));
    }

    private void deleteLeftoversOfReleases(long committedAt) {
        List<Folder.Entry> files = Stream.of(Releases.DIRECTORY, Draft.DIRECTORY)
                .flatMap(directory -> engine.folder().allFiles(directory).stream())
                .toList();
        Set<String> named = releases.list(Integer.MAX_VALUE, 0).stream()
                .flatMap(release -> new ReleaseFiles(engine, release).targets().stream())
                .map(target -> target.part().file())
                .collect(Collectors.toSet());
        deleteOlder(files.stream().filter(file -> !named.contains(file.path())).toList(), committedAt);
    }

    /** Deletes the files written before the erasure committed. Work that began before the commit restarts, so it does not need them. */
    private void deleteOlder(List<Folder.Entry> files, long committedAt) {
        files.stream()
                .filter(file -> file.modified() < committedAt)
                .forEach(file -> engine.folder().delete(file.path()));
    }

    private void eraseGroupNames(long id) {
        Release release = releases.find(id).orElse(null);
        List<Waterfall.Group> groups =
                release == null ? null : release.frozen().waterfall().groups();
        if (release == null || groups == null) {
            return;
        }
        // A pruned release has lost its unselected customers, so keep only names of groups with several members.
        Set<String> present = release.pruned()
                ? groups.stream()
                        .filter(group -> group.eligible() > 1)
                        .map(Waterfall.Group::group)
                        .collect(Collectors.toSet())
                : engine.committer().read(attempt -> ReleaseCandidates.groupsPresent(engine, releases.get(id)));
        engine.catalog()
                .change(handle ->
                        releases.find(id).ifPresent(now -> new ReleaseFiles(engine, now).keepGroupNames(present)));
    }

    /** Truncates every log file. A log can quote a customer's value without their key, so selective redaction is not possible. */
    private void emptyLogs() {
        engine.folder()
                .allFiles(Workspace.LOGS)
                .forEach(log -> engine.folder().io(log.path(), () -> {
                    engine.folder().create(log.path()).close();
                    return true;
                }));
    }
}
