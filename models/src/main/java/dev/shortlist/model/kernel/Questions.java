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
 * Answers every test in a forest for a block of rows, one bit for each row and test.
 *
 * <p>Each row sets one bit in the bin of each field. A running OR from the top bin down then gives "has reached this
 * cut" for every cut, and a test with several cuts is the XOR of those. The cost depends on the number of distinct
 * tests, not on how often the trees repeat them.
 */
final class Questions {
    /** An answer is this many words side by side, which spreads the cost of decoding an index. */
    static final int LANES = 4;

    static final int BLOCK = LANES * Long.SIZE;

    /** @param detours whether some test sends a missing value neither inside nor outside */
    private record Field(Term term, Bins bins, int offset, boolean detours) {}

    private record Pair(int left, int right) {}

    private final Map<Term, Field> fields = new LinkedHashMap<>();
    private final Map<Pair, Integer> combined = new LinkedHashMap<>();
    private final int combinedOffset;
    private final int[] combinations;

    Questions(List<Tree> trees) {
        Map<Term, List<Branch.Split>> splits = trees.stream()
                .flatMap(tree -> tree.splits.stream())
                .collect(Collectors.groupingBy(split -> split.field, LinkedHashMap::new, Collectors.toList()));
        int offset = 0;
        for (List<Branch.Split> tests : splits.values()) {
            Bins bins = new Bins(tests.stream()
                    .flatMapToDouble(split -> Arrays.stream(split.ranges.cuts()))
                    .sorted()
                    .distinct()
                    .toArray());
            boolean detours = tests.stream()
                    .anyMatch(split -> !split.missing.equals(split.inside) && !split.missing.equals(split.outside));
            fields.put(tests.get(0).field, new Field(tests.get(0).field, bins, offset, detours));
            offset += 2 * LANES * (bins.count() + 1);
        }
        combinedOffset = offset;
        splits.values().forEach(tests -> tests.forEach(this::answerTo));
        combinations = combined.keySet().stream()
                .flatMapToInt(pair -> IntStream.of(pair.left, pair.right))
                .toArray();
    }

    /** Where the words lie whose bits say "this row goes inside". */
    int answerTo(Branch.Split split) {
        Field field = requireNonNull(fields.get(split.field));
        int withMissing = split.missing.equals(split.inside) ? LANES : 0;
        int[] cuts =
                Arrays.stream(split.ranges.cuts()).mapToInt(field.bins::indexOf).toArray();
        return cuts.length == 0
                ? field.offset + 2 * LANES * field.bins.count() + withMissing
                : combine(field, cuts, 0, cuts.length, withMissing);
    }

    /** Splits at the highest bit in which the cuts' numbers differ, so that sets share their halves. */
    private int combine(Field field, int[] cuts, int from, int to, int withMissing) {
        if (to - from == 1) {
            return field.offset + 2 * LANES * cuts[from] + withMissing;
        }
        int bit = Integer.highestOneBit(cuts[from] ^ cuts[to - 1]);
        int middle = from;
        while ((cuts[middle] & bit) == 0) {
            middle++;
        }
        Pair pair = new Pair(combine(field, cuts, from, middle, 0), combine(field, cuts, middle, to, withMissing));
        return combined.computeIfAbsent(pair, unused -> combinedOffset + LANES * combined.size());
    }

    /** A row's bit within its word. Rows are laid out transposed, so that leaf numbers come out in row order. */
    static int bit(int row) {
        return (row & 7) << 3 | (row >> 3 & 7);
    }

    /** One thread's answers. */
    final class Answers {
        private static final long[] BITS =
                IntStream.range(0, BLOCK).mapToLong(row -> 1L << bit(row)).toArray();

        final long[] words = new long[combinedOffset + LANES * combined.size()];

        /** The rows for which the words do not tell the whole story. */
        final boolean[] irregular = new boolean[BLOCK];

        private final int[] bins = new int[BLOCK];
        private final long[] missing = new long[LANES];
        private final long[] seeds = new long
                [LANES
                        * (fields.values().stream()
                                        .mapToInt(field -> field.bins.count())
                                        .max()
                                        .orElse(0)
                                + 1)];

        void fill(Function<Term, double[]> columns, int from, int rows) {
            Arrays.fill(irregular, false);
            for (Field field : fields.values()) {
                double[] values = columns.apply(field.term);
                field.bins.place(values, from, rows, bins);
                seed(rows);
                findMissing(field, values, from);
                accumulate(field.offset, field.bins.count());
            }
            long[] all = words;
            for (int i = 0, to = combinedOffset; i < combinations.length; i += 2, to += LANES) {
                int left = combinations[i];
                int right = combinations[i + 1];
                all[to] = all[left] ^ all[right];
                all[to + 1] = all[left + 1] ^ all[right + 1];
                all[to + 2] = all[left + 2] ^ all[right + 2];
                all[to + 3] = all[left + 3] ^ all[right + 3];
            }
        }

        private void seed(int rows) {
            for (int row = 0; row < rows; row++) {
                seeds[LANES * bins[row] + (row >> 6)] |= BITS[row];
            }
        }

        /** A NaN is in bin 0, so only that bin's rows need a look. */
        private void findMissing(Field field, double[] values, int from) {
            for (int lane = 0; lane < LANES; lane++) {
                long found = 0;
                for (long left = seeds[lane]; left != 0; left &= left - 1) {
                    int row = lane << 6 | bit(Long.numberOfTrailingZeros(left));
                    double value = values[from + row];
                    if (Double.isNaN(value)) {
                        found |= Long.lowestOneBit(left);
                        irregular[row] |= field.detours || Absent.isFailed(value);
                    }
                }
                missing[lane] = found;
                seeds[lane] = 0;
            }
        }

        private void accumulate(int offset, int cuts) {
            long[] all = words;
            long[] seeded = seeds;
            long missing0 = missing[0];
            long missing1 = missing[1];
            long missing2 = missing[2];
            long missing3 = missing[3];
            long reached0 = 0;
            long reached1 = 0;
            long reached2 = 0;
            long reached3 = 0;
            for (int cut = cuts; cut >= 0; cut--) {
                int to = offset + 2 * LANES * cut;
                all[to] = reached0;
                all[to + 1] = reached1;
                all[to + 2] = reached2;
                all[to + 3] = reached3;
                all[to + 4] = reached0 | missing0;
                all[to + 5] = reached1 | missing1;
                all[to + 6] = reached2 | missing2;
                all[to + 7] = reached3 | missing3;
                reached0 |= seeded[LANES * cut];
                reached1 |= seeded[LANES * cut + 1];
                reached2 |= seeded[LANES * cut + 2];
                reached3 |= seeded[LANES * cut + 3];
            }
            Arrays.fill(seeded, 0, LANES * (cuts + 1), 0);
        }
    }
}
