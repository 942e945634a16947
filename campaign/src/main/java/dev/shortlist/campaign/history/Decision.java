package dev.shortlist.campaign.history;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.shortlist.storage.Field;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a release decided about one customer: a row of its {@link DecisionTable}, which also has the run, the offer and
 * the send date.
 *
 * @param key a Long or a String, as in the run
 * @param rank null if version 0.1.0 pruned the release
 * @param rule the rule that removed or withheld the customer
 * @param cutoff the cutoff score of the customer's group, if the customer scored below that cutoff
 * @param offers null unless the campaign has offers
 */
public record Decision(
        Object key,
        @Nullable Long rank,
        Outcome outcome,
        @Nullable String rule,
        @Nullable String cell,
        @Nullable Double cutoff,
        @Nullable OfferFacts offers) {
    /** What happened to the customer. The name is stored in lower case. */
    public enum Outcome {
        REMOVED,
        /** Removed by a rule that could not be evaluated for the customer. */
        NOT_JUDGED,
        BELOW_CUT,
        CONTROL,
        SELECTED,
        /** Selected, and then left out of an export. */
        WITHHELD,
        /** Selected and exported, but the message bounced. */
        UNDELIVERED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The columns of the table, after the key. */
    static final List<Field> FIELDS = List.of(
            new Field("rank", Field.Type.INTEGER),
            new Field("cutoff", Field.Type.DOUBLE),
            new Field("outcome", Field.Type.TEXT),
            new Field("rule", Field.Type.TEXT),
            new Field(Release.CELL, Field.Type.TEXT),
            new Field(Release.OFFER, Field.Type.TEXT),
            new Field("send_date", Field.Type.DATE),
            new Field("run", Field.Type.INTEGER));

    /** How many columns {@link #of} needs, the key among them. */
    static final int OWN_COLUMNS = 6;

    private static final Map<String, Outcome> OUTCOMES = Maps.uniqueIndex(List.of(Outcome.values()), Outcome::toString);

    static Decision of(@Nullable Object[] row) {
        return new Decision(
                requireNonNull(row[0]),
                (Long) row[1],
                requireNonNull(OUTCOMES.get(row[3])),
                (String) row[4],
                (String) row[5],
                (Double) row[2],
                row.length == OWN_COLUMNS ? null : OfferFacts.of(row));
    }

    /** Returns the offer that the customer was selected for, or null if they were not selected or the campaign has no offers. */
    public OfferFacts.@Nullable Given given() {
        return offers == null ? null : offers.given();
    }
}
