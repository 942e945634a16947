package dev.shortlist.campaign.join;

import com.google.common.collect.AbstractIterator;
import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.key.KeyForms;
import dev.shortlist.spark.Cells;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowReader;
import dev.shortlist.storage.StoredRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaRDDLike;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * One side of a {@link KeyJoin}: records that each have a key and a payload, packed by a {@link KeyWriter}.
 *
 * @param count how many rows had a key; {@code keyless} counts the rows of a source that had none
 * @param bytes about how large the records are
 * @param errors the read errors of a source's rows
 * @param seen the forms of the keys, as each task that packs them reports them
 */
public record KeyedRecords(
        JavaRDD<Chunk> chunks,
        long count,
        long keyless,
        long bytes,
        TextTally errors,
        CollectionAccumulator<KeyForms> seen) {
    private static final int CHUNK_BYTES = 4 << 20;
    private static final int USUAL_RECORD_BYTES = 64;
    private static final int STORED_ROWS_PER_TASK = 1_000_000;

    /** The Spark local property that marks the one job which may read a source. */
    private static final String READING = "shortlist.readingSource";

    /** Some records, and how many rows with and without a key were read for them. */
    public record Chunk(byte[] records, int keyed, int keyless, TextTally errors) implements Serializable {}

    /** Adds the records of one element of an RDD. */
    public interface Packer<T> extends Serializable {
        void pack(T element, KeyWriter out);
    }

    /** Appends a row's payload to its record. */
    public interface Payload extends Serializable {
        void write(Cells row, Block payload);
    }

    /** Writes the payload of a stored row, and returns whether the row is wanted. {@code table} is the position of its table in the list. */
    public interface StoredPayload extends Serializable {
        boolean write(int table, RowReader row, Block payload);
    }

    /** Filters or combines packed records before they are cached or shuffled. */
    public interface Reduction extends Serializable {
        Reduction NONE = records -> records;

        byte[] apply(byte[] records);
    }

    /** Returns records that are packed whenever they are needed, and are not kept. {@code count} may be an upper bound. */
    public static <T> KeyedRecords of(JavaRDDLike<T, ?> elements, long count, Packer<T> packer) {
        CollectionAccumulator<KeyForms> seen = elements.context().collectionAccumulator();
        JavaRDD<Chunk> chunks = elements.mapPartitions(all -> {
            KeyForms forms = new KeyForms();
            seen.add(forms);
            KeyWriter out = new KeyWriter(forms);
            return new AbstractIterator<Chunk>() {
                @Override
                protected @Nullable Chunk computeNext() {
                    if (!all.hasNext()) {
                        return endOfData();
                    }
                    while (out.size() < CHUNK_BYTES && all.hasNext()) {
                        packer.pack(all.next(), out);
                    }
                    return out.take();
                }
            };
        });
        return new KeyedRecords(chunks, count, 0, count * USUAL_RECORD_BYTES, new TextTally(), seen);
    }

    /** Returns a record for each wanted row that has a key, in tables that Shortlist stored. */
    public static KeyedRecords ofStored(ScoringEngine engine, List<StoredRows> tables, StoredPayload payload) {
        List<Tuple2<Integer, StoredRows>> files = new ArrayList<>();
        for (int table = 0; table < tables.size(); table++) {
            for (StoredRows.Part part : tables.get(table).parts()) {
                files.add(new Tuple2<>(table, new StoredRows(tables.get(table).fields(), List.of(part))));
            }
        }
        long count = tables.stream().mapToLong(StoredRows::count).sum();
        JavaSparkContext context = engine.spark().context();
        int tasks = (int) Math.min(files.size(), count / STORED_ROWS_PER_TASK + context.defaultParallelism());
        Folder folder = engine.folder();
        JavaRDD<Tuple2<Integer, StoredRows>> all =
                files.isEmpty() ? context.emptyRDD() : context.parallelize(files, tasks);
        return of(all, count, (file, out) -> {
            Block cells = new Block();
            try (RowReader row = file._2().open(folder, file._2().parts().get(0))) {
                while (row.next()) {
                    cells.truncate(0);
                    if (!row.cell(0).isNull() && payload.write(file._1(), row, cells)) {
                        int key = cells.size();
                        row.cell(0).addTextTo(cells);
                        out.add(cells.bytes(), key, cells.size()).add(cells.bytes(), 0, key);
                    }
                }
            }
        });
    }

    /**
     * Reads a source now, once, and counts its rows in the same pass.
     *
     * @param rows rows whose first column is a key, as {@link KeyColumn} gives it, and whose last is a {@link ReadError} or null. A reader
     *     that is asked for its errors does not fail on a broken row, whose key may be intact.
     * @param keep caches the records for as long as they are needed
     */
    public static KeyedRecords read(
            Dataset<Row> rows, Payload payload, Reduction reduction, UnaryOperator<JavaRDD<Chunk>> keep) {
        Field.Type key = Field.of("key", rows.schema().fields()[0].dataType()).type();
        int error = rows.schema().size() - 1;
        KeyedRecords packed = of(Cells.of(rows), 0, (row, out) -> {
                    payload.write(row, out.add(key, row));
                    if (!row.isNull(error)) {
                        out.noteError(row.getString(error));
                    }
                })
                .reduced(reduction);
        JavaRDD<Chunk> chunks = keep.apply(packed.chunks.mapPartitions(all -> {
            // Spark would replace lost records by reading the source again, after its snapshot is closed and its rows
            // were counted.
            if (TaskContext.get().getLocalProperty(READING) == null) {
                throw ShortlistException.failed(
                        Message.of(
                                "An executor was lost, and with it rows that had been read from a source. Try again."),
                        null);
            }
            return all;
        }));
        Totals totals;
        chunks.context().setLocalProperty(READING, "true");
        try {
            totals = chunks.map(chunk -> new Totals(chunk.keyed, chunk.keyless, chunk.records.length, chunk.errors))
                    .fold(new Totals(0, 0, 0, new TextTally()), Totals::plus);
        } finally {
            chunks.context().setLocalProperty(READING, null);
        }
        return new KeyedRecords(chunks, totals.keyed, totals.keyless, totals.bytes, totals.errors, packed.seen);
    }

    private record Totals(long keyed, long keyless, long bytes, TextTally errors) implements Serializable {
        Totals plus(Totals other) {
            return new Totals(
                    keyed + other.keyed, keyless + other.keyless, bytes + other.bytes, errors.add(other.errors));
        }
    }

    /** Returns these records, with a larger estimate of their size. */
    public KeyedRecords withPayloadsOf(int payloadBytes) {
        return new KeyedRecords(chunks, count, keyless, bytes + count * payloadBytes, errors, seen);
    }

    public KeyedRecords reduced(Reduction reduction) {
        JavaRDD<Chunk> fewer = chunks.map(
                chunk -> new Chunk(reduction.apply(chunk.records), chunk.keyed, chunk.keyless, chunk.errors));
        return new KeyedRecords(fewer, count, keyless, bytes, errors, seen);
    }

    /** Returns the forms (such as the lengths) of the keys. Call this only after a Spark job has read the records. */
    public KeyForms forms() {
        return KeyForms.union(seen.value());
    }

    /** A test of the int with which a record's payload starts. */
    public interface ValueTest extends IntPredicate, Serializable {}

    /** Returns how many records pass the test. */
    public long countOf(ValueTest test) {
        return chunks.map(chunk -> {
                    long found = 0;
                    for (int at = 0; at < chunk.records.length; at = KeyWriter.end(chunk.records, at)) {
                        found += test.test(Block.intAt(chunk.records, KeyWriter.keyEnd(chunk.records, at))) ? 1 : 0;
                    }
                    return found;
                })
                .fold(0L, Long::sum);
    }
}
