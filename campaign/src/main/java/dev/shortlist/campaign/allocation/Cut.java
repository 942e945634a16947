package dev.shortlist.campaign.allocation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.json.Json;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.rank.Scores;
import org.jspecify.annotations.Nullable;

/**
 * The best so many customers of a run: exactly that many, with ties broken by the run's order.
 *
 * @param wanted more than {@code selected} where too few were scored
 * @param cutoff the score of the last one in
 * @param tied how many have that score, and {@code tiedSelected} how many of them are in
 */
public record Cut(long wanted, long selected, double cutoff, long tied, long tiedSelected) {
    /** Everyone, if no portion is given. */
    public static Cut top(Scores scores, @Nullable Portion portion) {
        long wanted = portion == null ? scores.count() : portion.of(scores.count());
        long selected = size(scores, portion);
        long firstTied = scores.endOfTie(selected, 1);
        return new Cut(
                wanted,
                selected,
                scores.scoreAt(selected),
                scores.endOfTie(selected, scores.count()) - firstTied + 1,
                selected - firstTied + 1);
    }

    /** How many {@link #top} selects, found without reading a score. */
    public static long size(Scores scores, @Nullable Portion portion) {
        return portion == null ? scores.count() : Math.min(portion.of(scores.count()), scores.count());
    }

    public ObjectNode toJson() {
        ObjectNode json =
                Json.object().put("wanted", wanted).put("selected", selected).put("cutoff", cutoff);
        return json.set("ties", Json.object().put("at_cutoff", tied).put("selected", tiedSelected));
    }
}
