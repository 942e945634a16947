package dev.shortlist.campaign.release;

import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.Campaigns;
import dev.shortlist.campaign.selection.Board;
import dev.shortlist.campaign.selection.ConsentRetest;
import dev.shortlist.campaign.selection.FeedSizes;
import dev.shortlist.campaign.selection.Findings;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.rows.StoredRows;
import dev.shortlist.spark.Spark;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/** Hands out the lists of releases. Before one leaves, the catalog has that it did, and whom it left out. */
public record Exporter(ScoringEngine engine, Campaigns campaigns, Releases releases) {
    private static final int MOST_ATTEMPTS = 20;

    /** The list of a release that has only now been made, and so tested. */
    public Export ofNew(Release release) {
        return releases.noteExport(release, null) ? whole(release) : of(release.id(), List.of());
    }

    /** The list without those who have opted out since. */
    public Export of(long id, List<String> allowed) {
        for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
            Optional<Export> export = attempt(exportable(id), new Findings(allowed));
            if (export.isPresent()) {
                return export.get();
            }
        }
        throw new ShortlistException(
                ShortlistException.Code.BUSY, "Other exports kept changing who is withheld. Try again.");
    }

    private Release exportable(long id) {
        Release release = releases.get(id);
        if (release.cancelled() || release.pruned()) {
            throw ShortlistException.conflict("Release " + id + " cannot be exported: it was "
                    + (release.replacedBy() != null
                            ? "replaced by release " + release.replacedBy()
                            : release.cancelled() ? "cancelled" : "pruned down to its contact history")
                    + ".");
        }
        return release;
    }

    /** Empty if the release changed meanwhile. */
    private Optional<Export> attempt(Release release, Findings findings) {
        ConsentRetest.Request request =
                new ConsentRetest.Request(campaigns.consentsOf(release), release.withholdings());
        if (request.consents().isEmpty() && request.earlier().isEmpty()) {
            return commit(release, null, findings) ? Optional.of(whole(release)) : Optional.empty();
        }
        try (Board board = new Board(engine, engine.runs().get(release.frozen().run()))) {
            JavaRDD<byte[]> released = VerdictFiles.of(
                            engine.folder(), release.frozen().directory())
                    .onBoard(board);
            ConsentRetest retest = ConsentRetest.of(request, board, released, findings, engine, releases);
            Releaser.stopFor(findings.doubts());
            String directory = release.frozen().directory() + "/withheld/" + UUID.randomUUID();
            if (!commit(
                    release, retest.newlyWithheld() == 0 ? null : writeWithheld(directory, board, retest), findings)) {
                engine.folder().delete(directory);
                return Optional.empty();
            }
            return Optional.of(retest.withheld() == 0 ? whole(release) : without(release, board, retest));
        } catch (Exception e) {
            throw Spark.explain(e);
        }
    }

    private StoredRows writeWithheld(String directory, Board board, ConsentRetest retest) {
        Map<Byte, String> rules = new HashMap<>();
        retest.rules().forEach(rule -> rules.put((byte) (rules.size() + 1), rule));
        return LabelledKeys.write(engine.folder(), directory, board, retest.reasons(), "rule", rules);
    }

    private boolean commit(Release release, @Nullable StoredRows withheld, Findings findings) {
        return engine.workspace().catalog().write(handle -> {
            boolean noted = releases.noteExport(release, withheld);
            if (noted) {
                new FeedSizes(engine).record(findings);
            }
            return noted;
        });
    }

    private Export whole(Release release) {
        Release.Frozen frozen = release.frozen();
        Audience audience = audience(release, frozen.directory());
        Long guarded = frozen.guardedCells();
        Audience.Digest digest = guarded == null ? audience.digest() : new Audience.Digest(frozen.checksum(), guarded);
        return new Export(audience, release.count(), 0, digest.checksum(), digest.guardedCells(), () -> {});
    }

    private Export without(Release release, Board board, ConsentRetest retest) {
        String directory = Releases.DIRECTORY + "/" + UUID.randomUUID();
        VerdictFiles.of(engine.folder(), directory)
                .write(board, retest.verdicts(), retest.verdicts().map(part -> new double[0]));
        Audience audience = audience(release, directory);
        Audience.Digest digest = audience.digest();
        return new Export(
                audience,
                release.count() - retest.withheld(),
                retest.withheld(),
                digest.checksum(),
                digest.guardedCells(),
                () -> engine.folder().delete(directory));
    }

    private Audience audience(Release release, String directory) {
        return new Audience(
                engine.runs().get(release.frozen().run()).scores(engine.folder()),
                VerdictFiles.of(engine.folder(), directory),
                release.frozen().campaign().cellNames());
    }
}
