package dev.shortlist.campaign.release;

import static java.util.Objects.requireNonNull;

import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.eligibility.ConsentRetest;
import dev.shortlist.campaign.eligibility.Eligibility;
import dev.shortlist.campaign.eligibility.FeedSizes;
import dev.shortlist.campaign.eligibility.Findings;
import dev.shortlist.campaign.history.DecisionFileWriter;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.store.Run;
import dev.shortlist.spark.Spark;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Exports a release's list. The export and those withheld from it are recorded in the catalog before it is returned. */
public record Exporter(ScoringEngine engine, Campaigns campaigns, Releases releases) {
    private static final int MAX_ATTEMPTS = 20;

    /** Exports a release that was just created, and whose consent rules have therefore just been checked. */
    public Export ofNew(Release release) {
        return releases.noteExport(release, null) ? listOf(release) : of(release.id(), List.of());
    }

    /** The list without those who have opted out since. */
    public Export of(long id, List<String> allowed) {
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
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
        String directory = release.frozen().directory() + "/withheld-" + UUID.randomUUID();
        if (commit(
                release,
                release.allConsents(campaigns).isEmpty() ? null : withhold(release, findings, directory),
                findings)) {
            return Optional.of(listOf(releases.get(release.id())));
        }
        engine.folder().delete(directory);
        return Optional.empty();
    }

    /** Writes down the recipients whom a consent rule now removes; null if there are none. */
    private @Nullable DecisionTable withhold(Release release, Findings findings, String directory) {
        Run run = engine.runs().get(release.frozen().run());
        try (Candidates candidates = release.frozen().campaign().offers().isEmpty()
                ? new Candidates(engine, run)
                : new Candidates(engine, run, release.frozen().rescued())) {
            ConsentRetest retest =
                    ConsentRetest.of(new Eligibility(engine, releases, findings), release, campaigns, candidates);
            findings.throwIfBlocked();
            DecisionFileWriter.Subject subject = new DecisionFileWriter.Subject(
                    release.frozen().selected().key(), release.frozen().run(), release.campaign(), release.date());
            return retest.count() == 0
                    ? null
                    : new DecisionTableWriter(engine.folder(), directory, subject).writeWithheld(retest, candidates);
        } catch (Exception e) {
            throw Spark.explain(e);
        }
    }

    private boolean commit(Release release, @Nullable DecisionTable withheld, Findings findings) {
        return engine.catalog().write(handle -> {
            boolean noted = releases.noteExport(release, withheld);
            if (noted) {
                new FeedSizes(engine).record(findings);
            }
            return noted;
        });
    }

    private Export listOf(Release release) {
        Release.Frozen frozen = release.frozen();
        Audience audience = new Audience(release.candidates(engine), release.recipients());
        Audience.Digest digest = release.withheld() > 0 || frozen.isOfFirstVersion()
                ? audience.digest()
                : new Audience.Digest(frozen.checksum(), requireNonNull(frozen.guardedCells()));
        return new Export(
                audience,
                new Export.Receipt(
                        release.count() - release.withheld(),
                        release.withheld(),
                        digest.checksum(),
                        digest.guardedCells()));
    }
}
