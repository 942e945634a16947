package dev.shortlist.run.rank;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.shortlist.key.Keys;
import dev.shortlist.spark.XxHash;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Scored rows as they wait to be ranked: a file of blocks, each a length and then whole records. A record is its sort
 * key, the hash of its key, the length of its column values (cells), and those values, the key first.
 */
public final class StagedRecords {
    /** The sort key of a rejected row, which is written with the scored rows only for the duplicate-key check. No finite score has this sort key. */
    public static final long REJECTED = Long.MAX_VALUE;

    static final int HEADER = 2 * Long.BYTES + Integer.BYTES;

    /** Visits each record in place, without copying it. */
    interface Visitor {
        void visit(byte[] records, int at);
    }

    private StagedRecords() {}

    /** Converts a score to its sort key, called its order: the better the score, the lower the number. */
    public static long order(double score, boolean ascending) {
        long bits = Double.doubleToRawLongBits(score);
        long rising = bits ^ (bits >> 63 >>> 1);
        return ascending ? rising : ~rising;
    }

    static double score(long order, boolean ascending) {
        long rising = ascending ? order : ~order;
        return Double.longBitsToDouble(rising ^ (rising >> 63 >>> 1));
    }

    /** Writes a record's header. The caller then adds the column values and calls {@link #finish}. */
    public static int start(Block block, long order, long hash) {
        int at = block.size();
        block.addLong(order);
        block.addLong(hash);
        block.addInt(0);
        return at;
    }

    /** Stores the key's hash in the record's header. The key's value must already be written. */
    public static void hashKey(Block block, int at, Field key, Keys keys) {
        int value = at + HEADER + 1;
        block.setLong(
                at + Long.BYTES,
                key.type() == Field.Type.INTEGER
                        ? keys.hash(Block.longAt(block.bytes(), value), Keys.TIE_SEED)
                        : XxHash.of(
                                block.bytes(),
                                value + Integer.BYTES,
                                Block.intAt(block.bytes(), value),
                                Keys.TIE_SEED));
    }

    public static void finish(Block block, int at) {
        block.setInt(at + 2 * Long.BYTES, block.size() - at - HEADER);
    }

    static long order(byte[] records, int at) {
        return Block.longAt(records, at);
    }

    public static void setOrder(Block block, int at, long order) {
        block.setLong(at, order);
    }

    public static long hash(byte[] records, int at) {
        return Block.longAt(records, at + Long.BYTES);
    }

    public static int length(byte[] records, int at) {
        return HEADER + Block.intAt(records, at + 2 * Long.BYTES);
    }

    /** Returns the length in bytes of the encoded key that starts at offset {@code cell}. */
    static int keyLength(byte[] records, int cell, Field key) {
        return 1 + (key.type() == Field.Type.INTEGER ? Long.BYTES : Integer.BYTES + Block.intAt(records, cell + 1));
    }

    /** The text of a record's key. */
    public static String key(byte[] records, int at, Field key) {
        int cell = at + HEADER;
        return key.type() == Field.Type.INTEGER
                ? Long.toString(Block.longAt(records, cell + 1))
                : new String(records, cell + 1 + Integer.BYTES, Block.intAt(records, cell + 1), UTF_8);
    }

    /** Compares two records by sort key (score), then by key hash, then by the UTF-8 bytes of the key's text. */
    static int compare(byte[] left, int leftAt, byte[] right, int rightAt, Field key) {
        int byOrder = Long.compare(order(left, leftAt), order(right, rightAt));
        int byPlace = byOrder != 0 ? byOrder : Long.compare(hash(left, leftAt), hash(right, rightAt));
        return byPlace != 0
                ? byPlace
                : Arrays.compareUnsigned(
                        key(left, leftAt, key).getBytes(UTF_8),
                        key(right, rightAt, key).getBytes(UTF_8));
    }

    public static void write(Block block, DataOutputStream out) throws IOException {
        out.writeInt(block.size());
        out.write(block.bytes(), 0, block.size());
    }

    /** Reads files of unranked records one after another, a block of records at a time. */
    static final class Reader implements AutoCloseable {
        private final Folder folder;
        private final Iterator<String> files;
        private String file = "";
        private @Nullable DataInputStream in;
        private long left;
        private byte[] buffer = {};

        Reader(Folder folder, Iterator<String> files) {
            this.folder = folder;
            this.files = files;
        }

        /** Visits the records of the next block; false if there is none. */
        boolean next(Visitor visitor) {
            while (left == 0) {
                close();
                if (!files.hasNext()) {
                    return false;
                }
                file = files.next();
                left = folder.size(file);
                in = folder.open(file);
            }
            int size = folder.io(file, () -> {
                int length = requireNonNull(in).readInt();
                buffer = buffer.length < length ? new byte[length] : buffer;
                in.readFully(buffer, 0, length);
                return length;
            });
            left -= Integer.BYTES + size;
            for (int at = 0; at < size; at += length(buffer, at)) {
                visitor.visit(buffer, at);
            }
            return true;
        }

        @Override
        public void close() {
            com.google.common.io.Closeables.closeQuietly(in);
            in = null;
        }
    }
}
