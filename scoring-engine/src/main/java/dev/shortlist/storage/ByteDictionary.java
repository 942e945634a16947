package dev.shortlist.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.IntMath;
import dev.shortlist.spark.XxHash;
import java.util.Arrays;

/**
 * Numbers distinct strings of bytes from 0, in the order in which they are first added. The hash only finds the candidates, and the bytes
 * decide, so two different values never share a number.
 */
public final class ByteDictionary {
    private final Block values;

    /** An open-addressing table with a slot for each distinct hash. A slot's high 32 bits are the hash, and its low 32 bits a value's number plus one. */
    private long[] slots;

    private int[] starts;

    /** The values that share a hash form a ring, in which each points to the next. */
    private int[] sameHash;

    private int count;

    /** @param expected how many values fit before the tables have to grow */
    public ByteDictionary(int expected) {
        values = new Block(Long.BYTES * expected);
        slots = new long[IntMath.ceilingPowerOfTwo(Math.max(expected, 8)) * 2];
        sameHash = new int[slots.length / 2];
        starts = new int[sameHash.length + 1];
    }

    /** Adds a value if it is new, and returns its number. */
    public int add(byte[] bytes, int from, int length) {
        return add((int) XxHash.of(bytes, from, length, 0), bytes, from, length);
    }

    /** Adds a value by the caller's own hash, and returns its number. Equal values must come with equal hashes. */
    public int add(int hash, byte[] bytes, int from, int length) {
        int slot = slotOf(hash);
        int first = (int) slots[slot] - 1;
        if (first < 0) {
            slots[slot] = (long) hash << Integer.SIZE | (count + 1);
            sameHash[count] = count;
        } else {
            int known = first;
            do {
                if (Arrays.equals(values.bytes(), starts[known], starts[known + 1], bytes, from, from + length)) {
                    return known;
                }
                known = sameHash[known];
            } while (known != first);
            sameHash[count] = sameHash[first];
            sameHash[first] = count;
        }
        values.add(bytes, from, length);
        starts[++count] = values.size();
        if (count == sameHash.length) {
            grow();
        }
        return count - 1;
    }

    public int count() {
        return count;
    }

    /** Returns the array that holds all the values, one after another. */
    public byte[] bytes() {
        return values.bytes();
    }

    /** Returns where a value starts in {@link #bytes}, which is also where the value before it ends. */
    public int start(int number) {
        return starts[number];
    }

    /** Returns a value as UTF-8 text. */
    public String text(int number) {
        return new String(values.bytes(), starts[number], starts[number + 1] - starts[number], UTF_8);
    }

    /** Returns the number of another value with the same hash, or {@code number} itself if there is none. Repeated calls visit every such value in a circle. */
    public int nextWithSameHash(int number) {
        return sameHash[number];
    }

    /** Splits the hash table into equal regions, and returns the one that a hash falls in. Adding values region by region keeps the table in the processor's cache. */
    public static int regionOf(int hash, int regions) {
        return (int) (Integer.toUnsignedLong(hash * 0x9e3779b9) * regions >>> Integer.SIZE);
    }

    private int slotOf(int hash) {
        int slot = regionOf(hash, slots.length);
        while (slots[slot] != 0 && (int) (slots[slot] >>> Integer.SIZE) != hash) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[2 * old.length];
        for (long entry : old) {
            if (entry != 0) {
                slots[slotOf((int) (entry >>> Integer.SIZE))] = entry;
            }
        }
        sameHash = Arrays.copyOf(sameHash, old.length);
        starts = Arrays.copyOf(starts, old.length + 1);
    }
}
