package dev.shortlist.run.rank;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The boundaries that split the sort order into ranges. Each boundary is the sort key and key hash at which a range
 * starts.
 *
 * @param places pairs of a sort key (order) and a key hash, one pair for each boundary, in ascending order
 * @param firstRanges the lowest range in each cell of a grid over the sort keys, which spares most rows a search. A cell is {@code shift} bits wide.
 */
record Bounds(long[] places, int shift, int[] firstRanges) implements RecordShuffle.Router {
    private static final int GRID_BITS = 12;

    /** A position in the sort order: the score's sort key, and the key hash that breaks ties. */
    record Place(long order, long hash) implements Serializable {
        static final Comparator<Place> BEST_FIRST =
                Comparator.comparingLong(Place::order).thenComparingLong(Place::hash);
    }

    static Bounds at(Stream<Place> places) {
        long[] sorted = places.sorted(Place.BEST_FIRST)
                .distinct()
                .flatMapToLong(place -> LongStream.of(place.order, place.hash))
                .toArray();
        long span = sorted.length == 0 ? 0 : sorted[sorted.length - 2] - sorted[0];
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(span) - GRID_BITS);
        Bounds bounds = new Bounds(sorted, shift, new int[(int) (span >>> shift) + 2]);
        for (int at = 0; at < sorted.length; at += 2) {
            bounds.firstRanges[bounds.cellOf(sorted[at]) + 1]++;
        }
        Arrays.parallelPrefix(bounds.firstRanges, Integer::sum);
        return bounds;
    }

    int ranges() {
        return places.length / 2 + 1;
    }

    int rangeOf(long order, long hash) {
        int cell = cellOf(order);
        int low = firstRanges[cell];
        int high = firstRanges[cell + 1];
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

    private int cellOf(long order) {
        return places.length == 0
                ? 0
                : (int) ((Math.min(Math.max(order, places[0]), places[places.length - 2]) - places[0]) >>> shift);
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
