package dev.shortlist.spark;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * One row as Spark holds it, read without converting it. A date is an int of days, and a timestamp a long of
 * microseconds. An iterator hands out the same object again and again.
 */
public final class Cells {
    /**
     * A column batch of Spark's vectorised reader, which holds the cells that were not copied into the rows.
     *
     * @param vectors maps a position in the row to a column of the batch
     */
    public record Columns(ColumnarBatch batch, int[] vectors) {}

    private InternalRow row;
    private @Nullable Columns columns;
    private int position;

    Cells(InternalRow row) {
        this.row = row;
    }

    public static JavaRDD<Cells> of(Dataset<Row> rows) {
        return rows.queryExecution().toRdd().toJavaRDD().mapPartitions(Cells::of);
    }

    /** Collects the first {@code most} rows, each as a separate object. */
    public static List<Cells> first(Dataset<Row> rows, int most) {
        return Arrays.stream(rows.limit(most).queryExecution().executedPlan().executeCollect())
                .map(Cells::new)
                .toList();
    }

    /** Wraps Spark's rows. Unlike Spark's own iterator, the result allows {@code next()} without a preceding {@code hasNext()}. */
    static Iterator<Cells> of(Iterator<InternalRow> rows) {
        Cells current = new Cells(InternalRow.empty());
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return rows.hasNext();
            }

            @Override
            public Cells next() {
                if (!rows.hasNext()) {
                    throw new NoSuchElementException("A scan ended early");
                }
                current.row = rows.next();
                return current;
            }
        };
    }

    Cells moveTo(InternalRow next, Columns batch, int positionInBatch) {
        row = next;
        columns = batch;
        position = positionInBatch;
        return this;
    }

    /** Returns the Spark column batch that holds some of this row's values, or null if the row holds all its values itself. */
    public @Nullable Columns columns() {
        return columns;
    }

    /** Returns the row's index in its {@link #columns} batch. */
    public int position() {
        return position;
    }

    /** Returns Spark's underlying row, so that the scoring loop can read text without copying it. */
    public InternalRow internal() {
        return row;
    }

    public int size() {
        return row.numFields();
    }

    public boolean isNull(int at) {
        return row.isNullAt(at);
    }

    public long getLong(int at) {
        return row.getLong(at);
    }

    public int getInt(int at) {
        return row.getInt(at);
    }

    public byte getByte(int at) {
        return row.getByte(at);
    }

    public double getDouble(int at) {
        return row.getDouble(at);
    }

    public float getFloat(int at) {
        return row.getFloat(at);
    }

    public boolean getBoolean(int at) {
        return row.getBoolean(at);
    }

    public BigDecimal getDecimal(int at, int precision, int scale) {
        return row.getDecimal(at, precision, scale).toJavaBigDecimal();
    }

    public String getString(int at) {
        return row.getUTF8String(at).toString();
    }

    /** Returns the length of a text in UTF-8. */
    public int textBytes(int at) {
        return row.getUTF8String(at).numBytes();
    }

    /** Copies a text's UTF-8 bytes into an array, which must have room for them. */
    public void copyText(int at, byte[] target, int offset) {
        row.getUTF8String(at).writeToMemory(target, (long) Platform.BYTE_ARRAY_OFFSET + offset);
    }
}
