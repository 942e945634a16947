package dev.shortlist.model.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Takes rows from where they leave a tree's top levels (its {@link Crown}) down to the leaves. All rows descend
 * together, one level at a time, so that many memory loads overlap.
 *
 * <p>A row's position is a slot. The first slots are the crown's exits, and each split adds two adjacent slots, for no
 * and yes. A leaf's slot leads to itself, so rows that have reached a leaf need to be removed only every few levels.
 */
final class Walk {
    private static final int LEVELS_PER_ROUND = 6;

    /** For each slot (position in the tree), the high 32 bits hold the offset of its test's results, and the low 32 bits the slot that a "no" leads to. */
    private final long[] steps;

    /** The leaf number at each slot (a position that a row can reach in the tree). */
    private final int[] leaves;

    /** The number of levels to descend before finished rows are first removed: the remaining depth of the tree, up to 6. */
    private final int firstLevels;

    private final boolean oneRound;

    Walk(List<Branch> exits, Questions questions) {
        List<Branch> slots = new ArrayList<>(exits);
        Map<Branch, Integer> below = new HashMap<>();
        LongStream.Builder made = LongStream.builder();
        for (int slot = 0; slot < slots.size(); slot++) {
            if (slots.get(slot) instanceof Branch.Split split) {
                made.add((long) questions.answerTo(split) << Integer.SIZE
                        | below.computeIfAbsent(split, unused -> {
                            Collections.addAll(slots, split.outside, split.inside);
                            return slots.size() - 2;
                        }));
            } else {
                made.add((long) Questions.NEVER << Integer.SIZE | slot);
            }
        }
        steps = made.build().toArray();
        int levels = 0;
        for (Set<Branch> level = Set.copyOf(exits);
                levels <= LEVELS_PER_ROUND && level.stream().anyMatch(Branch.Split.class::isInstance);
                levels++) {
            level = level.stream()
                    .flatMap(branch -> branch instanceof Branch.Split split
                            ? Stream.of(split.outside, split.inside)
                            : Stream.empty())
                    .collect(Collectors.toSet());
        }
        firstLevels = Math.min(levels, LEVELS_PER_ROUND);
        oneRound = levels <= LEVELS_PER_ROUND;
        leaves = slots.stream()
                .mapToInt(branch -> (branch instanceof Branch.Leaf leaf ? leaf : Tree.NONE).number())
                .toArray();
    }

    /** Rearranges the leaf values so that they are indexed by slot (a row's final position in the tree) and not by leaf number. */
    double[] bySlot(double[] values) {
        return Arrays.stream(leaves).mapToDouble(leaf -> values[leaf]).toArray();
    }

    /** One thread's working memory. */
    static final class Scratch {
        /** Each entry packs a row's index above its 6-bit position in a word. A long shift uses only the low 6 bits, so the entry needs no masking. */
        private static final int[] ALL_ROWS = IntStream.range(0, Questions.BLOCK)
                .map(row -> row << 6 | Questions.bit(row))
                .toArray();

        private final int[] walkers = new int[Questions.BLOCK];
        private final int[] slots = new int[Questions.BLOCK];
    }

    /** Takes each row down to its leaf, and writes the leaf's position (slot) to {@code arrived}. */
    void finish(long[] words, byte[] codes, int rows, Scratch scratch, int[] arrived) {
        for (int row = 0; row < rows; row += Byte.SIZE) {
            descendEight(words, codes, row, arrived);
        }
        int count = oneRound ? 0 : keepWalking(Scratch.ALL_ROWS, arrived, rows, scratch);
        while (count > 0) {
            for (int level = 0; level < LEVELS_PER_ROUND / 2; level++) {
                step(words, scratch.walkers, scratch.slots, count);
            }
            for (int i = 0; i < count; i++) {
                arrived[scratch.walkers[i] >>> 6] = scratch.slots[i];
            }
            count = keepWalking(scratch.walkers, scratch.slots, count, scratch);
        }
    }

    /** Takes eight rows down the first levels side by side, so that their loads overlap and their slots stay in registers. */
    private void descendEight(long[] words, byte[] codes, int row, int[] arrived) {
        long[] all = steps;
        int lane = row / Long.SIZE;
        int bit = Questions.bit(row);
        int slot0 = codes[row] & 0xff;
        int slot1 = codes[row + 1] & 0xff;
        int slot2 = codes[row + 2] & 0xff;
        int slot3 = codes[row + 3] & 0xff;
        int slot4 = codes[row + 4] & 0xff;
        int slot5 = codes[row + 5] & 0xff;
        int slot6 = codes[row + 6] & 0xff;
        int slot7 = codes[row + 7] & 0xff;
        for (int level = firstLevels; level > 0; level--) {
            slot0 = next(all[slot0], words, lane, bit, 0);
            slot1 = next(all[slot1], words, lane, bit, 8);
            slot2 = next(all[slot2], words, lane, bit, 16);
            slot3 = next(all[slot3], words, lane, bit, 24);
            slot4 = next(all[slot4], words, lane, bit, 32);
            slot5 = next(all[slot5], words, lane, bit, 40);
            slot6 = next(all[slot6], words, lane, bit, 48);
            slot7 = next(all[slot7], words, lane, bit, 56);
        }
        arrived[row] = slot0;
        arrived[row + 1] = slot1;
        arrived[row + 2] = slot2;
        arrived[row + 3] = slot3;
        arrived[row + 4] = slot4;
        arrived[row + 5] = slot5;
        arrived[row + 6] = slot6;
        arrived[row + 7] = slot7;
    }

    private void step(long[] words, int[] walkers, int[] slots, int count) {
        long[] all = steps;
        for (int i = 0; i < count; i++) {
            slots[i] = next(all[slots[i]], words, walkers[i] >>> 12, walkers[i], 0);
        }
    }

    /** Returns the slot that a step leads to, for the row at {@code bit + bitOffset} in this word of the test's results. Eight consecutive rows are 8 bits apart, so they can share {@code bit}. */
    private static int next(long step, long[] words, int lane, int bit, int bitOffset) {
        return (int) step + (int) (words[(int) (step >>> Integer.SIZE) + lane] >>> bit >>> bitOffset & 1);
    }

    /** Copies the rows that have not yet reached a leaf into the scratch arrays, and returns how many there are. */
    private int keepWalking(int[] walkers, int[] slots, int count, Scratch scratch) {
        long[] all = steps;
        int left = 0;
        for (int i = 0; i < count; i++) {
            int slot = slots[i];
            scratch.walkers[left] = walkers[i];
            scratch.slots[left] = slot;
            int ahead = (int) all[slot] - slot;
            left += (ahead | -ahead) >>> 31;
        }
        return left;
    }
}
