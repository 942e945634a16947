package dev.shortlist.campaign.selection;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;

/** Counts that partitions make and the driver adds up. */
final class Tallies {
    private Tallies() {}

    static long[] sum(JavaRDD<long[]> counts) {
        return counts.reduce(Tallies::plus);
    }

    static long[] plus(long[] left, long[] right) {
        return IntStream.range(0, left.length)
                .mapToLong(i -> left[i] + right[i])
                .toArray();
    }

    /** How many customers have each verdict, by its unsigned number. */
    static long[] ofVerdicts(JavaRDD<byte[]> verdicts) {
        return sum(verdicts.map(part -> {
            long[] counts = new long[1 << Byte.SIZE];
            for (byte verdict : part) {
                counts[Byte.toUnsignedInt(verdict)]++;
            }
            return counts;
        }));
    }

    /** How many customers got any answer from a rule. */
    static long ofAnswers(JavaRDD<byte[]> answers) {
        return Arrays.stream(ofVerdicts(answers)).skip(1).sum();
    }

    /** How many of those who are still eligible got each answer of a rule. */
    static long[] ofEligible(JavaRDD<byte[]> verdicts, JavaRDD<byte[]> answers) {
        return sum(verdicts.zip(answers).map(part -> {
            long[] counts = new long[Verdict.LOOSE + 1];
            for (int row = 0; row < part._1().length; row++) {
                counts[part._2()[row]] += part._1()[row] == Verdict.ELIGIBLE ? 1 : 0;
            }
            return counts;
        }));
    }
}
