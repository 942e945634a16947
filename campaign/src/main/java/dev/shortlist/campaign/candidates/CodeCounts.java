package dev.shortlist.campaign.candidates;

import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;

/** Counts that partitions make and the driver adds up. */
public final class CodeCounts {
    private CodeCounts() {}

    public static long[] sum(JavaRDD<long[]> counts) {
        return counts.reduce(CodeCounts::plus);
    }

    public static long[] plus(long[] left, long[] right) {
        return IntStream.range(0, left.length)
                .mapToLong(i -> left[i] + right[i])
                .toArray();
    }

    /** Returns how many customers have each code, indexed by the code's unsigned value. */
    public static long[] of(JavaRDD<byte[]> codes) {
        return sum(codes.map(part -> {
            long[] counts = new long[1 << Byte.SIZE];
            for (byte verdict : part) {
                counts[Byte.toUnsignedInt(verdict)]++;
            }
            return counts;
        }));
    }
}
