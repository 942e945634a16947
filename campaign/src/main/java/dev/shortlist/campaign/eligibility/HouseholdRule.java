package dev.shortlist.campaign.eligibility;

import dev.shortlist.campaign.candidates.CandidateRecords;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.KeyTexts;
import dev.shortlist.campaign.candidates.Replies;
import dev.shortlist.campaign.candidates.StateCode;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.join.KeyJoin;
import dev.shortlist.campaign.join.KeyedRecords;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/** Removes all but the best eligible customer for each value of a column. Customers with a blank value are all kept. */
public record HouseholdRule(String column) implements Rule {
    @Override
    public String name() {
        return "one per " + column;
    }

    @Override
    public JavaRDD<byte[]> judge(Candidates candidates, JavaRDD<byte[]> codes, Findings findings) {
        Candidates.Layout layout = candidates.layout();
        JavaRDD<KeyTexts> names = candidates.texts(name(), column);
        KeyedRecords members = CandidateRecords.of(candidates, names, codes, (firstRank, households, state, out) -> {
                    for (int row = 0; row < households.size(); row++) {
                        if (state[row] == StateCode.ELIGIBLE && !households.isBlank(row)) {
                            households.addTo(out, row).addInt(firstRank + row);
                        }
                    }
                })
                .reduced(KeyJoin.combining((ranks, payload) -> payload.addInt(best(ranks))));
        JavaRDD<byte[][]> winners = KeyJoin.of(List.of(members)).map(bucket -> {
            Replies replies = new Replies(layout);
            for (int key = 0; key < bucket.keys(); key++) {
                replies.about(best(bucket.records(0, key))).addByte(1);
            }
            return replies.blocks();
        });
        return names.zip(Replies.asBytes(layout, Replies.delivered(layout, winners)))
                .map(part -> Verdict.removeIf(
                        part._2().length,
                        row -> part._2()[row] == 0 && !part._1().isBlank(row)));
    }

    private static int best(Iterable<ByteBuffer> ranks) {
        int best = Integer.MAX_VALUE;
        for (ByteBuffer rank : ranks) {
            best = Math.min(best, rank.getInt());
        }
        return best;
    }
}
