package dev.shortlist.campaign.join;

import com.google.common.primitives.Ints;
import dev.shortlist.key.Keys;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.ByteDictionary;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import scala.Tuple2;

/** Some of the keys of a {@link KeyJoin}, numbered from 0, each with all its records from every side. */
public final class Bucket {
    private static final int[] NO_KEYS = {};
    private static final int REGIONS = 128;

    private final byte[] records;
    private final ByteDictionary keys;

    /** For each record, its offset in {@link #records}. Records are numbered from 1, so that 0 can mean no record. */
    private final int[] offsetOf;

    /** For each record, the number of the previous record with the same side and key, or 0. So a key's records form a linked list. */
    private final int[] previous;

    /** For each side and key, the number of the last record, which heads the linked list; 0 if the side lacks the key. */
    private final int[][] last;

    /**
     * Sorts the records by their {@link ByteDictionary#regionOf region} and side, and numbers their keys in that order.
     *
     * @param blocks the records that a {@link KeyWriter} packed, each block with the number of its side
     */
    Bucket(int sides, List<Tuple2<Integer, byte[]>> blocks) {
        int[] ends = new int[REGIONS * sides + 1];
        int count = 0;
        for (Tuple2<Integer, byte[]> block : blocks) {
            byte[] own = block._2();
            for (int at = 0; at < own.length; at = KeyWriter.end(own, at), count++) {
                ends[ByteDictionary.regionOf(KeyWriter.hash(own, at), REGIONS) * sides + block._1() + 1] +=
                        KeyWriter.end(own, at) - at;
            }
        }
        Arrays.parallelPrefix(ends, Math::addExact);
        records = new byte[ends[ends.length - 1]];
        for (Tuple2<Integer, byte[]> block : blocks) {
            byte[] own = block._2();
            for (int at = 0; at < own.length; at = KeyWriter.end(own, at)) {
                int group = ByteDictionary.regionOf(KeyWriter.hash(own, at), REGIONS) * sides + block._1();
                System.arraycopy(own, at, records, ends[group], KeyWriter.end(own, at) - at);
                ends[group] += KeyWriter.end(own, at) - at;
            }
        }
        keys = new ByteDictionary(count + 1);
        offsetOf = new int[count + 1];
        previous = new int[count + 1];
        last = new int[sides][count];
        for (int group = 0, at = 0, record = 1; at < records.length; group++) {
            int[] lastOfSide = last[group % sides];
            for (; at < ends[group]; at = KeyWriter.end(records, at), record++) {
                int start = KeyWriter.keyStart(at);
                int key = keys.add(KeyWriter.hash(records, at), records, start, KeyWriter.keyEnd(records, at) - start);
                offsetOf[record] = at;
                previous[record] = lastOfSide[key];
                lastOfSide[key] = record;
            }
        }
    }

    /** Returns how many distinct keys the bucket has. */
    public int keys() {
        return keys.count();
    }

    public int sides() {
        return last.length;
    }

    public String text(int key) {
        return keys.text(key);
    }

    public boolean has(int side, int key) {
        return last[side][key] != 0;
    }

    /** Returns the payload of one record of a key that the side has. */
    public ByteBuffer any(int side, int key) {
        return payload(last[side][key]);
    }

    /** Returns the payloads of a key's records on one side, in no particular order. */
    public Iterable<ByteBuffer> records(int side, int key) {
        return () -> new Iterator<>() {
            private int record = last[side][key];

            @Override
            public boolean hasNext() {
                return record != 0;
            }

            @Override
            public ByteBuffer next() {
                ByteBuffer payload = payload(record);
                record = previous[record];
                return payload;
            }
        };
    }

    /** Returns the keys that a side has, by their hashes. Buckets are ranges of hashes, so the order of all the keys is the same for any number of buckets. */
    public int[] inHashOrder(int side) {
        long[] sorted = IntStream.range(0, keys())
                .filter(key -> has(side, key))
                .mapToLong(key ->
                        (long) (KeyWriter.hash(records, offsetOf[last[side][key]]) ^ Integer.MIN_VALUE) << Integer.SIZE
                                | key)
                .sorted()
                .toArray();
        List<Integer> order =
                Ints.asList(Arrays.stream(sorted).mapToInt(both -> (int) both).toArray());
        for (int from = 0, to = 1; to <= sorted.length; to++) {
            if (to == sorted.length || sorted[to] >> Integer.SIZE != sorted[from] >> Integer.SIZE) {
                if (to - from > 1) {
                    order.subList(from, to).sort(Comparator.comparing(this::text));
                }
                from = to;
            }
        }
        return Ints.toArray(order);
    }

    /** Returns the other keys that match this key loosely, such as 00123 for 123. */
    public int[] otherSpellings(int key) {
        if (keys.nextWithSameHash(key) == key) {
            return NO_KEYS;
        }
        String loose = Keys.loose(text(key));
        return IntStream.iterate(keys.nextWithSameHash(key), other -> other != key, keys::nextWithSameHash)
                .filter(other -> Keys.loose(text(other)).equals(loose))
                .toArray();
    }

    /** Starts a new record with a key of the first side. */
    Block startRecord(int key, KeyWriter out) {
        return out.start(
                KeyWriter.hash(records, offsetOf[last[0][key]]), keys.bytes(), keys.start(key), keys.start(key + 1));
    }

    private ByteBuffer payload(int record) {
        return Block.reader(
                records, KeyWriter.keyEnd(records, offsetOf[record]), KeyWriter.end(records, offsetOf[record]));
    }
}
