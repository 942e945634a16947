package dev.shortlist.storage;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.jspecify.annotations.Nullable;

/**
 * Walks down one column of a Parquet row group that Shortlist wrote. The current value is read where it lies in its page, so no object is
 * made for it, and a page that no row needs is not decompressed.
 */
public final class ColumnCursor {
    private static final byte[] BOOLEANS = {0, 1};

    private final Field field;
    private final int width;
    private final boolean optional;
    private final PageReader pages;
    private byte[] dictionary = {};
    private int[] dictionaryOffsets = {};
    private @Nullable Object[] entryValues = {};

    private byte[] page = {};
    private long pageEnd;

    /** Where the page's next plain value starts. For booleans, this counts bits. */
    private int nextValue;

    private @Nullable RunLengthBitPackingHybridDecoder levels;
    private @Nullable RunLengthBitPackingHybridDecoder dictionaryIds;
    private long row = -1;
    private boolean present;
    private int entry;
    private byte[] bytes = {};
    private int at;

    ColumnCursor(Field field, boolean optional, PageReader pages) throws IOException {
        this.field = field;
        this.optional = optional;
        this.pages = pages;
        width = field.width();
        DictionaryPage known = pages.readDictionaryPage();
        if (known != null) {
            dictionary = known.getBytes().toByteArray();
            dictionaryOffsets = new int[known.getDictionarySize()];
            Arrays.setAll(dictionaryOffsets, i -> i == 0 ? 0 : after(dictionary, dictionaryOffsets[i - 1]));
            entryValues = new Object[dictionaryOffsets.length];
        }
    }

    public boolean isNull() {
        return !present;
    }

    /** Returns the bits of a value that is not text, as a {@link Block} packs them. */
    public long bits() {
        return width == Long.BYTES
                ? Block.longAt(bytes, at)
                : width == Integer.BYTES ? Block.intAt(bytes, at) : bytes[at];
    }

    public double number() {
        return Double.longBitsToDouble(bits());
    }

    /** Returns the array that holds a text's UTF-8 bytes, from {@link #start} on. */
    public byte[] bytes() {
        return bytes;
    }

    public int start() {
        return at + Integer.BYTES;
    }

    public int length() {
        return Block.intAt(bytes, at);
    }

    /** Returns the value as the object that {@link Field.Type} names. The rows that share an entry of the dictionary share one object. */
    public @Nullable Object value() {
        if (!present || dictionaryIds == null) {
            return present ? decoded() : null;
        }
        if (entryValues[entry] == null) {
            entryValues[entry] = decoded();
        }
        return entryValues[entry];
    }

    public void addTo(Block block) {
        if (present && width == 0) {
            block.addCell(bytes, start(), length());
        } else {
            block.addCellIf(present, present ? bits() : 0);
        }
    }

    /** Appends the UTF-8 bytes of a text or the digits of a whole number, and nothing for a null. */
    public void addTextTo(Block block) {
        if (present && width == 0) {
            block.add(bytes, start(), length());
        } else if (present) {
            block.addDigits(bits());
        }
    }

    /** Moves down to a row of the row group. */
    void moveTo(long target) throws IOException {
        while (target >= pageEnd) {
            turnPage(target);
        }
        for (; row < target; row++) {
            present = levels == null || levels.readInt() != 0;
            if (present) {
                readValue();
            }
        }
    }

    private void readValue() throws IOException {
        if (dictionaryIds != null) {
            entry = dictionaryIds.readInt();
            at = dictionaryOffsets[entry];
        } else if (width == 1) {
            at = page[nextValue / Byte.SIZE] >> (nextValue % Byte.SIZE) & 1;
            nextValue++;
        } else {
            at = nextValue;
            nextValue = after(page, at);
        }
    }

    private void turnPage(long target) throws IOException {
        DataPageV1 next = (DataPageV1) pages.readPage();
        row = next.getFirstRowIndex().orElse(pageEnd) - 1;
        pageEnd = row + 1 + next.getValueCount();
        if (target < pageEnd) {
            page = next.getBytes().toByteArray();
            int values = optional ? Integer.BYTES + Block.intAt(page, 0) : 0;
            levels = optional ? runs(1, Integer.BYTES) : null;
            dictionaryIds = next.getValueEncoding().usesDictionary() && values < page.length
                    ? runs(page[values], values + 1)
                    : null;
            nextValue = width == 1 ? values * Byte.SIZE : values;
            bytes = dictionaryIds != null ? dictionary : width == 1 ? BOOLEANS : page;
        }
    }

    private RunLengthBitPackingHybridDecoder runs(int bits, int from) {
        return new RunLengthBitPackingHybridDecoder(bits, new ByteArrayInputStream(page, from, page.length - from));
    }

    private int after(byte[] values, int start) {
        return start + (width == 0 ? Integer.BYTES + Block.intAt(values, start) : width);
    }

    private Object decoded() {
        return width == 0 ? field.valueOf(bytes, start(), length()) : field.valueOf(bits());
    }
}
