package dev.shortlist.campaign.join;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.shortlist.key.KeyForms;
import dev.shortlist.key.KeyScanner;
import dev.shortlist.spark.Cells;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import org.apache.spark.TaskContext;

/**
 * Packs records for a {@link KeyJoin}. A record is its size, the hash of its key's loose form, the key's length, the key's text, and then
 * a payload that the caller appends to the block that {@code add} returns. Spaces around a key are dropped, since version 0.1.0 stored some.
 */
public final class KeyWriter {
    /** A Spark local property for tests: how many bits of each hash to keep, so that different keys collide. */
    public static final String HASH_BITS = "shortlist.keyHashBits";

    private static final int HEADER = 3 * Integer.BYTES;

    private final KeyScanner scanner;
    private final int mask;
    private final Block records = new Block(1 << 16);
    private final Block text = new Block();
    private int open = -1;
    private int keyed;
    private int keyless;
    private TextTally errors = new TextTally();

    KeyWriter(KeyForms forms) {
        scanner = new KeyScanner(forms);
        mask = (int)
                ((1L << Integer.parseInt(requireNonNullElse(TaskContext.get().getLocalProperty(HASH_BITS), "32"))) - 1);
    }

    /** Starts a record. A blank key is only counted, and its payload is thrown away. */
    public Block add(byte[] utf8, int from, int to) {
        int start = from;
        int end = to;
        while (start < end && utf8[start] == ' ') {
            start++;
        }
        while (start < end && utf8[end - 1] == ' ') {
            end--;
        }
        if (start == end) {
            keyless++;
            return new Block(0);
        }
        return start((int) scanner.scan(utf8, start, end) & mask, utf8, start, end);
    }

    public Block add(long key) {
        text.truncate(0);
        text.addDigits(key);
        return add(text.bytes(), 0, text.size());
    }

    public Block add(String key) {
        byte[] bytes = key.getBytes(UTF_8);
        return add(bytes, 0, bytes.length);
    }

    /** Starts a record whose key is in a row's first field, as a text, a whole number or a null. */
    Block add(Field.Type type, Cells row) {
        text.truncate(0);
        text.addText(type, row, 0);
        return add(text.bytes(), 0, text.size());
    }

    /** Starts a record whose key's hash is known. */
    Block start(int hash, byte[] utf8, int from, int to) {
        close();
        keyed++;
        open = records.size();
        records.addInt(0);
        records.addInt(hash);
        records.addInt(to - from);
        records.add(utf8, from, to - from);
        return records;
    }

    void noteError(String error) {
        errors.add(error);
    }

    int size() {
        return records.size();
    }

    /** Returns the records that were added since the last call. */
    KeyedRecords.Chunk take() {
        close();
        KeyedRecords.Chunk chunk = new KeyedRecords.Chunk(records.toArray(), keyed, keyless, errors);
        records.truncate(0);
        open = -1;
        keyed = 0;
        keyless = 0;
        errors = new TextTally();
        return chunk;
    }

    private void close() {
        if (open >= 0) {
            records.setInt(open, records.size() - open);
        }
    }

    /** Returns where the record that starts at {@code at} ends. */
    static int end(byte[] records, int at) {
        return at + Block.intAt(records, at);
    }

    static int hash(byte[] records, int at) {
        return Block.intAt(records, at + Integer.BYTES);
    }

    static int keyStart(int at) {
        return at + HEADER;
    }

    static int keyEnd(byte[] records, int at) {
        return at + HEADER + Block.intAt(records, at + 2 * Integer.BYTES);
    }
}
