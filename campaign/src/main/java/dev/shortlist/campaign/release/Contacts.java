package dev.shortlist.campaign.release;

import dev.shortlist.campaign.Campaign;
import dev.shortlist.campaign.selection.Board;
import dev.shortlist.campaign.selection.Verdict;
import dev.shortlist.rows.Block;
import dev.shortlist.rows.Field;
import dev.shortlist.rows.RowWriter;
import dev.shortlist.rows.StoredRows;
import dev.shortlist.workspace.Folder;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;

/** Writes the contact history of a release: only the key and the cell, so that it can outlive all the rest. */
final class Contacts {
    private Contacts() {}

    static StoredRows write(
            Folder folder, String directory, Board board, JavaRDD<byte[]> verdicts, List<String> cells) {
        List<Field> fields =
                List.of(board.run().scores(folder).rows().fields().get(0), new Field(Release.CELL, Field.Type.TEXT));
        return new StoredRows(
                fields,
                verdicts.zipPartitions(
                                board.keys(),
                                (only, keys) -> write(folder, directory, fields, cells, only.next(), keys))
                        .collect());
    }

    private static Iterator<StoredRows.Part> write(
            Folder folder,
            String directory,
            List<Field> fields,
            List<String> cells,
            byte[] verdicts,
            Iterator<InternalRow> keys) {
        int[] selected = IntStream.range(0, verdicts.length)
                .filter(row -> Verdict.isSelected(verdicts[row]))
                .toArray();
        if (selected.length == 0) {
            return Collections.emptyIterator();
        }
        List<UTF8String> names = Stream.concat(Stream.of(Campaign.CONTROL), cells.stream())
                .map(UTF8String::fromString)
                .toList();
        Block block = new Block();
        try (RowWriter writer = new RowWriter(
                folder,
                directory + "/contacts/part-" + TaskContext.get().taskAttemptId() + ".parquet",
                StoredRows.stored(fields),
                selected.length)) {
            for (int row = 0; row <= selected[selected.length - 1]; row++) {
                InternalRow key = keys.next();
                if (Verdict.isSelected(verdicts[row])) {
                    block.truncate(0);
                    block.addCell(fields.get(0), key, 0);
                    block.addCell(names.get(Math.max(-1, Verdict.cellOf(verdicts[row])) + 1));
                    writer.write(block.bytes(), 0);
                }
            }
            return List.of(writer.part()).iterator();
        }
    }
}
