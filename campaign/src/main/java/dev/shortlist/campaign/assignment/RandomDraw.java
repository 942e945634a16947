package dev.shortlist.campaign.assignment;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.CodeCounts;
import dev.shortlist.campaign.candidates.StateCode;
import dev.shortlist.run.rank.Portion;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;

/** Randomly assigns exact numbers of eligible customers to groups, in the order of their keys' hashes. */
public final class RandomDraw {
    private static final int DIGIT_BITS = 11;

    private RandomDraw() {}

    /** Splits a total by percentages with the largest remainder method. The earlier share wins a tie. */
    static long[] apportion(long total, List<Portion> shares) {
        List<BigDecimal> exact = shares.stream()
                .map(share -> share.amount().multiply(BigDecimal.valueOf(total)).movePointLeft(2))
                .toList();
        long[] counts = exact.stream().mapToLong(BigDecimal::longValue).toArray();
        IntStream.range(0, counts.length)
                .boxed()
                .sorted(Comparator.comparing(
                        index -> exact.get(index).remainder(BigDecimal.ONE).negate()))
                .limit(total - Arrays.stream(counts).sum())
                .forEach(index -> counts[index]++);
        return counts;
    }

    /** Gives the code {@code groups[0]} to the {@code counts[0]} eligible customers with the lowest hashes, and so on. The rest stay eligible. */
    public static JavaRDD<byte[]> deal(
            Candidates candidates, JavaRDD<byte[]> codes, String salt, long[] counts, byte[] groups) {
        JavaRDD<long[]> hashes = candidates.keep(candidates.hashes(salt, codes));
        long[] ends = counts.clone();
        Arrays.parallelPrefix(ends, Long::sum);
        long[] highest = Arrays.stream(ends)
                .map(end -> end == 0 ? 0 : lowest(hashes, end))
                .toArray();
        return candidates.keep(codes.zip(hashes).map(part -> {
            byte[] dealt = part._1().clone();
            for (int row = 0, next = 0; row < dealt.length; row++) {
                if (dealt[row] == StateCode.ELIGIBLE) {
                    long hash = part._2()[next++];
                    int group = 0;
                    while (group < groups.length
                            && (ends[group] == 0 || Long.compareUnsigned(hash, highest[group]) > 0)) {
                        group++;
                    }
                    dealt[row] = group < groups.length ? groups[group] : dealt[row];
                }
            }
            return dealt;
        }));
    }

    /** Returns an unsigned upper bound that includes exactly the lowest {@code count} hashes. It is found by radix selection, with one histogram a digit. */
    private static long lowest(JavaRDD<long[]> hashes, long count) {
        long prefix = 0;
        long left = count;
        for (int known = 0; ; known += DIGIT_BITS) {
            int bits = Math.min(DIGIT_BITS, Long.SIZE - known);
            long[] counts = histogram(hashes, prefix, known, bits);
            int digit = 0;
            while (counts[digit] < left) {
                left -= counts[digit++];
            }
            prefix |= (long) digit << (Long.SIZE - known - bits);
            if (known + bits == Long.SIZE || counts[digit] == left) {
                return prefix | (known + bits == Long.SIZE ? 0 : -1L >>> (known + bits));
            }
        }
    }

    private static long[] histogram(JavaRDD<long[]> hashes, long prefix, int known, int bits) {
        long mask = ~(-1L >>> known);
        return CodeCounts.sum(hashes.map(part -> {
            long[] counts = new long[1 << bits];
            Arrays.stream(part)
                    .filter(hash -> (hash & mask) == prefix)
                    .forEach(hash -> counts[(int) (hash << known >>> (Long.SIZE - bits))]++);
            return counts;
        }));
    }
}
