package dev.shortlist.campaign.candidates;

import com.google.common.collect.Lists;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.key.Keys;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.run.store.Run;
import dev.shortlist.spark.Cells;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Block;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.StoredRows;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * The scores that several runs gave to the customers of one partition.
 *
 * @param scores by run and row; NaN where that run has none
 * @param ranks by run and row, the customer's rank in that run
 */
public record RunScores(double[][] scores, int[][] ranks) {
    private static final int RECORDS_PER_BUCKET = 2_000_000;
    private static final long SEED = 0x7363_6f72_6573_0000L;
    private static final int REPLY = Integer.BYTES + Long.BYTES;

    /**
     * Joins runs to the campaign's customers by 96 bits of a hash of the key, which for a whole number are the key itself. A
     * record is those bits with the rank after them, and the score.
     *
     * @param runs the runs to join, starting with the candidates' own run
     */
    public static JavaRDD<RunScores> of(ScoringEngine engine, Candidates candidates, List<Run> runs) {
        Candidates.Layout layout = candidates.layout();
        int count = runs.size();
        JavaRDD<byte[]> replies = count == 1
                ? candidates.partitions().flatMap(unused -> Collections.emptyIterator())
                : Replies.delivered(layout, join(engine, candidates, runs));
        return candidates
                .partitions()
                .zip(candidates.numbers(Spark.column("score")))
                .zipPartitions(replies, (only, blocks) -> {
                    Tuple2<Integer, double[]> own = only.next();
                    RunScores all = ofOwnRun(own._2(), layout.firstRank(own._1()), count);
                    blocks.forEachRemaining(all::read);
                    return List.of(all).iterator();
                });
    }

    private static JavaPairRDD<Integer, byte[]> join(ScoringEngine engine, Candidates candidates, List<Run> runs) {
        Candidates.Layout layout = candidates.layout();
        int count = runs.size();
        int buckets = candidates.buckets(candidates.count() * count, RECORDS_PER_BUCKET);
        JavaPairRDD<Integer, byte[]> all = sent(candidates.rows(), engine, buckets, 0);
        for (int run = 1; run < count; run++) {
            all = all.union(sent(runs.get(run).scores(engine.folder()).rows(), engine, buckets, run));
        }
        return Partitions.shuffle(all, buckets)
                .mapPartitionsToPair(blocks -> meet(Lists.newArrayList(blocks), layout, count));
    }

    private static JavaPairRDD<Integer, byte[]> sent(StoredRows rows, ScoringEngine engine, int buckets, int run) {
        boolean whole = rows.fields().get(0).type() == Field.Type.INTEGER;
        return Cells.of(engine.dataset(rows.narrowed(Scores.FIRST_KEPT))).mapPartitionsToPair(cells -> {
            Outbox outbox = new Outbox(buckets, run);
            cells.forEachRemaining(row -> {
                byte[] text = whole ? null : row.getUtf8(0);
                long first = text == null ? Keys.mix(row.getLong(0)) : Keys.hash(text, SEED);
                long second = text == null ? first : Keys.hash(text, SEED + 1);
                outbox.add(
                        first,
                        second << 32 | Math.toIntExact(row.getLong(Scores.RANK)),
                        Double.doubleToRawLongBits(row.getDouble(Scores.SCORE)));
            });
            return outbox.sent();
        });
    }

    private static Iterator<Tuple2<Integer, byte[]>> meet(List<byte[]> blocks, Candidates.Layout layout, int runs) {
        KeyIds customers = new KeyIds();
        Outbox.forEach(blocks, 0, (first, second, score) -> customers.add(first, second >>> 32));
        int[] ranks = new int[customers.count() * runs];
        long[] scores = new long[ranks.length];
        IntStream.range(0, runs)
                .forEach(run -> Outbox.forEach(blocks, run, (first, second, score) -> {
                    int customer = customers.find(first, second >>> 32);
                    if (customer != KeyIds.ABSENT) {
                        ranks[customer * runs + run] = (int) second;
                        scores[customer * runs + run] = score;
                    }
                }));
        Replies replies = new Replies(layout);
        for (int own = 0; own < ranks.length; own += runs) {
            Block reply = replies.about(ranks[own]);
            for (int run = 1; run < runs; run++) {
                reply.addInt(ranks[own + run]);
                reply.addLong(scores[own + run]);
            }
        }
        return replies.sent();
    }

    private static RunScores ofOwnRun(double[] own, long firstRank, int runs) {
        RunScores all = new RunScores(new double[runs][own.length], new int[runs][own.length]);
        Arrays.stream(all.scores).forEach(run -> Arrays.fill(run, Double.NaN));
        all.scores[0] = own;
        Arrays.setAll(all.ranks[0], row -> Math.toIntExact(firstRank + row));
        return all;
    }

    /** Unpacks a shuffled block of scores and ranks. A rank of 0 means that the run has no score for the customer. */
    private void read(byte[] block) {
        for (int at = 0; at < block.length; ) {
            int row = Block.intAt(block, at);
            at += Integer.BYTES;
            for (int run = 1; run < ranks.length; run++, at += REPLY) {
                ranks[run][row] = Block.intAt(block, at);
                scores[run][row] = ranks[run][row] == 0
                        ? Double.NaN
                        : Double.longBitsToDouble(Block.longAt(block, at + Integer.BYTES));
            }
        }
    }
}
