package dev.shortlist.storage;

import dev.shortlist.spark.Cells;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Writes sorted rows from the executors to files that keep their order, for the driver to read a few at a time. */
public record SortedFiles(Folder folder, String directory, List<Field> fields) implements Serializable {
    /** The most rows in one file, small enough that a reader can hold several files in memory as text. */
    private static final int FILE_ROWS = 250_000;

    /** @param sorted rows that start with one column for each field */
    public StoredRows write(Dataset<Row> sorted) {
        return new StoredRows(
                fields, Cells.of(sorted).mapPartitions(this::writePartition).collect());
    }

    private Iterator<StoredRows.Part> writePartition(Iterator<Cells> rows) {
        List<StoredRows.Part> parts = new ArrayList<>();
        Block cells = new Block();
        while (rows.hasNext()) {
            try (RowWriter writer = new RowWriter(
                    folder, directory + "/" + UUID.randomUUID() + ".parquet", StoredRows.stored(fields), 0)) {
                while (writer.rows() < FILE_ROWS && rows.hasNext()) {
                    Cells row = rows.next();
                    cells.truncate(0);
                    for (int i = 0; i < fields.size(); i++) {
                        cells.addCell(fields.get(i), row, i);
                    }
                    writer.write(cells.bytes(), 0);
                }
                parts.add(writer.part());
            }
        }
        return parts.iterator();
    }
}
