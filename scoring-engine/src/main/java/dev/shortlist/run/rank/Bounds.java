package dev.shortlist.run.rank;

import java.io.Serializable;
import java.util.Comparator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Places that cut the order into ranges. Each starts a range.
 *
 * @param places an order and a hash for each, rising
 */
record Bounds(long[] places) implements RecordShuffle.Router {
    /** One place in the order. */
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
        // Counts the places of a lower order with no branch, which would be mispredicted. Halving keeps the differences
        // in range.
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

    /** Whether a place is in this range or a later one. */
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
