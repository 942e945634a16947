package dev.shortlist.campaign.allocation;

import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.rank.Scores;
import org.jspecify.annotations.Nullable;

/**
 * The best so many customers of a run: exactly that many, with ties broken by the run's order.
 *
 * @param wanted more than {@code selected} where too few were scored
 * @param cutoff the score of the last one in
 */
public record Cut(long wanted, long selected, double cutoff, Waterfall.Ties ties) {
    /** Everyone, if no portion is given. */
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

    /** How many {@link #top} selects, found without reading a score. */
    public static long size(Scores scores, @Nullable Portion portion) {
        return portion == null ? scores.count() : Math.min(portion.of(scores.count()), scores.count());
    }
}
