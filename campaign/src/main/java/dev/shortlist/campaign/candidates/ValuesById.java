package dev.shortlist.campaign.candidates;

import java.util.Arrays;

/** A multimap from {@link KeyIds} to small numbers, with no object for an entry. */
final class ValuesById {
    private static final int[] NONE = {};

    private final KeyIds ids = new KeyIds();

    /** The values of an id are a chain: each entry holds a value, and the place of the one before it plus one. */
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

    /** From 0, or {@link KeyIds#ABSENT}. */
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
