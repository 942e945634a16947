package dev.shortlist.campaign.release;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Layout;
import dev.shortlist.campaign.definition.RunChoice;
import dev.shortlist.campaign.eligibility.Findings;
import dev.shortlist.campaign.feed.FeedPolicy;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.ReleasedRuns;
import dev.shortlist.campaign.layout.Lookup;
import dev.shortlist.drift.RunSummary;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.rank.Distribution;
import dev.shortlist.run.store.Run;
import dev.shortlist.source.Table;
import dev.shortlist.storage.Field;
import dev.shortlist.text.Ages;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** Checks whether a run is fit to make a campaign's list from. */
record RunChecks(ScoringEngine engine, Campaign campaign, Run run) {
    /** Notes the signs that a run is not the one that the user means to send. */
    void noteWarningSigns(Findings findings) {
        if (campaign.runChoice() instanceof RunChoice.OfSegment) {
            String verb = run.spec().hasModel() ? "score" : "read";
            engine.runs()
                    .failureAfter(run)
                    .ifPresent(failure -> findings.block(
                            "older run",
                            "Run " + run.id() + " is not the last attempt to " + verb + " "
                                    + run.spec().rowsTitle() + ": since then " + failure + ". Try to " + verb
                                    + " it again, or the list comes from older data."));
        }
        if (Table.isRowEntity(run.entity())) {
            findings.warn(
                    "The run has no key, so the list names customers by their row numbers. Set the key of its source, and score again.");
        }
        if (run.spec().hasModel()) {
            noteSignsInScores(findings);
        }
    }

    private void noteSignsInScores(Findings findings) {
        Distribution scores = run.distribution();
        if (run.published().lineage().version() == 0 && scores.min() == 0 && scores.max() == 0) {
            findings.block(
                    "older run",
                    "Every score of run " + run.id()
                            + " is zero, which is what version 0.1.0 gave for calibrated models. Score the segment again.");
        }
        if (!campaign.offers().isEmpty() && (scores.min() < -1 || scores.max() > 1)) {
            findings.warn(formatted(
                    "The scores of %s go from %.4g to %.4g, which is outside -1 to 1. Score times value is a profit only for a probability or an uplift.",
                    run.spec().modelTitle(), scores.min(), scores.max()));
        }
        noteDrift(findings);
        List<String> unseen = run.published().unseenInputs();
        if (!unseen.isEmpty()) {
            findings.block(
                    "unseen categories",
                    "In run " + run.id() + " the model knew no value of " + Names.list(unseen)
                            + ", and so scored everyone without that input."
                            + " Check that the column is spelled as the model expects.");
        }
    }

    private void noteDrift(Findings findings) {
        ReleasedRuns released = new ReleasedRuns(engine);
        Optional<RunSummary> last = released.lastLike(run);
        List<String> signs = FeedPolicy.drift(released.summaryOf(run), last.orElse(null));
        if (!signs.isEmpty()) {
            findings.block(
                    "drift",
                    "Run " + run.id() + " looks broken"
                            + last.map(before -> " beside run " + before.run() + ", which was released last")
                                    .orElse("") + ": " + String.join("; ", signs)
                            + ". Check how its source was loaded, and score again. If you release this run anyway,"
                            + " it becomes the baseline for later runs.");
        }
    }

    /** Records the problems that make the run unusable: stale data, or a column whose name the list needs for itself. */
    void noteObstacles(Findings findings) {
        Instant dataFrom = run.asOf();
        if (run.spec().asOfDate() != null) {
            ZoneId zone = requireNonNullElse(run.spec().source().zone(), ZoneOffset.UTC);
            Instant endOfDay = run.today().plusDays(1).atStartOfDay(zone).toInstant();
            dataFrom = Comparators.min(dataFrom, endOfDay);
        }
        if (dataFrom.plus(Ages.parse(campaign.maxAge()))
                .isBefore(engine.catalog().now())) {
            findings.refuse("Run " + run.id() + " is stale: its data is of " + run.today()
                    + ", more than the campaign's max_age of " + campaign.maxAge() + " ago. Score the segment again.");
        }
        for (String column :
                campaign.offers().isEmpty() ? List.of(Release.CELL) : List.of(Release.CELL, Release.OFFER)) {
            if (run.customers(engine.folder()).rows().fields().stream()
                    .anyMatch(field -> field.name().equalsIgnoreCase(column))) {
                findings.refuse("Run " + run.id() + " has a column named " + column
                        + ", which the list needs for itself. Leave it out of keep, or rename it in the source.");
            }
        }
    }

    /** Records the faults in the campaign's file layout that would keep the list from being exported. */
    void noteLayoutFaults(Findings findings) {
        for (Layout layout : campaign.layouts()) {
            try {
                List<Field> own = Release.fieldsOf(run.customers(engine.folder()), campaign.addedColumns());
                Lookup.requireUsable(engine, layout, Lists.transform(own, Field::name), run.entity());
            } catch (ShortlistException e) {
                findings.refuse(e.message());
            }
        }
    }
}
