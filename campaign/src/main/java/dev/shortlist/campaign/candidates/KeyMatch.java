package dev.shortlist.campaign.candidates;

import com.google.common.primitives.Ints;
import dev.shortlist.campaign.join.Bucket;
import dev.shortlist.campaign.join.KeyJoin;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.key.KeyForms;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/**
 * The customers of a run, joined to the records of a rule, such as an opt-out list. The payload of each record is one int.
 *
 * @param answers the judge's verdict on each customer; a customer with no record gets KEEP
 * @param matches how many customers got another verdict
 * @param keys how many different keys the first set of records has
 * @param forms the forms (such as the lengths) of the customers' keys
 */
public record KeyMatch(JavaRDD<byte[]> answers, long matches, long keys, KeyForms forms) {
    /** Gives the verdict on a customer whose key matches at least one record. */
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

    private static final int CUSTOMERS = 0;

    private record Tally(long matches, long keys) implements Serializable {
        Tally plus(Tally other) {
            return new Tally(matches + other.matches, keys + other.keys);
        }
    }

    /** @param texts the customers' keys, or their values in the column that the rule matches on */
    public static KeyMatch of(
            Candidates candidates, JavaRDD<KeyTexts> texts, List<KeyedRecords> records, Match match, Judge judge) {
        long count = records.stream().mapToLong(KeyedRecords::count).sum();
        if (count == 0) {
            return new KeyMatch(candidates.filled(Verdict.KEEP), 0, 0, new KeyForms());
        }
        KeyedRecords customers = CandidateRecords.ranks(candidates, texts);
        List<KeyedRecords> sides = new ArrayList<>(records);
        sides.add(
                CUSTOMERS, 2 * count < candidates.count() ? customers.reduced(KeyJoin.onlyKeysOf(records)) : customers);
        Replies.Answered<Tally> joined =
                Replies.answer(candidates, KeyJoin.of(sides), Tally::plus, (bucket, replies) -> {
                    long matches = 0;
                    long keys = 0;
                    for (int key = 0; key < bucket.keys(); key++) {
                        byte verdict = bucket.has(CUSTOMERS, key) ? verdict(bucket, key, match, judge) : Verdict.KEEP;
                        for (ByteBuffer customer :
                                verdict == Verdict.KEEP ? List.<ByteBuffer>of() : bucket.records(CUSTOMERS, key)) {
                            replies.about(customer.getInt()).addByte(verdict);
                            matches++;
                        }
                        keys += bucket.has(CUSTOMERS + 1, key) ? 1 : 0;
                    }
                    return new Tally(matches, keys);
                });

        return new KeyMatch(
                Replies.asBytes(candidates.layout(), joined.replies()),
                joined.summary().matches,
                joined.summary().keys,
                customers.forms());
    }

    /** Returns how many different keys some records have. */
    public static long countKeys(KeyedRecords records) {
        return KeyJoin.of(List.of(records)).map(bucket -> (long) bucket.keys()).reduce(Long::sum);
    }

    private static byte verdict(Bucket bucket, int key, Match match, Judge judge) {
        int[] values = valuesOf(bucket, key);
        byte verdict = values.length == 0 ? Verdict.KEEP : judge.judge(values);
        if (verdict != Verdict.KEEP || match == Match.EXACT) {
            return verdict;
        }
        int own = values.length;
        for (int other : bucket.otherSpellings(key)) {
            values = bucket.has(CUSTOMERS, other) ? values : Ints.concat(values, valuesOf(bucket, other));
        }
        return values.length > own && judge.judge(values) != Verdict.KEEP ? Verdict.LOOSE : Verdict.KEEP;
    }

    private static int[] valuesOf(Bucket bucket, int key) {
        int[] values = new int[1];
        int count = 0;
        for (int side = CUSTOMERS + 1; side < bucket.sides(); side++) {
            for (ByteBuffer record : bucket.records(side, key)) {
                values = Ints.ensureCapacity(values, count + 1, count);
                values[count++] = record.getInt();
            }
        }
        return Arrays.copyOf(values, count);
    }
}
