package dev.shortlist.run.rank;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Folder;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.PairFlatMapFunction;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Moves scored records to buckets through Spark's shuffle, packed into blocks so that no object is made for a row.
 * Every block starts with the number of rows that its sender put in earlier buckets at the same time, so a bucket's
 * blocks add up to its offset in the whole, with no job to count them.
 */
final class RecordShuffle {
    private static final int FLUSH_BYTES = 16 << 20;

    /** Chooses each record's bucket, and which part of the record is sent there. */
    interface Router extends Serializable {
        /** Returns the record's bucket, or a negative number to drop the record. */
        int bucket(byte[] records, int at);

        default void copy(byte[] records, int at, Block bucket) {
            bucket.add(records, at, StagedRecords.length(records, at));
        }
    }

    private RecordShuffle() {}

    static JavaRDD<byte[]> run(Spark spark, Folder folder, List<String> files, int buckets, Router router) {
        int senders = Math.min(
                Math.max(1, files.size()), Math.max(buckets, spark.context().defaultParallelism()));
        return spark.context()
                .parallelize(files, senders)
                .mapPartitionsToPair(new Send(folder, buckets, router))
                .partitionBy(new HashPartitioner(buckets))
                .values();
    }

    /** Reads a shuffled block's header: how many rows the sending task put in buckets that sort before this block's bucket. */
    static long rowsBefore(byte[] block) {
        return Block.longAt(block, 0);
    }

    /** Visits each record of a shuffled block. The router must have copied whole records, and not just their hashes. */
    static void forEach(byte[] block, StagedRecords.Visitor visitor) {
        for (int at = Long.BYTES; at < block.length; at += StagedRecords.length(block, at)) {
            visitor.visit(block, at);
        }
    }

    private record Send(Folder folder, int buckets, Router router)
            implements PairFlatMapFunction<Iterator<String>, Integer, byte[]> {
        @Override
        public Iterator<Tuple2<Integer, byte[]>> call(Iterator<String> files) {
            StagedRecords.Reader reader = new StagedRecords.Reader(folder, files);
            TaskContext.get().addTaskCompletionListener((TaskCompletionListener) unused -> reader.close());
            Block[] blocks = Stream.generate(Block::new).limit(buckets).toArray(Block[]::new);
            return Iterators.concat(new AbstractIterator<Iterator<Tuple2<Integer, byte[]>>>() {
                private boolean more = true;

                @Override
                protected @Nullable Iterator<Tuple2<Integer, byte[]>> computeNext() {
                    if (!more) {
                        return endOfData();
                    }
                    long[] counts = new long[buckets];
                    for (Block block : blocks) {
                        block.truncate(0);
                        block.addLong(0);
                    }
                    long[] bytes = {0};
                    while (more && bytes[0] < FLUSH_BYTES) {
                        more = reader.next((records, at) -> {
                            int bucket = router.bucket(records, at);
                            if (bucket >= 0) {
                                router.copy(records, at, blocks[bucket]);
                                counts[bucket]++;
                                bytes[0] += StagedRecords.length(records, at);
                            }
                        });
                    }
                    for (int bucket = 1; bucket < buckets; bucket++) {
                        blocks[bucket].setLong(0, Block.longAt(blocks[bucket - 1].bytes(), 0) + counts[bucket - 1]);
                    }
                    return IntStream.range(0, buckets)
                            .mapToObj(bucket ->
                                    new Tuple2<>(bucket, Arrays.copyOf(blocks[bucket].bytes(), blocks[bucket].size())))
                            .iterator();
                }
            });
        }
    }
}
