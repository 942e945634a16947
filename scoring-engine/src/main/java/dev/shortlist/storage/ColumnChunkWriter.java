package dev.shortlist.storage;

import dev.shortlist.spark.XxHash;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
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
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * Writes one column of a Parquet row group. A {@link Block} packs values much as Parquet's plain encoding does, so they are copied, and
 * the rest of the work is done a page at a time. The pages use a dictionary until one of them has too many new values.
 * A column that hardly compresses, such as random keys, is not compressed, which spares every later reader that work.
 */
final class ColumnChunkWriter {
    private static final int PAGE_ROWS = 1 << 13;
    private static final int PAGE_BYTES = 1 << 20;
    private static final double FALSE_POSITIVES = 0.001;

    /** A column is compressed if its first page shrinks to less than this share of its size. */
    private static final double WORTH_COMPRESSING = 0.8;

    private record Page(byte[] bytes, int rows, Statistics<?> statistics, Encoding encoding) {}

    private final Field field;
    private final int width;
    private final ColumnDescriptor column;
    private final List<Page> pages = new ArrayList<>();
    private final @Nullable BloomFilter index;
    private final ByteDictionary dictionary = new ByteDictionary(0);
    private final Block values = new Block();
    private final BitSet present = new BitSet();
    private int rows;
    private boolean usesDictionary;

    /** How many of the dictionary's values the pages written so far refer to. */
    private int entries;

    /** @param valuesToIndex the number of values to size the Bloom filter for; 0 for no filter */
    ColumnChunkWriter(Field field, ColumnDescriptor column, long valuesToIndex) {
        this.field = field;
        this.column = column;

        width = field.width();
        usesDictionary = field.type() != Field.Type.BOOLEAN && valuesToIndex == 0;
        index = valuesToIndex == 0
                ? null
                : new BlockSplitBloomFilter(
                        BlockSplitBloomFilter.optimalNumOfBits(valuesToIndex, FALSE_POSITIVES) / Byte.SIZE);
    }

    /** Adds the packed cell that starts at offset {@code at}, and returns the offset just after it. */
    int add(byte[] cells, int at) {
        int end = at + 1;
        if (cells[at] != 0) {
            present.set(rows);
            if (width == 0) {
                int length = lengthAt(cells, end);
                values.add(cells, end, length);
                end += length;
            } else {
                // A block holds every fixed-width value in eight bytes. The page keeps only the low `width` bytes.
                values.addLong(Block.longAt(cells, end));
                values.truncate(values.size() - Long.BYTES + width);
                end += Long.BYTES;
            }
        }
        if (++rows == PAGE_ROWS || values.size() >= PAGE_BYTES) {
            endPage();
        }
        return end;
    }

    void writeTo(ParquetFileWriter file, CodecFactory codecs) throws IOException {
        if (rows > 0) {
            endPage();
        }
        BytesInput first = BytesInput.from(pages.get(0).bytes);
        boolean shrinks = codecs.getCompressor(CompressionCodecName.SNAPPY)
                        .compress(first)
                        .size()
                < WORTH_COMPRESSING * first.size();
        CompressionCodecFactory.BytesInputCompressor codec =
                codecs.getCompressor(shrinks ? CompressionCodecName.SNAPPY : CompressionCodecName.UNCOMPRESSED);
        file.startColumn(column, pages.stream().mapToLong(Page::rows).sum(), codec.getCodecName());
        if (entries > 0) {
            int size = dictionary.start(entries);
            file.writeDictionaryPage(new DictionaryPage(
                    codec.compress(BytesInput.from(dictionary.bytes(), 0, size)), size, entries, Encoding.PLAIN));
        }
        for (Page page : pages) {
            file.writeDataPage(
                    page.rows,
                    page.bytes.length,
                    codec.compress(BytesInput.from(page.bytes)),
                    page.statistics,
                    page.rows,
                    Encoding.RLE,
                    Encoding.RLE,
                    page.encoding);
        }
        if (index != null) {
            file.addBloomFilter(column.getPath()[0], index);
        }
        file.endColumn();
    }

    private void endPage() {
        int[] ids = usesDictionary ? dictionaryIds() : new int[0];

        boolean byDictionary = usesDictionary && ids.length > 0;
        try {
            byte[] page = BytesInput.concat(definitionLevels(), byDictionary ? encoded(ids) : plain())
                    .toByteArray();
            pages.add(new Page(page, rows, statistics(), byDictionary ? Encoding.RLE_DICTIONARY : Encoding.PLAIN));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        values.truncate(0);
        rows = 0;
        present.clear();
    }

    /** Returns the id of each value in the dictionary. It gives up, and ends the use of the dictionary, if too many values are new. */
    private int[] dictionaryIds() {
        byte[] bytes = values.bytes();
        int[] ids = new int[present.cardinality()];
        // A number is so short that a dictionary pays only if it repeats very often.
        int maxDictionarySize = entries + Math.max(1, ids.length / (width == 0 ? 2 : 16));
        for (int i = 0, before = 0, at = 0; i < ids.length && usesDictionary; i++) {
            int length = lengthAt(bytes, at);
            ids[i] = Arrays.equals(bytes, before, at, bytes, at, at + length)
                    ? ids[i - 1]
                    : dictionary.add(bytes, at, length);
            usesDictionary =
                    dictionary.count() <= maxDictionarySize && dictionary.start(dictionary.count()) <= PAGE_BYTES;
            before = at;
            at += length;
        }
        return ids;
    }

    private BytesInput encoded(int[] ids) throws IOException {
        entries = dictionary.count();
        int bits = BytesUtils.getWidthFromMaxInt(entries - 1);
        RunLengthBitPackingHybridEncoder runs = new RunLengthBitPackingHybridEncoder(
                bits, Long.SIZE, PAGE_BYTES, HeapByteBufferAllocator.getInstance());
        for (int id : ids) {
            runs.writeInt(id);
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

    /** Encodes which rows have a value as Parquet's definition levels: their length in bytes, then one run if all rows have one, or else a bit each. */
    private BytesInput definitionLevels() {
        boolean all = present.cardinality() == rows;
        byte[] bits = all ? new byte[] {1} : Arrays.copyOf(present.toByteArray(), (rows + 7) / Byte.SIZE);
        BytesInput run = BytesInput.concat(
                BytesInput.fromUnsignedVarInt(all ? rows << 1 : bits.length << 1 | 1), BytesInput.from(bits));
        return BytesInput.concat(BytesInput.fromInt((int) run.size()), run);
    }

    /** Returns the page's lowest and highest value, and adds its values to the Bloom filter. */
    private Statistics<?> statistics() {
        Statistics<?> statistics = Statistics.createStats(column.getPrimitiveType());
        statistics.incrementNumNulls(rows - present.cardinality());
        byte[] bytes = values.bytes();
        int lowest = 0;
        int highest = 0;
        for (int at = 0; at < values.size(); at += lengthAt(bytes, at)) {
            if (width != Long.BYTES && field.type() != Field.Type.TEXT) {
                update(statistics, at);
            } else if (compare(at, highest) > 0) {
                highest = at;
            } else if (compare(at, lowest) < 0) {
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

    /** Orders two texts, or two values of eight bytes, as Parquet's statistics do. */
    private int compare(int left, int right) {
        byte[] bytes = values.bytes();
        if (field.type() == Field.Type.TEXT) {
            return Arrays.compareUnsigned(
                    bytes,
                    left + Integer.BYTES,
                    left + lengthAt(bytes, left),
                    bytes,
                    right + Integer.BYTES,
                    right + lengthAt(bytes, right));
        } else if (field.type() == Field.Type.DOUBLE) {
            return Double.compare(
                    Double.longBitsToDouble(Block.longAt(bytes, left)),
                    Double.longBitsToDouble(Block.longAt(bytes, right)));
        }
        return Long.compare(Block.longAt(bytes, left), Block.longAt(bytes, right));
    }

    private int lengthAt(byte[] bytes, int at) {
        return width == 0 ? Integer.BYTES + Block.intAt(bytes, at) : width;
    }

    /** The hash that Parquet specifies for its Bloom filters. */
    private long hash(int from, int length) {
        return XxHash.of(values.bytes(), from, length, 0);
    }
}
