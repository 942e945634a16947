package dev.shortlist.drift;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.Serializable;
import java.util.Arrays;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How often each value occurs, in a bounded number of buckets.
 *
 * <p>A bucket is a value's code without its lowest {@code shift} bits, and bits are dropped only until the buckets in
 * use fit. So few values are counted exactly, no range need be known beforehand, and the parts of a column add up to
 * the same histogram however it was split.
 *
 * @param text whether the codes are hashes of categories; otherwise they rise with the numbers
 * @param buckets the buckets in use, in ascending order
 */
public record Histogram(
        @JsonProperty("text") boolean text,
        @JsonProperty("shift") int shift,
        @JsonProperty("buckets") long[] buckets,
        @JsonProperty("counts") long[] counts,
        @JsonProperty("missing") long missing)
        implements Serializable {

    static long code(double number) {
        long bits = Double.doubleToRawLongBits(number + 0.0);
        return bits ^ (bits >> 63 >>> 1);
    }

    /** Counts values, in a table with open addressing. */
    public static final class Builder {
        private final int capacity;
        private boolean text;
        private long[] buckets;
        private long[] counts;
        private int size;
        private int shift;
        private long missing;

        /** @param capacity the maximum number of buckets, which must be a power of two */
        public Builder(int capacity) {
            this.capacity = capacity;
            buckets = new long[4 * capacity];
            counts = new long[4 * capacity];
        }

        /** Counts a number {@code weight} times. NaN counts as a missing value. */
        public void add(double number, long weight) {
            if (Double.isNaN(number)) {
                missing += weight;
            } else {
                count(code(number), weight);
            }
        }

        public void add(@Nullable String category, long weight) {
            text = true;
            if (category == null) {
                missing += weight;
            } else {
                count(category.hashCode() * 0x9e3779b97f4a7c15L, weight);
            }
        }

        public void add(Histogram other) {
            text |= other.text;
            missing += other.missing;
            coarsen(Math.max(shift, other.shift));
            for (int i = 0; i < other.buckets.length; i++) {
                count(other.buckets[i] << other.shift, other.counts[i]);
            }
        }

        public Histogram build() {
            long[] used = IntStream.range(0, counts.length)
                    .filter(slot -> counts[slot] > 0)
                    .mapToLong(slot -> buckets[slot])
                    .sorted()
                    .toArray();
            return new Histogram(
                    text,
                    shift,
                    used,
                    Arrays.stream(used).map(bucket -> counts[slot(bucket)]).toArray(),
                    missing);
        }

        private void count(long code, long weight) {
            put(code >> shift, weight);
            while (size > capacity) {
                coarsen(shift + Math.max(1, idleBits()));
            }
        }

        /** Returns the smallest number of low bits whose removal merges two buckets. */
        private int idleBits() {
            long[] used = build().buckets;
            return IntStream.range(1, used.length)
                    .map(i -> Long.SIZE - Long.numberOfLeadingZeros(used[i] ^ used[i - 1]))
                    .min()
                    .orElse(0);
        }

        private void put(long bucket, long weight) {
            int slot = slot(bucket);
            size += counts[slot] == 0 ? 1 : 0;
            buckets[slot] = bucket;
            counts[slot] += weight;
        }

        private int slot(long bucket) {
            int slot = (int) (bucket * 0xbf58476d1ce4e5b9L >>> (Long.numberOfLeadingZeros(counts.length) + 1));
            while (counts[slot] != 0 && buckets[slot] != bucket) {
                slot = (slot + 1) & (counts.length - 1);
            }
            return slot;
        }

        private void coarsen(int newShift) {
            long[] oldBuckets = buckets;
            long[] oldCounts = counts;
            buckets = new long[oldBuckets.length];
            counts = new long[oldCounts.length];
            size = 0;
            for (int slot = 0; slot < oldCounts.length; slot++) {
                if (oldCounts[slot] > 0) {
                    put(oldBuckets[slot] >> (newShift - shift), oldCounts[slot]);
                }
            }
            shift = newShift;
        }
    }

    /** Returns the count in each of the {@code bins} bins, followed by the count of missing values. */
    long[] binned(int bins, LongToIntFunction binOfCode) {
        long[] binned = new long[bins + 1];
        for (int i = 0; i < buckets.length; i++) {
            binned[binOfCode.applyAsInt(buckets[i] << shift)] += counts[i];
        }
        binned[bins] = missing;
        return binned;
    }
}
