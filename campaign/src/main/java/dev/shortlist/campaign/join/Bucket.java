package dev.shortlist.campaign.join;

import dev.shortlist.key.Keys;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.ByteDictionary;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** Some of the keys of a {@link KeyJoin}, numbered from 0, each with all its records from every side. */
public final class Bucket {
    private static final int[] NO_KEYS = {};

    private final List<byte[]> blocks;
    private final ByteDictionary keys;

    /** By record, counted from 1: its block, its offset there, and the previous record of its side and key, or 0. */
    private final int[] blockOf;

    private final int[] offsetOf;
    private final int[] previous;

    /** By side and key, the last record, or 0. */
    private final int[][] last;

    /** Gathers blocks of the records that a {@link KeyWriter} packed. */
    static final class Builder {
        private final int sideCount;
        private final List<byte[]> blocks = new ArrayList<>();
        private final List<Integer> sides = new ArrayList<>();
        private int records;

        Builder(int sideCount) {
            this.sideCount = sideCount;
        }

        Builder add(int side, byte[] block) {
            blocks.add(block);
            sides.add(side);
            for (int at = 0; at < block.length; at = KeyWriter.end(block, at)) {
                records++;
            }
            return this;
        }

        Bucket build() {
            return new Bucket(this);
        }
    }

    private Bucket(Builder all) {
        blocks = all.blocks;
        keys = new ByteDictionary(all.records / 2);
        blockOf = new int[all.records + 1];
        offsetOf = new int[blockOf.length];
        previous = new int[blockOf.length];
        last = new int[all.sideCount][all.records];
        for (int number = 0, record = 1; number < blocks.size(); number++) {
            byte[] block = blocks.get(number);
            int[] lastOfSide = last[all.sides.get(number)];
            for (int at = 0; at < block.length; at = KeyWriter.end(block, at), record++) {
                int start = KeyWriter.keyStart(at);
                int key = keys.add(KeyWriter.hash(block, at), block, start, KeyWriter.keyEnd(block, at) - start);
                blockOf[record] = number;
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

    /** Whether this is the empty key, which gathers the rows of a source that have no key. */
    public boolean isBlank(int key) {
        return keys.start(key) == keys.start(key + 1);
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

    /** Returns the other keys that match this key loosely, such as 00123 for 123. */
    public int[] otherSpellings(int key) {
        if (keys.nextWithSameHash(key) == key || isBlank(key)) {
            return NO_KEYS;
        }
        String loose = Keys.loose(text(key));
        return IntStream.iterate(keys.nextWithSameHash(key), other -> other != key, keys::nextWithSameHash)
                .filter(other -> !isBlank(other) && Keys.loose(text(other)).equals(loose))
                .toArray();
    }

    /** Starts a new record with a key of the first side. */
    Block startRecord(int key, KeyWriter out) {
        int record = last[0][key];
        return out.start(
                KeyWriter.hash(blocks.get(blockOf[record]), offsetOf[record]),
                keys.bytes(),
                keys.start(key),
                keys.start(key + 1));
    }

    private ByteBuffer payload(int record) {
        byte[] block = blocks.get(blockOf[record]);
        return Block.reader(block, KeyWriter.keyEnd(block, offsetOf[record]), KeyWriter.end(block, offsetOf[record]));
    }
}
