package dev.shortlist.campaign.measure;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.history.Decision;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.OfferFacts;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.storage.Folder;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.util.StatCounter;
import org.jspecify.annotations.Nullable;

/** Checks that a release's controls have scores like its contacted customers, as a fair draw ensures. Otherwise their difference is not an uplift. */
record Balance(ScoringEngine engine, Releases releases) {
    /** The gap between the scores of controls and contacted customers, in standard errors, that counts as imbalance. Chance exceeds it about once in 2,000 draws. */
    private static final double CLEARLY_APART = 3.5;

    private static final int CONTROL = 0;
    private static final int CONTACTED = 1;

    /** The scores and the ranks of the controls and of the contacted customers. */
    private static final class Groups implements Serializable {
        final StatCounter[] scores = {new StatCounter(), new StatCounter()};
        final StatCounter[] ranks = {new StatCounter(), new StatCounter()};

        Groups add(Groups other) {
            Arrays.setAll(scores, group -> scores[group].merge(other.scores[group]));
            Arrays.setAll(ranks, group -> ranks[group].merge(other.ranks[group]));
            return this;
        }
    }

    /**
     * Returns why the controls and the contacted customers cannot be compared, or empty if they can. Neither group may be empty.
     *
     * @param offer null for the whole release
     */
    Optional<String> faultOf(Release release, @Nullable String offer) {
        boolean withOffers = release.frozen().selected().offers() > 0;
        if (withOffers && offer == null) {
            // Controls were drawn within each offer, and the scores of different offers cannot be pooled.
            return Optional.empty();
        }
        if (release.pruned() && !withOffers) {
            if (!release.frozen().isOfFirstVersion() || !followsCappedRelease(release)) {
                return Optional.empty();
            }
            return Optional.of("version 0.1.0 drew this control group in the same order as the campaign's earlier ones,"
                    + " which can bias it, and the scores needed to check for bias have been pruned");
        }

        Folder folder = engine.folder();
        DecisionTable selected = release.frozen().selected();
        Scores run = withOffers ? null : release.candidates(engine).withoutKept();
        Groups groups = engine.spark()
                .context()
                .parallelize(selected.files())
                .map(file -> groupsIn(folder, selected, file, offer, run))
                .fold(new Groups(), Groups::add);
        // A few huge scores can pull the mean scores apart by chance, but not the mean ranks.
        if (distance(groups.scores) > CLEARLY_APART && distance(groups.ranks) > CLEARLY_APART) {
            return Optional.of(formatted(
                    "the control's mean score is %.4g and the contacted group's is %.4g, which is too far apart for a fair draw",
                    groups.scores[CONTROL].mean(), groups.scores[CONTACTED].mean()));
        }
        return Optional.empty();
    }

    /** @param run the run's scores; null if the release has offers, whose decisions hold the scores */
    private static Groups groupsIn(
            Folder folder,
            DecisionTable selected,
            DecisionTable.File file,
            @Nullable String offer,
            @Nullable Scores run) {
        Groups groups = new Groups();
        double[] scores = run == null ? new double[0] : run.between(file.firstRank(), file.lastRank());
        selected.forRanks(folder, file.firstRank(), file.lastRank(), decision -> {
            OfferFacts.Given given = decision.given();
            if (given == null || given.offer().equals(offer)) {
                long rank = given == null ? requireNonNull(decision.rank()) : given.rank();
                int group = decision.outcome() == Decision.Outcome.CONTROL ? CONTROL : CONTACTED;
                groups.scores[group].merge(given == null ? scores[(int) (rank - file.firstRank())] : given.score());
                groups.ranks[group].merge((double) rank);
            }
        });
        return groups;
    }

    /** How many standard errors the means of the controls and the contacted customers are apart; NaN if all values are the same. */
    private static double distance(StatCounter[] groups) {
        double spread = groups[CONTROL].copy().merge(groups[CONTACTED]).sampleStdev();
        return Math.abs(groups[CONTROL].mean() - groups[CONTACTED].mean())
                / (spread * Math.sqrt(1.0 / groups[CONTROL].count() + 1.0 / groups[CONTACTED].count()));
    }

    private boolean followsCappedRelease(Release release) {
        LocalDate date = release.date();
        return release.frozen().settings().capsOf(release.frozen().campaign()).stream()
                .map(cap -> releases.sent(release.entity(), date.minusDays(cap.days()), date.minusDays(1)))
                .flatMap(List::stream)
                .anyMatch(earlier -> earlier.campaign().equals(release.campaign()));
    }
}
