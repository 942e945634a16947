package dev.shortlist.campaign.history;

import static java.util.Objects.requireNonNull;

import dev.shortlist.storage.Field;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a decision table holds of one customer where the campaign has offers.
 *
 * @param given null unless they were selected
 * @param each in the order of the offers; empty if those columns were not read
 */
public record OfferFacts(@Nullable Given given, List<Prospect> each) {
    /** The columns of the given offer: the score and rank in its run, and what a response is worth. */
    public static final String SCORE = "offer_score";

    public static final String RANK = "offer_rank";
    public static final String VALUE = "offer_value";

    private static final int OFFER = 6;
    private static final int GIVEN = 1 + Decision.FIELDS.size();

    /** How many columns come before those of the single offers. */
    static final int SHARED_COLUMNS = GIVEN + 3;

    /** The offer that they were selected for, with their score and rank in its run. */
    public record Given(String offer, double score, long rank) {}

    /**
     * What one offer would have brought.
     *
     * @param profit null without a score or a value
     * @param excludedBy the offer's own exclusion that removed them
     */
    public record Prospect(
            @Nullable Double score,
            @Nullable Double profit,
            @Nullable String excludedBy) {}

    /** The columns that such a table has after the usual ones. */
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
