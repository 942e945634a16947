package dev.shortlist.model.kernel;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Evaluates every test in a forest for a block of 512 rows. The answer to a test is a bit mask with one bit for each
 * row.
 *
 * <p>For each field, a row sets its bit in the bin that holds its value. A running OR from the top bin down then gives
 * {@code value >= cut} for every cut, and a test with several cuts is the XOR of those masks. The cost depends on the
 * number of distinct tests, not on how often the trees repeat them.
 */
final class Questions {
    /** The number of 64-bit words in one test's results, which have a bit for each of 512 rows. Eight words fill a 64-byte cache line. */
    static final int LANES = 8;

    static final int BLOCK = LANES * Long.SIZE;

    /** The offset of a test result (a bit mask of rows) that is false for every row. */
    static final int NEVER = 0;

    /**
     * @param offset where the field's bit masks of rows start: one for each cut (threshold), and then one for "is
     *     missing"
     * @param missingOnTop whether a missing value counts as above every cut; chosen to suit most of the field's tests
     * @param detours whether some test sends a missing value to a third branch, neither inside nor outside
     */
    private record Field(Term term, Bins bins, int offset, boolean missingOnTop, boolean detours) {
        int missing() {
            return offset + LANES * bins.count();
        }
    }

    private record Pair(int left, int right) {}

    private final Map<Term, Field> fields = new LinkedHashMap<>();
    private final Map<Pair, Integer> combined = new LinkedHashMap<>();
    private final int combinedOffset;
    private final int[] combinations;

    Questions(List<Tree> trees) {
        Map<Term, List<Branch.Split>> splits = trees.stream()
                .flatMap(tree -> tree.splits.stream())
                .collect(Collectors.groupingBy(split -> split.field, LinkedHashMap::new, Collectors.toList()));
        int offset = NEVER + LANES;
        for (List<Branch.Split> tests : splits.values()) {
            Bins bins = new Bins(tests.stream()
                    .flatMapToDouble(split -> Arrays.stream(split.ranges.cuts()))
                    .sorted()
                    .distinct()
                    .toArray());
            long missingInside = tests.stream()
                    .filter(split -> split.missing.equals(split.inside))
                    .count();
            boolean missingOnTop = 2 * missingInside > tests.size();
            boolean detours = tests.stream()
                    .anyMatch(split -> !split.missing.equals(split.inside) && !split.missing.equals(split.outside));
            fields.put(tests.get(0).field, new Field(tests.get(0).field, bins, offset, missingOnTop, detours));
            offset += LANES * (bins.count() + 1);
        }
        combinedOffset = offset;
        splits.values().forEach(tests -> tests.forEach(this::answerTo));
        combinations = combined.keySet().stream()
                .flatMapToInt(pair -> IntStream.of(pair.left, pair.right))
                .toArray();
    }

    /** Returns the offset of the split's bit mask, in which a bit is set for each row that passes the split's test. */
    int answerTo(Branch.Split split) {
        Field field = requireNonNull(fields.get(split.field));
        int[] cuts =
                Arrays.stream(split.ranges.cuts()).mapToInt(field.bins::indexOf).toArray();
        int answer = cuts.length == 0 ? NEVER : combine(field, cuts, 0, cuts.length);
        boolean holdsMissing = field.missingOnTop && cuts.length % 2 == 1;
        return holdsMissing == split.missing.equals(split.inside) ? answer : xor(answer, field.missing());
    }

    /** Returns the XOR of the row masks of several thresholds (cuts). Divides the cuts at the highest differing bit of their indexes, so that tests share partial XORs. */
    private int combine(Field field, int[] cuts, int from, int to) {
        if (to - from == 1) {
            return field.offset + LANES * cuts[from];
        }
        int bit = Integer.highestOneBit(cuts[from] ^ cuts[to - 1]);
        int middle = from;
        while ((cuts[middle] & bit) == 0) {
            middle++;
        }
        return xor(combine(field, cuts, from, middle), combine(field, cuts, middle, to));
    }

    private int xor(int left, int right) {
        return combined.computeIfAbsent(new Pair(left, right), unused -> combinedOffset + LANES * combined.size());
    }

    /** Returns a row's bit position within its word. Rows are laid out transposed, so that leaf numbers come out in row order. */
    static int bit(int row) {
        return (row & 7) << 3 | (row >> 3 & 7);
    }

    /** One thread's results of every test in the forest, as bit masks over a block of rows. */
    final class Answers {
        private static final long[] BITS =
                IntStream.range(0, Long.SIZE).mapToLong(row -> 1L << bit(row)).toArray();

        final long[] words = new long[combinedOffset + LANES * combined.size()];

        /** Marks the rows that must be walked down the trees one by one, such as rows with a failed value, because the bit masks cannot decide them. */
        final boolean[] irregular = new boolean[BLOCK];

        private final int[] bins = new int[BLOCK];

        /** The mask of the rows in each bin, indexed by lane (group of 64 rows), then bin. The length is a power of two, so that masking the index avoids a bounds check. */
        private final long[][] seeds = new long[LANES]
                [Integer.highestOneBit(2
                                * fields.values().stream()
                                        .mapToInt(field -> field.bins.count())
                                        .max()
                                        .orElse(0)
                        + 1)];

        void fill(Function<Term, double[]> columns, int from, int rows) {
            Arrays.fill(irregular, false);
            for (Field field : fields.values()) {
                double[] values = columns.apply(field.term);
                field.bins.place(values, from, rows, bins);
                for (int lane = 0; lane < LANES; lane++) {
                    Arrays.fill(seeds[lane], 0, field.bins.count() + 1, 0);
                    seed(lane, Math.min(Long.SIZE, rows - Long.SIZE * lane));
                    words[field.missing() + lane] = findMissing(field, lane, values, from);
                }
                for (int lane = 0; lane < LANES; lane += 4) {
                    accumulate(field, lane);
                }
            }
            long[] all = words;
            for (int i = 0, to = combinedOffset; i < combinations.length; i += 2, to += LANES) {
                int left = combinations[i];
                int right = combinations[i + 1];
                for (int lane = 0; lane < LANES; lane++) {
                    all[to + lane] = all[left + lane] ^ all[right + lane];
                }
            }
        }

        private void seed(int lane, int rows) {
            long[] byBin = seeds[lane];
            for (int row = 0; row < rows; row++) {
                byBin[bins[Long.SIZE * lane + row] & (byBin.length - 1)] |= BITS[row];
            }
        }

        /** Returns the mask of the rows in a lane (a group of 64) whose value is NaN. A NaN is always in bin 0, so only that bin's rows are checked. */
        private long findMissing(Field field, int lane, double[] values, int from) {
            long found = 0;
            for (long left = seeds[lane][0]; left != 0; left &= left - 1) {
                int row = lane << 6 | bit(Long.numberOfTrailingZeros(left));
                double value = values[from + row];
                if (Double.isNaN(value)) {
                    found |= Long.lowestOneBit(left);
                    irregular[row] |= field.detours || Absent.isFailed(value);
                }
            }
            return found;
        }

        /** Computes the running OR over the bins for four lanes (groups of 64 rows) at once, so that the processor can overlap the four independent chains. */
        private void accumulate(Field field, int lane) {
            long[] all = words;
            long[] seeds0 = seeds[lane];
            long[] seeds1 = seeds[lane + 1];
            long[] seeds2 = seeds[lane + 2];
            long[] seeds3 = seeds[lane + 3];
            int missing = field.missing() + lane;
            long onTop = field.missingOnTop ? -1 : 0;
            long reached0 = all[missing] & onTop;
            long reached1 = all[missing + 1] & onTop;
            long reached2 = all[missing + 2] & onTop;
            long reached3 = all[missing + 3] & onTop;
            int first = field.offset + lane - LANES;
            for (int bin = field.bins.count(); bin > 0; bin--) {
                reached0 |= seeds0[bin];
                reached1 |= seeds1[bin];
                reached2 |= seeds2[bin];
                reached3 |= seeds3[bin];
                int to = first + LANES * bin;
                all[to + 3] = reached3;
                all[to] = reached0;
                all[to + 1] = reached1;
                all[to + 2] = reached2;
            }
        }
    }
}
