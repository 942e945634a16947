package dev.shortlist.campaign.candidates;

import java.util.Arrays;

/** A multimap from {@link KeyIds} to small numbers, with no object for an entry. */
final class ValuesById {
    private static final int[] NONE = {};

    private final KeyIds ids = new KeyIds();

    /** Each id's values form a linked list. An entry packs a value with the index of the previous entry plus one, or 0 at the end. */
    private long[] chain = new long[16];

    private int[] last = new int[chain.length];
    private int used;

    void add(long first, long second, long value) {
        if (used == chain.length) {
            chain = Arrays.copyOf(chain, 2 * used);
            last = Arrays.copyOf(last, 2 * used);
        }
        int number = ids.add(first, second);
        chain[used] = value << 32 | last[number];
        last[number] = ++used;
    }

    /** Returns the id's number, counted from 0, or {@link KeyIds#ABSENT} if the id was never added. */
    int numberOf(long first, long second) {
        return ids.find(first, second);
    }

    int[] valuesOf(long first, long second) {
        int number = ids.find(first, second);
        if (number == KeyIds.ABSENT) {
            return NONE;
        }
        int count = 0;
        for (int at = last[number]; at != 0; at = (int) chain[at - 1]) {
            count++;
        }
        int[] values = new int[count];
        for (int at = last[number]; at != 0; at = (int) chain[at - 1]) {
            values[--count] = (int) (chain[at - 1] >> 32);
        }
        return values;
    }
}
