package dev.shortlist.campaign.measure;

import static dev.shortlist.Texts.formatted;

import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.history.OfferFacts;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.storage.StoredRows;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** Checks that a release's controls have scores like its contacted customers, as a fair draw ensures. Otherwise their difference is not an uplift. */
record Balance(ScoringEngine engine, Releases releases) {
    /** The gap between the scores of controls and contacted customers, in standard errors, that counts as imbalance. Chance exceeds it about once in 2,000 draws. */
    private static final double CLEARLY_APART = 3.5;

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

        Column control = functions.col(Release.CELL).equalTo(Campaign.CONTROL);
        Dataset<Row> decisions = release.frozen().selected().dataset(engine).drop("rank");
        Dataset<Row> selected = offer != null
                ? decisions
                        .where(functions.col(Release.OFFER).equalTo(offer))
                        .withColumnRenamed(OfferFacts.SCORE, "score")
                        .withColumnRenamed(OfferFacts.RANK, "rank")
                : decisions.join(
                        engine.dataset(release.candidates(engine).withoutKept().rows()), StoredRows.KEY);
        Column score = functions.col("score");
        Row figures = selected.agg(
                        functions.avg(functions.when(control, score)),
                        functions.avg(functions.when(functions.not(control), score)),
                        distance(score, control),
                        distance(functions.col("rank"), control))
                .first();
        // A few huge scores can pull the mean scores apart by chance, but not the mean ranks.
        if (figures.getDouble(2) > CLEARLY_APART && figures.getDouble(3) > CLEARLY_APART) {
            return Optional.of(formatted(
                    "the control's mean score is %.4g and the contacted group's is %.4g,"
                            + " which is too far apart for a fair draw",
                    figures.getDouble(0), figures.getDouble(1)));
        }
        return Optional.empty();
    }

    /** How many standard errors the means of the controls and the contacted customers are apart; 0 if all values are the same. */
    private static Column distance(Column value, Column control) {
        Column treated = functions.not(control);
        Column gap = functions.avg(functions.when(control, value)).minus(functions.avg(functions.when(treated, value)));
        Column one = functions.lit(1.0);
        Column inverseSizes = one.divide(functions.count_if(control)).plus(one.divide(functions.count_if(treated)));
        Column error = functions.stddev_samp(value).multiply(functions.sqrt(inverseSizes));
        return functions.coalesce(functions.abs(functions.try_divide(gap, error)), functions.lit(0.0));
    }

    private boolean followsCappedRelease(Release release) {
        LocalDate date = release.date();
        return release.frozen().settings().capsOf(release.frozen().campaign()).stream()
                .map(cap -> releases.sent(release.entity(), date.minusDays(cap.days()), date.minusDays(1)))
                .flatMap(List::stream)
                .anyMatch(earlier -> earlier.campaign().equals(release.campaign()));
    }
}
