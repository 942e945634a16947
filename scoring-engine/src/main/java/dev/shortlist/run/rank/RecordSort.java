package dev.shortlist.run.rank;

import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Sorts the scored records of one buffer by score, then key hash, then the bytes of the key's text.
 *
 * <p>It is a radix sort from the top, which scales each step to the range of the values at hand: scores crowd into a
 * narrow band, and ties are common. Values and positions move together, so memory is read in sequence.
 */
final class RecordSort {
    private static final int SMALL = 24;

    private static final int MAX_BITS = 11;

    private final byte[] records;
    private final Field key;
    private final long[] values;
    private final int[] positions;
    private final long[] spareValues;
    private final int[] sparePositions;

    private RecordSort(byte[] records, int[] positions, Field key) {
        this.records = records;
        this.positions = positions;
        this.key = key;
        values = Arrays.stream(positions)
                .mapToLong(at -> StagedRecords.order(records, at))
                .toArray();
        spareValues = new long[positions.length];
        sparePositions = new int[positions.length];
    }

    /** Returns the offsets of the block's records, in rank order. */
    static int[] positionsInOrder(Block block, Field key) {
        int[] positions = IntStream.iterate(
                        0, at -> at < block.size(), at -> at + StagedRecords.length(block.bytes(), at))
                .toArray();
        new RecordSort(block.bytes(), positions, key).sort(0, positions.length, false);
        return positions;
    }

    private void sort(int from, int to, boolean byHash) {
        long least = Long.MAX_VALUE;
        long most = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            least = Math.min(least, values[i]);
            most = Math.max(most, values[i]);
        }
        if (to - from <= SMALL || (least == most && byHash)) {
            insertionSort(from, to);
        } else if (least == most) {
            for (int i = from; i < to; i++) {
                values[i] = StagedRecords.hash(records, positions[i]);
            }
            sort(from, to, true);
        } else {
            int bits = Math.min(MAX_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(to - from) - 2);
            int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(most - least) - bits);
            int start = from;
            for (int end : distribute(from, to, least, shift, 1 << bits)) {
                if (end - start > 1) {
                    sort(start, end, byHash);
                }
                start = end;
            }
        }
    }

    /** Groups the range by one digit, and returns where each group ends. */
    private int[] distribute(int from, int to, long least, int shift, int digits) {
        int[] next = new int[digits];
        for (int i = from; i < to; i++) {
            next[(int) ((values[i] - least) >>> shift)]++;
        }
        for (int digit = 0, start = from; digit < digits; digit++) {
            int count = next[digit];
            next[digit] = start;
            start += count;
        }
        for (int i = from; i < to; i++) {
            int place = next[(int) ((values[i] - least) >>> shift)]++;
            spareValues[place] = values[i];
            sparePositions[place] = positions[i];
        }
        System.arraycopy(spareValues, from, values, from, to - from);
        System.arraycopy(sparePositions, from, positions, from, to - from);
        return next;
    }

    private void insertionSort(int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long value = values[i];
            int position = positions[i];
            int place = i;
            while (place > from
                    && (values[place - 1] > value
                            || (values[place - 1] == value
                                    && StagedRecords.compare(records, positions[place - 1], records, position, key)
                                            > 0))) {
                values[place] = values[place - 1];
                positions[place] = positions[place - 1];
                place--;
            }
            values[place] = value;
            positions[place] = position;
        }
    }
}
