package dev.shortlist.campaign.candidates;

import dev.shortlist.campaign.join.KeyWriter;
import dev.shortlist.campaign.join.KeyedRecords;
import java.io.Serializable;
import org.apache.spark.api.java.JavaRDD;

/** Makes the customers of a run one side of a join, keyed by their keys or by another column, such as the household. */
public final class CandidateRecords {
    /** Adds the records of one partition, given its customers' texts and its element of another RDD, such as their state codes. */
    public interface Packer<T> extends Serializable {
        void pack(int firstRank, KeyTexts texts, T fact, KeyWriter out);
    }

    private CandidateRecords() {}

    /** Returns the records that the packer adds, which must be at most one for each customer. */
    public static <T> KeyedRecords of(
            Candidates candidates, JavaRDD<KeyTexts> keys, JavaRDD<T> facts, Packer<T> packer) {
        Candidates.Layout layout = candidates.layout();
        return KeyedRecords.of(
                candidates.partitions().zip(keys.zip(facts)),
                candidates.count(),
                (part, out) -> packer.pack(
                        Math.toIntExact(layout.firstRank(part._1())),
                        part._2()._1(),
                        part._2()._2(),
                        out));
    }

    /** Returns a record for each customer whose text is not blank. The text is the record's key, and the payload is the rank as an int. */
    public static KeyedRecords ranks(Candidates candidates, JavaRDD<KeyTexts> keys) {
        return of(candidates, keys, candidates.partitions(), (firstRank, texts, unused, out) -> {
            for (int row = 0; row < texts.size(); row++) {
                if (!texts.isBlank(row)) {
                    texts.addTo(out, row).addInt(firstRank + row);
                }
            }
        });
    }
}
