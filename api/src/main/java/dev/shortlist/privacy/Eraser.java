package dev.shortlist.privacy;

import dev.shortlist.access.AuditLog;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.history.ReleaseFiles;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.erasure.Copies;
import dev.shortlist.erasure.ErasedKeys;
import dev.shortlist.erasure.Erasures;
import dev.shortlist.erasure.HashFile;
import dev.shortlist.erasure.RowEraser;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunOutcome;
import dev.shortlist.run.store.Runs;
import dev.shortlist.storage.StoredRows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Atomically erases customers from all published runs and releases.
 *
 * <p>The eraser first copies the affected files without those customers, holding no lock. One transaction then points
 * the catalog at the copies; anything published in the meantime is copied first. A killed erasure has therefore either
 * committed fully or not at all. After the commit, {@link ErasureCleanup} deletes the originals.
 */
public record Eraser(ScoringEngine engine, Releases releases, AuditLog audit) {

    /** The runs and releases that hold customers of one entity. */
    private record Holders(List<Run> runs, List<ReleaseFiles> releases) {
        List<RowEraser.Target> targets() {
            return Stream.concat(
                            runs.stream()
                                    .flatMap(run -> run.outcome().stream()
                                            .flatMap(outcome -> outcome.files(run.id()).stream())),
                            releases.stream().flatMap(release -> release.targets().stream()))
                    .toList();
        }
    }

    /**
     * What an erasure would find.
     *
     * @param keys the number of distinct keys requested; {@code found} is how many of them are in a run or release
     */
    public record DryRun(
            String entity, long keys, long found, long alreadyErased, List<Long> runs, List<Long> releases) {}

    /** Looks for some keys in all that is published, and changes nothing. */
    public DryRun dryRun(String entity, List<String> keys) {
        RowEraser finder =
                new RowEraser(engine.folder(), ErasedKeys.of(UUID.randomUUID().toString(), keys), "");
        return engine.committer().read(attempt -> {
            Holders holders = holders(entity);
            Map<String, RoaringBitmap> byFolder = finder.findKeys(engine.spark(), holders.targets());
            return new DryRun(
                    entity,
                    finder.keys().size(),
                    RoaringBitmap.or(byFolder.values().iterator()).getLongCardinality(),
                    keys.stream()
                            .distinct()
                            .filter(engine.erasures().of(entity).keys()::contains)
                            .count(),
                    holders.runs.stream()
                            .map(Run::id)
                            .filter(run -> byFolder.containsKey(Runs.directory(run)))
                            .sorted()
                            .toList(),
                    holders.releases.stream()
                            .filter(files ->
                                    files.targets().stream().anyMatch(target -> byFolder.containsKey(target.home())))
                            .map(files -> files.release().id())
                            .sorted()
                            .toList());
        });
    }

    /** @param file the path of the file that holds the hashes of the keys to erase */
    public Erasures.Entry commit(Caller caller, String file) {
        HashFile hashes = HashFile.read(engine.folder(), file);
        // A retry reuses the previous attempt's copies, unless another erasure has deleted them in the meantime.
        Map<Erasures.Stamp, Copies> made = new HashMap<>();
        return engine.committer().run(attempt -> {
            Copies copies = made.computeIfAbsent(
                    attempt.start(), unused -> new Copies(engine.spark(), engine.folder(), hashes.keys()));
            copies.make(holders(hashes.entity()).targets());
            return attempt.commit(
                    () -> copies.haveSeen(holders(hashes.entity()).targets()),
                    () -> switchTo(copies, holders(hashes.entity()), caller, hashes.entity(), file));
        });
    }

    private Holders holders(String entity) {
        return new Holders(
                engine.runs().ofEntity(entity),
                releases.ofEntity(entity).stream()
                        .map(release -> new ReleaseFiles(engine, release))
                        .toList());
    }

    private Erasures.Entry switchTo(Copies copies, Holders holders, Caller caller, String entity, String file) {
        List<Run> runs = holders.runs.stream()
                .filter(run -> run.outcome()
                        .filter(outcome -> copies.containsAnyOf(outcome.files(run.id())))
                        .isPresent())
                .toList();
        List<ReleaseFiles> touched = holders.releases.stream()
                .filter(release -> copies.containsAnyOf(release.targets()))
                .toList();
        PastExports exports = new PastExports(engine.exports(), copies);
        ErasureReceipt receipt = new ErasureReceipt(
                copies.keys().size(),
                copies.keysFound(),
                copies.keys().sharedWith(engine.erasures().of(entity).keys()),
                new ErasureReceipt.Removed(
                        removed(
                                runs,
                                copies,
                                outcome -> outcome.ranking() == null
                                        ? null
                                        : outcome.ranking().scores()),
                        removed(runs, copies, outcome -> outcome.result().rejects()),
                        removed(
                                runs,
                                copies,
                                outcome -> outcome.ranking() == null
                                        ? null
                                        : outcome.ranking().sample()),
                        touched.stream()
                                .mapToLong(release -> release.removed(copies))
                                .sum()),
                runs.stream().map(Run::id).sorted().toList(),
                touched.stream().map(release -> release.release().id()).sorted().toList(),
                exports.of(runs, touched),
                exports.unchecked(engine.runs().list(Integer.MAX_VALUE, 0), releases),
                ErasureReceipt.Cleanup.NOT_YET);
        runs.forEach(run ->
                engine.runs().replace(run.id(), run.outcome().orElseThrow().in(copies)));
        touched.forEach(release -> release.replaceBy(copies));

        new CatalogText(engine.catalog(), copies.keys()).erase();
        Erasures.Entry erasure = engine.erasures().add(entity, file, receipt);
        audit.record(
                caller,
                "erased",
                new Ref("erasure", Long.toString(erasure.id())),
                receipt.keys() + " keys of entity " + entity);
        return erasure;
    }

    private static long removed(List<Run> runs, Copies copies, Function<RunOutcome, @Nullable StoredRows> rows) {
        return runs.stream()
                .flatMap(run -> run.outcome().map(rows).stream())
                .mapToLong(copies::removedFrom)
                .sum();
    }
}
