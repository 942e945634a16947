package dev.shortlist.storage;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * Writes one column of a Parquet row group. A {@link Block} packs values much as Parquet's plain encoding does, so they are copied, and
 * the rest of the work is done a page at a time. The pages use a dictionary until one of them is mostly new values.
 */
final class ColumnChunkWriter {
    private static final int PAGE_ROWS = 1 << 13;
    private static final int PAGE_BYTES = 1 << 20;
    private static final double FALSE_POSITIVES = 0.001;

    private final Field field;
    private final int width;
    private final ColumnDescriptor column;
    private final ColumnChunkPageWriteStore pages;
    private final @Nullable BloomFilter index;
    private final ByteDictionary dictionary = new ByteDictionary(0);
    private final Block values = new Block();
    private final BitSet nulls = new BitSet();
    private int rows;
    private boolean usesDictionary;

    /** How many of the dictionary's values the pages written so far refer to. */
    private int entries;

    /** @param valuesToIndex the number of values to size the Bloom filter for; 0 for no filter */
    ColumnChunkWriter(Field field, ColumnDescriptor column, ColumnChunkPageWriteStore pages, long valuesToIndex) {
        this.field = field;
        this.column = column;
        this.pages = pages;
        width = field.width();
        usesDictionary = field.type() != Field.Type.BOOLEAN && valuesToIndex == 0;
        index = valuesToIndex == 0
                ? null
                : new BlockSplitBloomFilter(
                        BlockSplitBloomFilter.optimalNumOfBits(valuesToIndex, FALSE_POSITIVES) / Byte.SIZE);
    }

    /** Adds the packed cell that starts at offset {@code at}, and returns the offset just after it. */
    int add(byte[] cells, int at) throws IOException {
        int end = at + 1;
        if (cells[at] == 0) {
            nulls.set(rows);
        } else if (width == 0) {
            int length = lengthAt(cells, end);
            values.add(cells, end, length);
            end += length;
        } else {
            values.addLong(Block.longAt(cells, end));
            values.truncate(values.size() - Long.BYTES + width);
            end += Long.BYTES;
        }
        if (++rows == PAGE_ROWS || values.size() >= PAGE_BYTES) {
            endPage();
        }
        return end;
    }

    void finish() throws IOException {
        if (rows > 0) {
            endPage();
        }
        if (entries > 0) {
            BytesInput known = BytesInput.from(dictionary.bytes(), 0, dictionary.start(entries));
            pages.getPageWriter(column).writeDictionaryPage(new DictionaryPage(known, entries, Encoding.PLAIN));
        }
        if (index != null) {
            pages.getBloomFilterWriter(column).writeBloomFilter(index);
        }
    }

    private void endPage() throws IOException {
        int[] numbers = usesDictionary ? numberValues() : new int[0];
        usesDictionary &= dictionary.count() - entries <= numbers.length * 3 / 4
                && dictionary.start(dictionary.count()) <= PAGE_BYTES;
        boolean numbered = usesDictionary && numbers.length > 0;
        pages.getPageWriter(column)
                .writePage(
                        BytesInput.concat(definitionLevels(), numbered ? encoded(numbers) : plain()),
                        rows,
                        rows,
                        statistics(),
                        Encoding.RLE,
                        Encoding.RLE,
                        numbered ? Encoding.RLE_DICTIONARY : Encoding.PLAIN);
        values.truncate(0);
        rows = 0;
        nulls.clear();
    }

    private int[] numberValues() {
        byte[] bytes = values.bytes();
        int[] numbers = new int[rows - nulls.cardinality()];
        for (int i = 0, before = 0, at = 0; i < numbers.length; i++) {
            int length = lengthAt(bytes, at);
            numbers[i] = Arrays.equals(bytes, before, at, bytes, at, at + length)
                    ? numbers[i - 1]
                    : dictionary.add((int) hash(at, length), bytes, at, length);
            before = at;
            at += length;
        }
        return numbers;
    }

    private BytesInput encoded(int[] numbers) throws IOException {
        entries = dictionary.count();
        int bits = BytesUtils.getWidthFromMaxInt(entries - 1);
        RunLengthBitPackingHybridEncoder runs = new RunLengthBitPackingHybridEncoder(
                bits, Long.SIZE, PAGE_BYTES, HeapByteBufferAllocator.getInstance());
        for (int number : numbers) {
            runs.writeInt(number);
        }
        return BytesInput.concat(BytesInput.from(new byte[] {(byte) bits}), runs.toBytes());
    }

    private BytesInput plain() {
        if (field.type() != Field.Type.BOOLEAN) {
            return BytesInput.from(values.bytes(), 0, values.size());
        }
        byte[] bits = new byte[(values.size() + 7) / Byte.SIZE];
        for (int i = 0; i < values.size(); i++) {
            bits[i / Byte.SIZE] |= (byte) (values.bytes()[i] << (i % Byte.SIZE));
        }
        return BytesInput.from(bits);
    }

    /** Encodes which rows have a value as Parquet's run-length definition levels: the length in bytes, then a count and a bit for each run. */
    private BytesInput definitionLevels() throws IOException {
        ByteArrayOutputStream runs = new ByteArrayOutputStream();
        for (int row = 0; row < rows; ) {
            boolean present = !nulls.get(row);
            int next = present ? nulls.nextSetBit(row) : nulls.nextClearBit(row);
            int end = next < 0 ? rows : next;
            BytesUtils.writeUnsignedVarInt((end - row) << 1, runs);
            runs.write(present ? 1 : 0);
            row = end;
        }
        return BytesInput.concat(BytesInput.fromInt(runs.size()), BytesInput.from(runs.toByteArray()));
    }

    /** Returns the page's lowest and highest value, and adds its values to the Bloom filter. */
    private Statistics<?> statistics() {
        Statistics<?> statistics = Statistics.createStats(column.getPrimitiveType());
        statistics.incrementNumNulls(nulls.cardinality());
        byte[] bytes = values.bytes();
        int lowest = 0;
        int highest = 0;
        for (int at = 0; at < values.size(); at += lengthAt(bytes, at)) {
            if (field.type() != Field.Type.TEXT) {
                update(statistics, at);
            } else if (compareTexts(at, highest) > 0) {
                highest = at;
            } else if (compareTexts(at, lowest) < 0) {
                lowest = at;
            }
            if (index != null) {
                index.insertHash(width == 0 ? hash(at + Integer.BYTES, Block.intAt(bytes, at)) : hash(at, width));
            }
        }
        if (values.size() > 0) {
            update(statistics, lowest);
            update(statistics, highest);
        }
        return statistics;
    }

    private void update(Statistics<?> statistics, int at) {
        byte[] bytes = values.bytes();
        switch (column.getPrimitiveType().getPrimitiveTypeName()) {
            case INT64 -> statistics.updateStats(Block.longAt(bytes, at));
            case DOUBLE -> statistics.updateStats(Double.longBitsToDouble(Block.longAt(bytes, at)));
            case INT32 -> statistics.updateStats(Block.intAt(bytes, at));
            case FLOAT -> statistics.updateStats(Float.intBitsToFloat(Block.intAt(bytes, at)));
            case BOOLEAN -> statistics.updateStats(bytes[at] != 0);
            default ->
                statistics.updateStats(Binary.fromReusedByteArray(bytes, at + Integer.BYTES, Block.intAt(bytes, at)));
        }
    }

    private int compareTexts(int left, int right) {
        byte[] bytes = values.bytes();
        return Arrays.compareUnsigned(
                bytes,
                left + Integer.BYTES,
                left + lengthAt(bytes, left),
                bytes,
                right + Integer.BYTES,
                right + lengthAt(bytes, right));
    }

    private int lengthAt(byte[] bytes, int at) {
        return width == 0 ? Integer.BYTES + Block.intAt(bytes, at) : width;
    }

    /** The hash that Parquet specifies for its Bloom filters. */
    private long hash(int from, int length) {
        return Block.hash(values.bytes(), from, length, 0);
    }
}
