package dev.shortlist.storage;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.BitSet;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * One row group's column of whole numbers, doubles or text that has no dictionary. A {@link Block} packs such values just as
 * Parquet's plain encoding does, so they are copied, and the rest of the work is done a page at a time.
 */
final class PlainColumn implements RowWriter.ColumnSink {
    private static final int PAGE_BYTES = 1 << 20;
    private static final double FALSE_POSITIVES = 0.001;

    private final Field.Type type;
    private final ColumnDescriptor column;
    private final ColumnChunkPageWriteStore pages;
    private final int pageRows;
    private final @Nullable BloomFilter index;
    private final Block values = new Block();
    private final BitSet nulls = new BitSet();
    private int rows;

    /** @param valuesToIndex the number of values to size the Bloom filter for; 0 for no filter */
    PlainColumn(
            Field.Type type,
            ColumnDescriptor column,
            ColumnChunkPageWriteStore pages,
            int pageRows,
            long valuesToIndex) {
        this.type = type;
        this.column = column;
        this.pages = pages;
        this.pageRows = pageRows;
        index = valuesToIndex == 0
                ? null
                : new BlockSplitBloomFilter(
                        BlockSplitBloomFilter.optimalNumOfBits(valuesToIndex, FALSE_POSITIVES) / Byte.SIZE);
    }

    static boolean takes(Field.Type type) {
        return type == Field.Type.INTEGER || type == Field.Type.DOUBLE || type == Field.Type.TEXT;
    }

    @Override
    public int add(byte[] cells, int at) throws IOException {
        int end = at + 1;
        if (cells[at] == 0) {
            nulls.set(rows);
        } else if (type == Field.Type.TEXT) {
            int length = Integer.BYTES + Block.intAt(cells, end);
            values.add(cells, end, length);
            end += length;
        } else {
            values.addLong(Block.longAt(cells, end));
            end += Long.BYTES;
        }
        if (++rows == pageRows || values.size() >= PAGE_BYTES) {
            endPage();
        }
        return end;
    }

    @Override
    public void finish() throws IOException {
        if (rows > 0) {
            endPage();
        }

        if (index != null) {
            pages.getBloomFilterWriter(column).writeBloomFilter(index);
        }
    }

    private void endPage() throws IOException {
        Statistics<?> statistics = Statistics.createStats(column.getPrimitiveType());
        statistics.incrementNumNulls(nulls.cardinality());
        if (type == Field.Type.TEXT) {
            indexTexts(statistics);
        } else {
            indexNumbers(statistics);
        }
        pages.getPageWriter(column)
                .writePage(
                        BytesInput.concat(definitionLevels(), BytesInput.from(values.bytes(), 0, values.size())),
                        rows,
                        rows,
                        statistics,
                        Encoding.RLE,
                        Encoding.RLE,
                        Encoding.PLAIN);
        values.truncate(0);
        rows = 0;
        nulls.clear();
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

    private void indexNumbers(Statistics<?> statistics) {
        for (int at = 0; at < values.size(); at += Long.BYTES) {
            long bits = Block.longAt(values.bytes(), at);
            if (type == Field.Type.DOUBLE) {
                statistics.updateStats(Double.longBitsToDouble(bits));
            } else {
                statistics.updateStats(bits);
            }
            if (index != null) {
                index.insertHash(index.hash(bits));
            }
        }
    }

    private void indexTexts(Statistics<?> statistics) {
        for (int at = 0; at < values.size(); at += Integer.BYTES + Block.intAt(values.bytes(), at)) {
            Binary text =
                    Binary.fromReusedByteArray(values.bytes(), at + Integer.BYTES, Block.intAt(values.bytes(), at));
            statistics.updateStats(text);
            if (index != null) {
                index.insertHash(index.hash(text));
            }
        }
    }
}
