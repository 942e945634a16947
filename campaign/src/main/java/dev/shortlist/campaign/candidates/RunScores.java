package dev.shortlist.campaign.candidates;

import dev.shortlist.campaign.join.Bucket;
import dev.shortlist.campaign.join.KeyJoin;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.rank.Scores;
import dev.shortlist.run.store.Run;
import dev.shortlist.storage.Block;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * The scores that several runs gave to the customers of one partition.
 *
 * @param scores by run and row; NaN where that run has none
 * @param ranks by run and row, the customer's rank in that run
 */
public record RunScores(double[][] scores, int[][] ranks) {
    /** @param runs the runs to join, starting with the candidates' own run */
    public static JavaRDD<RunScores> of(ScoringEngine engine, Candidates candidates, List<Run> runs) {
        Candidates.Layout layout = candidates.layout();
        int count = runs.size();
        JavaRDD<byte[]> replies = count == 1
                ? candidates.partitions().flatMap(unused -> Collections.emptyIterator())
                : Replies.delivered(
                        layout, join(engine, candidates, runs).map(bucket -> answer(bucket, new Replies(layout))));
        return candidates.partitions().zip(candidates.readScores()).zipPartitions(replies, (only, blocks) -> {
            Tuple2<Integer, double[]> own = only.next();
            RunScores all = ofOwnRun(own._2(), layout.firstRank(own._1()), count);
            Replies.forEach(blocks, all::read);
            return List.of(all).iterator();
        });
    }

    private static JavaRDD<Bucket> join(ScoringEngine engine, Candidates candidates, List<Run> runs) {
        List<KeyedRecords> sides = new ArrayList<>(List.of(CandidateRecords.ranks(candidates, candidates.keys())));
        for (Run run : runs.subList(1, runs.size())) {
            sides.add(KeyedRecords.ofStored(
                    engine, List.of(run.scores(engine.folder()).withoutKept().rows()), (table, row, payload) -> {
                        payload.addInt(Math.toIntExact(row.cell(Scores.RANK).bits()));
                        payload.addLong(row.cell(Scores.SCORE).bits());
                        return true;
                    }));
        }
        return KeyJoin.of(sides);
    }

    /** Sends each customer their rank and score in each other run. A rank of 0 means that the run has no score for the customer. */
    private static byte[][] answer(Bucket bucket, Replies replies) {
        for (int key = 0; key < bucket.keys(); key++) {
            for (ByteBuffer customer : bucket.records(0, key)) {
                Block reply = replies.about(customer.getInt());
                for (int run = 1; run < bucket.sides(); run++) {
                    ByteBuffer scored = bucket.has(run, key) ? bucket.any(run, key) : null;
                    reply.addInt(scored == null ? 0 : scored.getInt());
                    reply.addDouble(scored == null ? Double.NaN : scored.getDouble());
                }
            }
        }
        return replies.blocks();
    }

    private static RunScores ofOwnRun(double[] own, long firstRank, int runs) {
        RunScores all = new RunScores(new double[runs][own.length], new int[runs][own.length]);
        Arrays.stream(all.scores).forEach(run -> Arrays.fill(run, Double.NaN));
        all.scores[0] = own;
        Arrays.setAll(all.ranks[0], row -> Math.toIntExact(firstRank + row));
        return all;
    }

    private void read(ByteBuffer reply, int row) {
        for (int run = 1; run < ranks.length; run++) {
            ranks[run][row] = reply.getInt();
            scores[run][row] = reply.getDouble();
        }
    }
}
