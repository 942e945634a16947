package dev.shortlist.registry;

import dev.shortlist.model.Batch;
import dev.shortlist.model.InputColumn;
import dev.shortlist.spark.Cells;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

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

    /** @param positions where in the row each input is */
    public BatchFeeder(Batch batch, List<DataType> types, int[] positions) {
        this.types = types.toArray(DataType[]::new);
        this.positions = positions;
        columns = IntStream.range(0, types.size()).mapToObj(batch::column).toArray(InputColumn[]::new);
        kinds = types.stream()
                .map(type -> type instanceof StringType
                        ? Kind.STRING
                        : type instanceof DecimalType
                                ? Kind.DECIMAL
                                : Kind.valueOf(type.typeName().toUpperCase(Locale.ROOT)))
                .toArray(Kind[]::new);
    }

    public void feed(Cells cells, int row) {
        InternalRow source = cells.internal();
        for (int i = 0; i < columns.length; i++) {
            InputColumn column = columns[i];
            int at = positions[i];
            if (source.isNullAt(at)) {
                column.setMissing(row);
                continue;
            }
            switch (kinds[i]) {
                case STRING -> setText(column, row, source.getUTF8String(at));
                case DOUBLE -> column.setDouble(row, source.getDouble(at));
                case FLOAT -> column.setFloat(row, source.getFloat(at));
                case LONG -> column.setLong(row, source.getLong(at));
                case INTEGER -> column.setLong(row, source.getInt(at));
                case SHORT -> column.setLong(row, source.getShort(at));
                case BYTE -> column.setLong(row, source.getByte(at));
                case DECIMAL ->
                    column.setDecimal(
                            row,
                            source.getDecimal(
                                            at, ((DecimalType) types[i]).precision(), ((DecimalType) types[i]).scale())
                                    .toJavaBigDecimal());
                case BOOLEAN -> column.setBoolean(row, source.getBoolean(at));
                case DATE -> column.setDate(row, LocalDate.ofEpochDay(source.getInt(at)));
                case TIMESTAMP, TIMESTAMP_NTZ ->
                    column.setDateTime(row, DateTimeUtils.microsToLocalDateTime(source.getLong(at)));
                case VOID -> column.setMissing(row);
            }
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
