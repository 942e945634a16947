package dev.shortlist.campaign.selection;

import dev.shortlist.ranking.Keys;
import dev.shortlist.rows.Field;
import dev.shortlist.spark.Spark;
import java.util.Iterator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;

/**
 * Keys from outside a run, each with a small number, read once and held on the executors.
 *
 * @param chunks three longs for each: its {@link Ids id}, then the number
 */
record Records(JavaRDD<long[]> chunks, long count) {
    private static final int CHUNK = 1 << 17;

    /** Rows without a key are left out. */
    static Records of(Board board, Dataset<Row> rows, Column key, Column value) {
        Dataset<Row> pairs = rows.select(
                        key.as("key"), value.cast(DataTypes.IntegerType).as("value"))
                .where(Spark.column("key").isNotNull());
        Field.Type type = Field.of("key", pairs.schema().fields()[0].dataType()).type();
        JavaRDD<long[]> chunks =
                board.keep(pairs.queryExecution().toRdd().toJavaRDD().mapPartitions(source -> {
                    Keys keys = new Keys();
                    return Stream.generate(() -> nextChunk(source, keys, type))
                            .takeWhile(chunk -> chunk.length > 0)
                            .iterator();
                }));
        return new Records(chunks, chunks.map(chunk -> chunk.length / 3L).fold(0L, Long::sum));
    }

    private static long[] nextChunk(Iterator<InternalRow> rows, Keys keys, Field.Type type) {
        LongStream.Builder chunk = LongStream.builder();
        for (int size = 0; size < CHUNK && rows.hasNext(); size++) {
            InternalRow row = rows.next();
            for (long seed : new long[] {Ids.FIRST_SEED, Ids.SECOND_SEED}) {
                chunk.add(keys.hash(row, type, seed));
            }
            chunk.add(row.getInt(1));
        }
        return chunk.build().toArray();
    }

    Records plus(Records other) {
        return new Records(chunks.union(other.chunks), count + other.count);
    }
}
