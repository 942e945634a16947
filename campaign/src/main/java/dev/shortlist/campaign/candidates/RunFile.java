package dev.shortlist.campaign.candidates;

import dev.shortlist.spark.Scan;
import dev.shortlist.spark.SparkValues;
import dev.shortlist.storage.ColumnCursor;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowReader;
import dev.shortlist.storage.StoredRows;
import java.math.BigDecimal;
import java.util.List;
import org.apache.spark.sql.types.Decimal;
import org.jspecify.annotations.Nullable;

/**
 * Some columns of one of a run's files, with the blank rows of erased customers.
 *
 * @param fields the columns, under the names that they have in the file
 */
record RunFile(Folder folder, StoredRows.Part part, long firstRank, List<Field> fields) implements Scan.Reader {
    /** Opens the file. Throws unless it holds the ranks that the catalog says, since every array of {@link Candidates} relies on that. */
    RowReader read() {
        RowReader row = new RowReader(folder, part.file(), fields, null);
        row.requireRanks(firstRank, part.rows());
        return row;
    }

    /** Opens the file as one partition of a Dataset, with its rows in rank order. Spark's own Parquet reader may split, merge or reorder files. */
    @Override
    public Scan.Cursor open() {
        RowReader row = read();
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
            case TEXT -> SparkValues.utf8(cell.bytes(), cell.start(), cell.length());
            case DATE -> (int) cell.bits();
            case TIMESTAMP -> cell.bits();
            case DECIMAL -> Decimal.apply((BigDecimal) cell.value(), field.precision(), field.scale());
            default -> cell.value();
        };
    }
}
