package dev.shortlist.run.rank;

import java.io.Serializable;
import java.util.Comparator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The boundaries that split the sort order into ranges. Each boundary is the sort key and key hash at which a range
 * starts.
 *
 * @param places pairs of a sort key (order) and a key hash, one pair for each boundary, in ascending order
 */
record Bounds(long[] places) implements RecordShuffle.Router {
    /** A position in the sort order: the score's sort key, and the key hash that breaks ties. */
    record Place(long order, long hash) implements Serializable {
        static final Comparator<Place> BEST_FIRST =
                Comparator.comparingLong(Place::order).thenComparingLong(Place::hash);
    }

    static Bounds at(Stream<Place> places) {
        return new Bounds(places.sorted(Place.BEST_FIRST)
                .distinct()
                .flatMapToLong(place -> LongStream.of(place.order, place.hash))
                .toArray());
    }

    int ranges() {
        return places.length / 2 + 1;
    }

    int rangeOf(long order, long hash) {
        // A branchless binary search counts the boundaries with a lower sort key, since branches would be mispredicted.
        // Halving the values keeps their difference from overflowing.
        int low = 0;
        for (int left = ranges(); left > 1; left -= left >> 1) {
            int half = left >> 1;
            low += half & (int) (((places[2 * (low + half - 1)] >> 1) - (order >> 1)) >> 63);
        }
        int high = isFrom(low + 1, order, hash) ? ranges() - 1 : low;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (isFrom(middle + 1, order, hash)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Whether a row with this sort key ({@code order}) and key hash falls in the given range of the ranking, or in a later range. */
    boolean isFrom(int range, long order, long hash) {
        return range == 0
                || (range < ranges()
                        && (order > places[2 * range - 2]
                                || (order == places[2 * range - 2] && hash >= places[2 * range - 1])));
    }

    @Override
    public int bucket(byte[] records, int at) {
        long order = StagedRecords.order(records, at);
        return order == StagedRecords.REJECTED ? -1 : rangeOf(order, StagedRecords.hash(records, at));
    }
}
