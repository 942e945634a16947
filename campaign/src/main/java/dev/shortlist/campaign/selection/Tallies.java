package dev.shortlist.campaign.selection;

import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;

/** Counts that partitions make and the driver adds up. */
final class Tallies {
    private Tallies() {}

    static long[] sum(JavaRDD<long[]> counts) {
        return counts.reduce((left, right) -> IntStream.range(0, left.length)
                .mapToLong(i -> left[i] + right[i])
                .toArray());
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
}
