package dev.shortlist.campaign.candidates;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.io.Serializable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * Brings records with equal {@link KeyIds} together, and carries the answers back to the rows of a {@link Candidates}. A record
 * is three longs: an id, and a rank or a value. Records travel packed, in buckets that each fit one task's memory.
 */
public final class KeyJoin {
    /** See {@link #best}. */
    public static final byte BEST = 1;

    private static final int RECORDS_PER_BUCKET = 600_000;

    /** Gives the verdict on a customer whose key matches at least one record of the joined data, such as an opt-out list. */
    public interface Judge extends Serializable {
        /** Returns the rule's verdict, given the values of the records that match the customer's key. */
        byte judge(int[] values);
    }

    /** How a record's key must match a customer's key. */
    public enum Match {
        EXACT,
        /** A record that matches no customer exactly also counts for each customer whose key matches it loosely, such as 123 for 00123. */
        EXACT_OR_LOOSE
    }

    private static final long ROWS = 0;
    private static final long OTHERS = 1;

    private KeyJoin() {}

    /** Returns the judge's verdict on each customer, based on the records with that customer's id. A customer with no record gets KEEP. */
    public static JavaRDD<byte[]> match(
            Candidates candidates, JavaRDD<long[]> ids, KeyedValues others, Match match, Judge judge) {
        int buckets = candidates.buckets(candidates.count() + others.count(), RECORDS_PER_BUCKET);
        Candidates.Layout layout = candidates.layout();
        JavaPairRDD<Integer, byte[]> rows = JavaPairRDD.fromJavaRDD(ids.mapPartitionsWithIndex(
                (partition, only) -> {
                    long[] id = only.next();
                    Outbox outbox = new Outbox(buckets, ROWS);
                    for (int row = 0; row < id.length / 2; row++) {
                        if (!KeyIds.isBlank(id, row)) {
                            outbox.add(id[2 * row], id[2 * row + 1], layout.firstRank(partition) + row);
                        }
                    }
                    return outbox.sent();
                },
                false));
        return Replies.asBytes(
                layout,
                Partitions.shuffle(rows.union(sent(others, buckets)), buckets)
                        .mapPartitionsToPair(blocks -> meet(Lists.newArrayList(blocks), layout, match, judge)));
    }

    /** How many different keys the records have. */
    public static long countKeys(KeyedValues records) {
        int buckets = (int) (records.count() / RECORDS_PER_BUCKET + 1);
        return Partitions.shuffle(sent(records, buckets), buckets)
                .glom()
                .map(blocks -> {
                    KeyIds known = new KeyIds();
                    Outbox.forEach(blocks, OTHERS, (first, second, value) -> known.add(first, second));
                    return (long) known.count();
                })
                .fold(0L, Long::sum);
    }

    private static JavaPairRDD<Integer, byte[]> sent(KeyedValues records, int buckets) {
        return records.chunks().flatMapToPair(chunk -> {
            Outbox outbox = new Outbox(buckets, OTHERS);
            for (int at = 0; at < chunk.length; at += 3) {
                if ((chunk[at] | chunk[at + 1]) != 0) {
                    outbox.add(chunk[at], chunk[at + 1], chunk[at + 2]);
                }
            }
            return outbox.sent();
        });
    }

    /** Joins one shuffle bucket. Spellings of one key, such as 123 and 00123, share the first half of their hash, and so a bucket. */
    private static Iterator<Tuple2<Integer, byte[]>> meet(
            List<byte[]> blocks, Candidates.Layout layout, Match match, Judge judge) {
        ValuesById exact = new ValuesById();
        Outbox.forEach(blocks, OTHERS, exact::add);
        ValuesById loose = new ValuesById();
        if (match == Match.EXACT_OR_LOOSE) {
            BitSet matched = new BitSet();
            Outbox.forEach(blocks, ROWS, (first, second, rank) -> matched.set(exact.numberOf(first, second) + 1));
            Outbox.forEach(blocks, OTHERS, (first, second, value) -> {
                if (!matched.get(exact.numberOf(first, second) + 1)) {
                    loose.add(first, first, value);
                }
            });
        }
        Replies replies = new Replies(layout);
        Outbox.forEach(blocks, ROWS, (first, second, rank) -> {
            int[] own = exact.valuesOf(first, second);
            byte answer = own.length == 0 ? 0 : judge.judge(own);
            int[] near = loose.valuesOf(first, first);
            if (answer == 0 && near.length > 0 && judge.judge(Ints.concat(own, near)) != 0) {
                answer = Verdict.LOOSE;
            }
            if (answer != 0) {
                replies.about(rank).addByte(answer);
            }
        });
        return replies.sent();
    }

    /** Marks the best-ranked eligible row of each hashed key, such as a household's, with {@link #BEST}. Every other row gets 0. */
    public static JavaRDD<byte[]> best(Candidates candidates, JavaRDD<long[]> ids, JavaRDD<byte[]> codes) {
        int buckets = candidates.buckets(candidates.count(), RECORDS_PER_BUCKET);
        Candidates.Layout layout = candidates.layout();
        JavaRDD<Tuple2<Integer, byte[]>> rows = Partitions.flatMap(ids, codes, (partition, id, state) -> {
            // A partition sends only its first row of each key, so a very common key swamps no bucket.
            KeyIds seen = new KeyIds();
            Outbox outbox = new Outbox(buckets, ROWS);
            for (int row = 0; row < state.length; row++) {
                if (state[row] == StateCode.ELIGIBLE
                        && !KeyIds.isBlank(id, row)
                        && seen.count() == seen.add(id[2 * row], id[2 * row + 1])) {
                    outbox.add(id[2 * row], id[2 * row + 1], layout.firstRank(partition) + row);
                }
            }
            return outbox.sent();
        });
        JavaRDD<byte[]> shuffled = Partitions.shuffle(JavaPairRDD.fromJavaRDD(rows), buckets);
        return Replies.asBytes(
                layout, shuffled.mapPartitionsToPair(blocks -> bestOfBucket(Lists.newArrayList(blocks), layout)));
    }

    private static Iterator<Tuple2<Integer, byte[]>> bestOfBucket(List<byte[]> blocks, Candidates.Layout layout) {
        KeyIds known = new KeyIds();
        int records =
                blocks.stream().mapToInt(block -> block.length / Outbox.RECORD).sum();
        long[] best = new long[records];
        Outbox.forEach(blocks, ROWS, (first, second, rank) -> {
            int number = known.add(first, second);
            best[number] = best[number] == 0 ? rank : Math.min(best[number], rank);
        });
        Replies replies = new Replies(layout);
        Arrays.stream(best, 0, known.count())
                .forEach(rank -> replies.about(rank).addByte(BEST));
        return replies.sent();
    }
}
