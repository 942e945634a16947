package dev.shortlist.campaign.join;

import com.google.common.math.IntMath;
import dev.shortlist.key.KeyForms;
import dev.shortlist.storage.Block;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import scala.Tuple2;

/**
 * Brings the records of each key together, from any number of sides.
 *
 * <p>Records travel packed, with their keys' text, to buckets that each fit one task's memory. The bucket is chosen by a hash of the key's
 * loose form, so the spellings of a key, such as 123 and 00123, meet too. A hash only says where to look: {@link Bucket} compares the text,
 * so a collision can never merge two customers.
 */
public final class KeyJoin {
    private static final long BUCKET_BYTES = 24 << 20;

    /** Less than this is not worth a task of its own. */
    private static final long SMALLEST_BUCKET_BYTES = 1 << 20;

    private static final int FILTER_BITS_PER_KEY = 16;

    /** The most keys that {@link #onlyKeysOf} makes a filter of, which then takes 16 MB. */
    private static final long MAX_FILTER_KEYS = 1 << 23;

    private static final int MAX_FILTER_TASKS = 16;

    /** Merges all the records of one key into one payload. */
    public interface Combiner extends Serializable {
        void combine(Iterable<ByteBuffer> records, Block payload);
    }

    private KeyJoin() {}

    /** Returns the buckets, one in each partition. A side's number in a bucket is its position in the list. */
    public static JavaRDD<Bucket> of(List<KeyedRecords> sides) {
        int cores = sides.get(0).chunks().context().defaultParallelism();
        long bytes = sides.stream().mapToLong(KeyedRecords::bytes).sum();
        int buckets = (int) Math.max(bytes / BUCKET_BYTES + 1, Math.min(cores, bytes / SMALLEST_BUCKET_BYTES));
        int count = sides.size();

        JavaPairRDD<Integer, byte[]> sent = IntStream.range(0, count)
                .mapToObj(side -> asFewerTasks(sides.get(side).chunks())
                        .flatMapToPair(chunk -> split(chunk.records(), side, buckets)))
                .reduce(JavaPairRDD::union)
                .orElseThrow();
        return sent.partitionBy(new HashPartitioner(buckets)).mapPartitions(blocks -> {
            List<Tuple2<Integer, byte[]>> bySide = new ArrayList<>();
            blocks.forEachRemaining(block -> bySide.add(new Tuple2<>(block._1() / buckets, block._2())));
            return List.of(new Bucket(count, bySide)).iterator();
        });
    }

    /** Coalesces the tasks that send to a shuffle, because a shuffle has a block for every pair of a sender and a receiver. */
    public static <T> JavaRDD<T> asFewerTasks(JavaRDD<T> senders) {
        return senders.coalesce(Math.max(2 * senders.context().defaultParallelism(), senders.getNumPartitions() / 16));
    }

    /** Returns a block of records for each bucket. The block's number, modulo the number of buckets, is its bucket, and the quotient its side. */
    private static Iterator<Tuple2<Integer, byte[]>> split(byte[] records, int side, int buckets) {
        int[] sizes = new int[buckets];
        for (int at = 0; at < records.length; at = KeyWriter.end(records, at)) {
            sizes[bucketOf(records, at, buckets)] += KeyWriter.end(records, at) - at;
        }
        Block[] blocks = Arrays.stream(sizes).mapToObj(Block::new).toArray(Block[]::new);
        for (int at = 0; at < records.length; at = KeyWriter.end(records, at)) {
            blocks[bucketOf(records, at, buckets)].add(records, at, KeyWriter.end(records, at) - at);
        }
        return IntStream.range(0, buckets)
                .filter(bucket -> sizes[bucket] > 0)
                .mapToObj(bucket -> new Tuple2<>(side * buckets + bucket, blocks[bucket].bytes()))
                .iterator();
    }

    private static int bucketOf(byte[] records, int at, int buckets) {
        return (int) (Integer.toUnsignedLong(KeyWriter.hash(records, at)) * buckets >>> Integer.SIZE);
    }

    /** Returns a reduction that merges the records of each key before the shuffle, so that a very common key swamps no bucket. */
    public static KeyedRecords.Reduction combining(Combiner combiner) {
        return records -> {
            Bucket bucket = new Bucket(1, List.of(new Tuple2<>(0, records)));
            KeyWriter out = new KeyWriter(new KeyForms());
            for (int key = 0; key < bucket.keys(); key++) {
                combiner.combine(bucket.records(0, key), bucket.startRecord(key, out));
            }
            return out.take().records();
        };
    }

    /**
     * Returns a reduction that drops most of the records which match none of the wanted keys in any spelling, so that they are not
     * shuffled. It tests a Bloom filter of one hash, which is made now.
     */
    public static KeyedRecords.Reduction onlyKeysOf(List<KeyedRecords> wanted) {
        long keys = wanted.stream().mapToLong(KeyedRecords::count).sum();
        if (keys > MAX_FILTER_KEYS) {
            return KeyedRecords.Reduction.NONE;
        }
        int mask = IntMath.ceilingPowerOfTwo((int) Math.max(1, keys) * FILTER_BITS_PER_KEY) - 1;
        JavaRDD<KeyedRecords.Chunk> chunks =
                wanted.stream().map(KeyedRecords::chunks).reduce(JavaRDD::union).orElseThrow();
        JavaSparkContext context = JavaSparkContext.fromSparkContext(chunks.context());
        Broadcast<BitSet> filter = context.broadcast(chunks.coalesce(
                        Math.min(MAX_FILTER_TASKS, context.defaultParallelism()))
                .aggregate(new BitSet(), (bits, chunk) -> withHashes(bits, chunk.records(), mask), (bits, more) -> {
                    bits.or(more);
                    return bits;
                }));
        return records -> {
            BitSet bits = filter.value();
            Block kept = new Block();
            for (int at = 0; at < records.length; at = KeyWriter.end(records, at)) {
                if (bits.get(KeyWriter.hash(records, at) & mask)) {
                    kept.add(records, at, KeyWriter.end(records, at) - at);
                }
            }
            return kept.toArray();
        };
    }

    private static BitSet withHashes(BitSet bits, byte[] records, int mask) {
        for (int at = 0; at < records.length; at = KeyWriter.end(records, at)) {
            bits.set(KeyWriter.hash(records, at) & mask);
        }
        return bits;
    }
}
