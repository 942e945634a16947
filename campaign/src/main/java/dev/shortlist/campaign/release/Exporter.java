package dev.shortlist.campaign.release;

import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.export.Destination;
import dev.shortlist.export.Export;
import dev.shortlist.export.FileDestination;
import dev.shortlist.export.Handover;
import dev.shortlist.source.jdbc.TableDestination;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Exports a release's list, and records the outcome of the exports that a crash has interrupted. */
public record Exporter(ScoringEngine engine, Campaigns campaigns, Releases releases) {
    /** Whether an export tests the consent rules again. A release that was made a moment ago has just been tested. */
    public enum Consent {
        RETEST,
        JUST_TESTED
    }

    /**
     * A user's request to export a release.
     *
     * @param allowed the names of the checks that the user overrides with {@code allow}
     * @param unlessWrittenAfter the export is refused if the release has been written to a file or a table by an export
     *     with a higher number than this. So a schedule and a restart never write a second list.
     * @param journal writes the audit entry, in the transaction that records the export and in one that marks it as failed
     */
    public record Order(
            long release,
            String actor,
            List<String> allowed,
            Destination destination,
            long unlessWrittenAfter,
            Consumer<Export> journal) {
        /** The value of {@code unlessWrittenAfter} that never refuses. It is for an export that a user asks for. */
        public static final long ALWAYS = Long.MAX_VALUE;
    }

    public Receipt export(Order order, Consent consent) {
        AtomicReference<Consent> next = new AtomicReference<>(consent);
        return engine.committer()
                .run(attempt ->
                        new ExportAttempt(this, attempt, order).run(requireNonNull(next.getAndSet(Consent.RETEST))));
    }

    /** Records how far each export of a dead process got, and returns the exports that are still to be written again. */
    public List<Export> settleInterrupted(Consumer<Export> journal) {
        engine.exports().forEachAbandoned(export -> {
            Handover handover = handoverOf(export);
            settle(export, handover.statusAfterCrash(), journal);
            engine.exports().setToResume(export.id(), handover.isUnfinished());
            engine.catalog().afterCommit(handover::deleteDraft);
        });
        return engine.exports().takeToResume();
    }

    /** The destination of an export that was not a download. */
    public Destination destinationOf(Export export) {
        Handover handover = handoverOf(export);
        return handover.table()
                ? TableDestination.at(
                        handover.place(), engine.sources(), TableDestination.Foreign.of(handover.replaceTable()))
                : FileDestination.at(
                        handover.place(), engine.folder(), engine.sources().places());
    }

    void settle(Export export, Export.Status status, Consumer<Export> journal) {
        engine.catalog().change(handle -> {
            Export settled = releases.changes().settleExport(export, status);
            if (status != Export.Status.DONE) {
                journal.accept(settled);
            }
        });
    }

    private static Handover handoverOf(Export export) {
        return requireNonNull(
                requireNonNull(Release.contentsOf(export).written()).handover());
    }
}
