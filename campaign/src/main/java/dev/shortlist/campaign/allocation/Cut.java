package dev.shortlist.campaign.allocation;

import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.rank.Scores;
import org.jspecify.annotations.Nullable;

/**
 * The top N customers of a run: exactly N, with ties broken by rank.
 *
 * @param wanted the number asked for, which exceeds {@code selected} if too few customers were scored
 * @param cutoff the score of the last selected customer
 */
public record Cut(long wanted, long selected, double cutoff, Waterfall.Ties ties) {
    /** Selects this portion of the run's best customers, or the whole run if the portion is null. */
    public static Cut top(Scores scores, @Nullable Portion portion) {
        long wanted = portion == null ? scores.count() : portion.of(scores.count());
        long selected = size(scores, portion);
        long firstTied = scores.endOfTie(selected, 1);
        return new Cut(
                wanted,
                selected,
                scores.scoreAt(selected),
                new Waterfall.Ties(
                        scores.endOfTie(selected, scores.count()) - firstTied + 1, selected - firstTied + 1));
    }

    /** Returns how many customers {@link #top} selects, without reading any score. */
    public static long size(Scores scores, @Nullable Portion portion) {
        return portion == null ? scores.count() : Math.min(portion.of(scores.count()), scores.count());
    }
}
