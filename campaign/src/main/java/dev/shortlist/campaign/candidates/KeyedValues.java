package dev.shortlist.campaign.candidates;

import dev.shortlist.key.KeyForms;
import dev.shortlist.key.Keys;
import dev.shortlist.spark.Cells;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.StoredRows;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.util.CollectionAccumulator;

/**
 * Keys from outside a run, each with an int value, read once and cached on the executors.
 *
 * @param chunks three longs for each record: the two halves of its {@link KeyIds id}, and then the value
 * @param count how many records have a key; {@code keyless} counts the records without a key
 */
public record KeyedValues(JavaRDD<long[]> chunks, long count, long keyless, KeyForms forms) {
    private static final int CHUNK = 1 << 17;

    /**
     * @param keep caches the records for as long as they are needed
     * @param pairs rows whose first column is the key and whose second is the value
     */
    public static KeyedValues of(UnaryOperator<JavaRDD<long[]>> keep, Dataset<Row> pairs) {
        Field.Type type = Field.of("key", pairs.schema().fields()[0].dataType()).type();
        JavaRDD<Cells> rows = Cells.of(pairs);
        CollectionAccumulator<KeyForms> forms = rows.context().collectionAccumulator();
        JavaRDD<long[]> chunks = keep.apply(rows.mapPartitions(source -> {
            Keys keys = new Keys();
            KeyForms own = new KeyForms();
            forms.add(own);
            return Stream.generate(() -> nextChunk(source, keys, own, type))
                    .takeWhile(chunk -> chunk.length > 0)
                    .iterator();
        }));
        long[] counts = chunks.map(KeyedValues::count).fold(new long[2], CodeCounts::plus);
        return new KeyedValues(chunks, counts[0], counts[1], KeyForms.union(forms.value()));
    }

    /** Reads the keys of rows that Shortlist stored. The keys are trimmed, since version 0.1.0 stored them with surrounding spaces. */
    public static KeyedValues ofStored(Candidates candidates, Dataset<Row> rows, Column value) {
        return of(candidates::keep, rows.select(Candidates.trimmed(rows, StoredRows.KEY), value));
    }

    private static long[] nextChunk(Iterator<Cells> rows, Keys keys, KeyForms forms, Field.Type type) {
        long[] chunk = new long[rows.hasNext() ? 3 * CHUNK : 0];
        int at = 0;
        for (; at < chunk.length && rows.hasNext(); at += 3) {
            Cells row = rows.next();
            KeyIds.of(row, type, keys, forms, chunk, at);
            chunk[at + 2] = row.getInt(1);
        }
        return at == chunk.length ? chunk : Arrays.copyOf(chunk, at);
    }

    private static long[] count(long[] chunk) {
        long[] counts = new long[2];
        for (int at = 0; at < chunk.length; at += 3) {
            counts[(chunk[at] | chunk[at + 1]) == 0 ? 1 : 0]++;
        }
        return counts;
    }

    /** Returns how many records have this value. */
    public long countOf(int value) {
        return chunks.map(chunk -> IntStream.range(0, chunk.length / 3)
                        .filter(at -> chunk[3 * at + 2] == value)
                        .count())
                .fold(0L, Long::sum);
    }

    public KeyedValues plus(KeyedValues other) {
        return new KeyedValues(
                chunks.union(other.chunks),
                count + other.count,
                keyless + other.keyless,
                KeyForms.union(List.of(forms, other.forms)));
    }
}
