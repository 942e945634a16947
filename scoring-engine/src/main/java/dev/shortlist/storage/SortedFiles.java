package dev.shortlist.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.shortlist.spark.Cells;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Writes sorted rows from the executors to files that keep their order, for the driver to read a few at a time. */
public record SortedFiles(Folder folder, String directory, List<Field> fields) implements Serializable {
    /** The most rows in one file, small enough that a reader can hold several files in memory as text. */
    private static final int FILE_ROWS = 250_000;

    private record GroupPart(int group, StoredRows.Part part) implements Serializable {}

    /**
     * @param sorted rows with one column for each field and a final column with the group number, sorted first by that number
     * @return the rows of each group, indexed by group number
     */
    public List<StoredRows> write(Dataset<Row> sorted, int groups) {
        List<GroupPart> parts = Cells.of(sorted)
                .mapPartitions(rows -> writePartition(Iterators.peekingIterator(Iterators.transform(rows, this::pack))))
                .collect();
        return IntStream.range(0, groups)
                .mapToObj(group -> new StoredRows(
                        fields,
                        parts.stream()
                                .filter(part -> part.group == group)
                                .map(GroupPart::part)
                                .toList()))
                .toList();
    }

    private record Packed(int group, byte[] cells) {}

    private Packed pack(Cells row) {
        Block block = new Block();
        for (int i = 0; i < fields.size(); i++) {
            block.addCell(fields.get(i), row, i);
        }
        return new Packed(row.getInt(fields.size()), block.bytes());
    }

    private Iterator<GroupPart> writePartition(PeekingIterator<Packed> rows) {
        List<GroupPart> parts = new ArrayList<>();
        while (rows.hasNext()) {
            int group = requireNonNull(rows.peek()).group;
            try (RowWriter writer = new RowWriter(
                    folder, directory + "/" + UUID.randomUUID() + ".parquet", StoredRows.stored(fields), 0)) {
                for (int count = 0;
                        count < FILE_ROWS && rows.hasNext() && requireNonNull(rows.peek()).group == group;
                        count++) {
                    writer.write(requireNonNull(rows.next()).cells, 0);
                }
                parts.add(new GroupPart(group, writer.part()));
            }
        }
        return parts.iterator();
    }
}
