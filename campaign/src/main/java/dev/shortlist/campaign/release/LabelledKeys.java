package dev.shortlist.campaign.release;

import dev.shortlist.campaign.selection.Board;
import dev.shortlist.rows.Block;
import dev.shortlist.rows.Field;
import dev.shortlist.rows.RowWriter;
import dev.shortlist.rows.StoredRows;
import dev.shortlist.workspace.Folder;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;

/** Writes some keys of a run, each with a label such as its cell, so that they can outlive all the rest. */
final class LabelledKeys {
    private LabelledKeys() {}

    /** @param labels by a customer's code; those with any other code are left out */
    static StoredRows write(
            Folder folder,
            String directory,
            Board board,
            JavaRDD<byte[]> codes,
            String column,
            Map<Byte, String> labels) {
        List<Field> fields =
                List.of(board.run().scores(folder).rows().fields().get(0), new Field(column, Field.Type.TEXT));
        return new StoredRows(
                fields,
                codes.zipPartitions(
                                board.keys(),
                                (only, keys) -> write(folder, directory, fields, labels, only.next(), keys))
                        .collect());
    }

    private static Iterator<StoredRows.Part> write(
            Folder folder,
            String directory,
            List<Field> fields,
            Map<Byte, String> labels,
            byte[] codes,
            Iterator<InternalRow> keys) {
        UTF8String[] byCode = new UTF8String[1 << Byte.SIZE];
        labels.forEach((code, label) -> byCode[Byte.toUnsignedInt(code)] = UTF8String.fromString(label));
        int[] chosen = IntStream.range(0, codes.length)
                .filter(row -> byCode[Byte.toUnsignedInt(codes[row])] != null)
                .toArray();
        if (chosen.length == 0) {
            return Collections.emptyIterator();
        }
        Block block = new Block();
        try (RowWriter writer = new RowWriter(
                folder,
                directory + "/part-" + TaskContext.get().taskAttemptId() + ".parquet",
                StoredRows.stored(fields),
                chosen.length)) {
            for (int row = 0; row <= chosen[chosen.length - 1]; row++) {
                InternalRow key = keys.next();
                UTF8String label = byCode[Byte.toUnsignedInt(codes[row])];
                if (label != null) {
                    block.truncate(0);
                    block.addCell(fields.get(0), key, 0);
                    block.addCell(label);
                    writer.write(block.bytes(), 0);
                }
            }
            return List.of(writer.part()).iterator();
        }
    }
}
