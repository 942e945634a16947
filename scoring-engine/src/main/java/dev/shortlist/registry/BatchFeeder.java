package dev.shortlist.registry;

import dev.shortlist.model.Batch;
import dev.shortlist.model.InputColumn;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Cells;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Copies the cells of Spark's rows into a batch. How to read each column is decided once. As the hottest loop of a run,
 * it alone outside the spark package uses Spark's internal types.
 */
public final class BatchFeeder {
    private enum Kind {
        STRING,
        DOUBLE,
        FLOAT,
        LONG,
        INTEGER,
        SHORT,
        BYTE,
        DECIMAL,
        BOOLEAN,
        DATE,
        TIMESTAMP,
        TIMESTAMP_NTZ,
        VOID
    }

    private final InputColumn[] columns;
    private final DataType[] types;
    private final Kind[] kinds;
    private final int[] positions;

    /** The column vectors that {@link #complete} has yet to copy. {@code sourceRows} maps each batch row to its position in the vectors. */
    private Cells.@Nullable Columns waiting;

    private final int[] sourceRows;
    private int firstWaiting;
    private int endWaiting;

    /** A cache indexed by the low bits of a dictionary id: the last id seen in each slot, and the batch row that holds its text. */
    private final int[] seenIds;

    private final int[] seenRows;

    /** @param positions where in the row each input is */
    public BatchFeeder(Batch batch, List<DataType> types, int[] positions) {
        this.types = types.toArray(DataType[]::new);
        this.positions = positions;
        sourceRows = new int[batch.capacity()];
        seenIds = new int[Integer.highestOneBit(batch.capacity())];
        seenRows = new int[seenIds.length];
        columns = IntStream.range(0, types.size()).mapToObj(batch::column).toArray(InputColumn[]::new);
        kinds = types.stream()
                .map(type -> type instanceof StringType
                        ? Kind.STRING
                        : type instanceof DecimalType
                                ? Kind.DECIMAL
                                : Kind.valueOf(type.typeName().toUpperCase(Locale.ROOT)))
                .toArray(Kind[]::new);
    }

    /** Returns a feeder for rows that start with these columns of the table, one for each input. */
    public static BatchFeeder ofLeading(Batch batch, Table table, List<String> columns) {
        int[] positions = IntStream.range(0, columns.size()).toArray();
        return new BatchFeeder(batch, columns.stream().map(table::type).toList(), positions);
    }

    /** Adds a row to the batch; rows must be fed in order. Cells backed by {@link Cells#columns} are not copied until {@link #complete}. */
    public void feed(Cells cells, int row) {
        if (cells.columns() == null) {
            for (int input = 0; input < columns.length; input++) {
                set(input, row, cells.internal(), positions[input]);
            }
            return;
        }
        if (waiting == null) {
            waiting = cells.columns();
            firstWaiting = row;
        }
        sourceRows[row] = cells.position();
        endWaiting = row + 1;
    }

    /** Copies into the batch the values that are still in Spark's column vectors, a column at a time. */
    public void complete() {
        Cells.Columns source = waiting;
        waiting = null;
        for (int input = 0; source != null && input < columns.length; input++) {
            int at = source.vectors()[positions[input]];
            if (columns[input].takesText()
                    && source.batch().column(at) instanceof WritableColumnVector coded
                    && coded.hasDictionary()) {
                copyByDictionary(input, source.batch(), at, coded);
            } else {
                for (int row = firstWaiting; row < endWaiting; row++) {
                    set(input, row, source.batch().getRow(sourceRows[row]), at);
                }
            }
        }
    }

    private void copyByDictionary(int input, ColumnarBatch source, int at, WritableColumnVector coded) {
        InputColumn column = columns[input];
        WritableColumnVector ids = coded.getDictionaryIds();
        Arrays.fill(seenIds, -1);
        for (int row = firstWaiting; row < endWaiting; row++) {
            if (coded.isNullAt(sourceRows[row])) {
                column.setMissing(row);
                continue;
            }
            int id = ids.getDictId(sourceRows[row]);
            int slot = id & (seenIds.length - 1);
            if (seenIds[slot] == id) {
                column.repeatText(row, seenRows[slot]);
            } else {
                set(input, row, source.getRow(sourceRows[row]), at);
                seenIds[slot] = id;
                seenRows[slot] = row;
            }
        }
    }

    private void set(int input, int row, InternalRow source, int at) {
        InputColumn column = columns[input];
        if (source.isNullAt(at)) {
            column.setMissing(row);
            return;
        }
        switch (kinds[input]) {
            case STRING -> setText(column, row, source.getUTF8String(at));
            case DOUBLE -> column.setDouble(row, source.getDouble(at));
            case FLOAT -> column.setFloat(row, source.getFloat(at));
            case LONG -> column.setLong(row, source.getLong(at));
            case INTEGER -> column.setLong(row, source.getInt(at));
            case SHORT -> column.setLong(row, source.getShort(at));
            case BYTE -> column.setLong(row, source.getByte(at));
            case DECIMAL -> {
                DecimalType type = (DecimalType) types[input];
                column.setDecimal(
                        row,
                        source.getDecimal(at, type.precision(), type.scale()).toJavaBigDecimal());
            }
            case BOOLEAN -> column.setBoolean(row, source.getBoolean(at));
            case DATE -> column.setDate(row, LocalDate.ofEpochDay(source.getInt(at)));
            case TIMESTAMP, TIMESTAMP_NTZ ->
                column.setDateTime(row, DateTimeUtils.microsToLocalDateTime(source.getLong(at)));
            case VOID -> column.setMissing(row);
        }
    }

    private static void setText(InputColumn column, int row, UTF8String text) {
        if (text.getBaseObject() instanceof byte[] bytes) {
            column.setUtf8(row, bytes, (int) (text.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET), text.numBytes());
        } else {
            column.setUtf8(row, text.getBytes(), 0, text.numBytes());
        }
    }
}
