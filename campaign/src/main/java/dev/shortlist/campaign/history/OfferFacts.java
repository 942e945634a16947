package dev.shortlist.campaign.history;

import static java.util.Objects.requireNonNull;

import dev.shortlist.storage.Field;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The offer columns of one customer's decision, in a campaign with offers.
 *
 * @param given null unless the customer was selected
 * @param each the score and expected profit for each offer, in order; empty if those columns were not read
 */
public record OfferFacts(@Nullable Given given, List<Prospect> each) {
    /** The columns of the offer that the customer was selected for: the score and rank in its run, and what a response is worth. */
    public static final String SCORE = "offer_score";

    public static final String RANK = "offer_rank";
    public static final String VALUE = "offer_value";

    private static final int OFFER = 6;
    private static final int GIVEN = 1 + Decision.FIELDS.size();

    /** The number of columns that come before the per-offer columns. */
    static final int SHARED_COLUMNS = GIVEN + 3;

    /** The offer that the customer was selected for, with the customer's score and rank in that offer's run. */
    public record Given(String offer, double score, long rank) {}

    /**
     * One offer's score and expected profit for the customer.
     *
     * @param profit null without a score or a value
     * @param excludedBy the exclusion or cap that closed this offer to the customer, if any
     */
    public record Prospect(
            @Nullable Double score,
            @Nullable Double profit,
            @Nullable String excludedBy) {}

    /** Returns the extra columns that a decision table has when the campaign has offers. */
    static Stream<Field> fields(int offers) {
        return Stream.concat(
                Stream.of(
                        new Field(SCORE, Field.Type.DOUBLE),
                        new Field(RANK, Field.Type.INTEGER),
                        new Field(VALUE, Field.Type.DOUBLE)),
                IntStream.rangeClosed(1, offers)
                        .boxed()
                        .flatMap(offer -> Stream.of(
                                new Field("score_" + offer, Field.Type.DOUBLE),
                                new Field("profit_" + offer, Field.Type.DOUBLE),
                                new Field("excluded_" + offer, Field.Type.TEXT))));
    }

    static OfferFacts of(@Nullable Object[] row) {
        return new OfferFacts(
                row[GIVEN] == null
                        ? null
                        : new Given(String.valueOf(row[OFFER]), (Double) requireNonNull(row[GIVEN]), (Long)
                                requireNonNull(row[GIVEN + 1])),
                IntStream.iterate(SHARED_COLUMNS, at -> at < row.length, at -> at + 3)
                        .mapToObj(at -> new Prospect((Double) row[at], (Double) row[at + 1], (String) row[at + 2]))
                        .toList());
    }
}
