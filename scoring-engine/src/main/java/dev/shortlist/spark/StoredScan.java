package dev.shortlist.spark;

import com.google.common.collect.Maps;
import dev.shortlist.storage.ColumnCursor;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowReader;
import dev.shortlist.storage.StoredRows;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Shows Spark some stored rows, gaps included. Partition n has the rows of file n, in their order, which Spark's own reader does not promise. */
public record StoredScan(Folder folder, String file, List<Field> fields) implements Scan.Reader {
    public static Dataset<Row> of(SparkSession session, Folder folder, StoredRows rows) {
        Map<String, Field> byName = Maps.uniqueIndex(StoredRows.stored(rows.fields()), Field::name);
        return Scan.of(
                session,
                rows.schema(),
                (columns, conditions) -> rows.parts().stream()
                        .map(part -> new StoredScan(
                                folder,
                                part.file(),
                                columns.stream().map(byName::get).toList()))
                        .toList());
    }

    @Override
    public Scan.Cursor open() {
        RowReader row = new RowReader(folder, file, fields, null);
        @Nullable Object[] values = new Object[fields.size()];
        return new Scan.Cursor() {
            @Override
            protected @Nullable Object @Nullable [] computeNext() {
                if (!row.next()) {
                    return endOfData();
                }
                for (int i = 0; i < values.length; i++) {
                    ColumnCursor cell = row.cell(i);
                    values[i] = cell.isNull() ? null : valueOf(cell, fields.get(i));
                }
                return values;
            }

            @Override
            public void close() {
                row.close();
            }
        };
    }

    private static @Nullable Object valueOf(ColumnCursor cell, Field field) {
        return switch (field.type()) {
            case TEXT -> UTF8String.fromBytes(cell.bytes(), cell.start(), cell.length());
            case DATE -> (int) cell.bits();
            case TIMESTAMP -> cell.bits();
            case DECIMAL -> Decimal.apply((BigDecimal) cell.value(), field.precision(), field.scale());
            default -> cell.value();
        };
    }
}
