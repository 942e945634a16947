package dev.shortlist.campaign.candidates;

import dev.shortlist.key.KeyForms;
import dev.shortlist.key.Keys;
import dev.shortlist.spark.Cells;
import dev.shortlist.storage.Field;
import java.util.Arrays;

/**
 * Gives each distinct key id (a 128-bit hash) a sequential number, starting at 0.
 *
 * <p>An id stands for a key's text: a hash of its {@link Keys#loose} form and a hash of the text itself, or two zeros for no
 * text. With 128 bits, the chance that any two of a billion keys share an id is below one in 10^20; and every record is
 * a few longs, whatever the keys are.
 */
public final class KeyIds {
    static final int ABSENT = -1;
    private static final long LOOSE_SEED = 0x6964_6669_7273_7400L;
    private static final long EXACT_SEED = 0x6964_7365_636f_6e64L;

    private int[] slots = new int[16];
    private long[] ids = new long[16];
    private int count;

    /** Writes the 128-bit hash of the key in a row's first field to {@code ids[at]} and {@code ids[at + 1]}, and records the key's format in {@code forms}. */
    static void of(Cells row, Field.Type type, Keys keys, KeyForms forms, long[] ids, int at) {
        if (row.isNull(0)) {
            return;
        }
        if (type == Field.Type.INTEGER) {
            ids[at] = keys.hash(row, type, LOOSE_SEED);
            forms.add(row.getLong(0));
        } else {
            String key = row.getString(0);
            String loose = Keys.loose(key);
            ids[at] = Keys.hash(loose, LOOSE_SEED);
            forms.add(key, loose);
        }
        ids[at + 1] = keys.hash(row, type, EXACT_SEED);
    }

    /** The first half of a key's 128-bit id: a hash that is equal for different spellings of the key, such as 123 and 00123. */
    public static long looseHash(String key) {
        return Keys.hash(Keys.loose(key), LOOSE_SEED);
    }

    public static boolean isBlank(long[] ids, int row) {
        return (ids[2 * row] | ids[2 * row + 1]) == 0;
    }

    public int count() {
        return count;
    }

    /** Returns the ids in the order of their numbers, as two longs each. */
    public long[] toArray() {
        return Arrays.copyOf(ids, 2 * count);
    }

    int find(long first, long second) {
        return slots[slot(first, second)] - 1;
    }

    /** Adds an id if it is new, and returns its number. A new id's number is the previous {@link #count}. */
    public int add(long first, long second) {
        int slot = slot(first, second);
        if (slots[slot] != 0) {
            return slots[slot] - 1;
        }
        ids[2 * count] = first;
        ids[2 * count + 1] = second;
        slots[slot] = ++count;
        if (2 * count == slots.length) {
            ids = Arrays.copyOf(ids, 4 * slots.length);
            slots = new int[ids.length];
            for (int number = 0; number < count; number++) {
                slots[slot(ids[2 * number], ids[2 * number + 1])] = number + 1;
            }
        }
        return count - 1;
    }

    private int slot(long first, long second) {
        int slot = (int) second & (slots.length - 1);
        while (slots[slot] != 0 && (ids[2 * slots[slot] - 2] != first || ids[2 * slots[slot] - 1] != second)) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }
}
