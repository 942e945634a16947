package dev.shortlist.model.kernel;

import com.google.common.collect.Lists;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the leaves of one tree for a block of rows at once, from the bits of {@link Questions}.
 *
 * <p>The top of the tree, its crown, is done with bit operations and no branches. Number the crown's exits from left
 * to right, and let {@code past[k]} hold the rows that leave by exit {@code k} or a later one. A split whose exits
 * are {@code [low, high)}, and whose right side starts at {@code k}, gives {@code past[k] = past[high] | past[low] &
 * answer}: two operations for 64 rows, whatever the tree's shape. Stepping from exit {@code k - 1} to {@code k} flips
 * one bit of the Gray code, so each {@code past[k]} is XORed into one of eight bit planes, and transposing the planes
 * gives each row's exit as a byte.
 *
 * <p>That costs each row a share of every split, so it pays only for splits that about one row in fifty reaches.
 * Small trees are all crown. In large ones the rows walk on from their exits, all together and one level at a time,
 * which keeps many memory loads in flight.
 */
final class SlicedTree {
    private static final int LANES = Questions.LANES;
    private static final int WHOLE_UP_TO = 200;
    private static final int CROWN_OF_LARGE = 64;
    private static final int NODE = 3;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** For each split of the crown, parents first: its answer, then low, k and high as offsets into past. */
    private final int[] crown;

    private final int exitCount;

    /** By the Gray code of an exit: a position in {@link #nodes}, or the complement of a leaf's number. */
    private final int[] exits;

    /** For each split below the crown: its answer, where a no leads, where a yes leads. */
    private final int[] nodes;

    /** A branch as one path from the root reaches it. */
    private static final class Twig {
        final Branch branch;

        @Nullable
        Twig no;

        @Nullable
        Twig yes;

        int low;
        int width = 1;

        Twig(Branch branch) {
            this.branch = branch;
        }
    }

    SlicedTree(Tree tree, Questions questions) {
        List<Twig> twigs = grow(tree.root, WHOLE_UP_TO);
        if (twigs.stream().anyMatch(twig -> twig.no == null && twig.branch instanceof Branch.Split)) {
            twigs = grow(tree.root, CROWN_OF_LARGE);
        }
        exitCount = twigs.get(0).width;
        exits = new int[Integer.highestOneBit(2 * exitCount - 1)];
        Arrays.fill(exits, ~Tree.NONE.number());
        IntStream.Builder steps = IntStream.builder();
        Map<Branch, Integer> positions = new HashMap<>();
        List<Branch.Split> below = new ArrayList<>();
        ToIntFunction<Branch> position = branch -> branch instanceof Branch.Leaf leaf
                ? ~leaf.number()
                : positions.computeIfAbsent(branch, split -> {
                    below.add((Branch.Split) split);
                    return NODE * (below.size() - 1);
                });
        for (Twig twig : twigs) {
            if (twig.no != null && twig.yes != null) {
                twig.no.low = twig.low;
                twig.yes.low = twig.low + twig.no.width;
                steps.add(questions.answerTo((Branch.Split) twig.branch))
                        .add(LANES * twig.low)
                        .add(LANES * twig.yes.low)
                        .add(LANES * (twig.low + twig.width));
            } else {
                exits[twig.low ^ twig.low >> 1] = position.applyAsInt(twig.branch);
            }
        }
        crown = steps.build().toArray();
        IntStream.Builder walk = IntStream.builder();
        for (int i = 0; i < below.size(); i++) {
            Branch.Split split = below.get(i);
            walk.add(questions.answerTo(split))
                    .add(position.applyAsInt(split.outside))
                    .add(position.applyAsInt(split.inside));
        }
        nodes = walk.build().toArray();
    }

    /** The top of the graph as a tree with at most so many exits, breadth first. */
    private static List<Twig> grow(Branch root, int mostExits) {
        List<Twig> twigs = new ArrayList<>(List.of(new Twig(root)));
        for (int i = 0; i < twigs.size() && twigs.size() < 2 * mostExits - 1; i++) {
            Twig twig = twigs.get(i);
            if (twig.branch instanceof Branch.Split split) {
                twig.no = new Twig(split.outside);
                twig.yes = new Twig(split.inside);
                Collections.addAll(twigs, twig.no, twig.yes);
            }
        }
        for (Twig twig : Lists.reverse(twigs)) {
            if (twig.no != null && twig.yes != null) {
                twig.width = twig.no.width + twig.yes.width;
            }
        }
        return twigs;
    }

    /** Whether {@link #exit} alone finds the leaves. */
    boolean isAllCrown() {
        return nodes.length == 0;
    }

    /** Leaf values in the order in which this tree's results index them. */
    double[] arrange(double[] values) {
        return isAllCrown()
                ? Arrays.stream(exits).mapToDouble(exit -> values[~exit]).toArray()
                : values;
    }

    /** One thread's working memory. */
    static final class Scratch {
        final long[] past = new long[LANES * (WHOLE_UP_TO + 9)];
        final int[] walking = new int[Questions.BLOCK];

        Scratch() {
            Arrays.fill(past, 0, LANES, -1L);
        }
    }

    /** Writes each row's exit code to {@code codes}. */
    void exit(long[] words, Scratch scratch, byte[] codes) {
        long[] past = scratch.past;
        int[] steps = crown;
        for (int i = LANES * exitCount, end = LANES * ((exitCount | 7) + 1); i < end; i++) {
            past[i] = 0;
        }
        for (int i = 0; i < steps.length; i += 4) {
            int answer = steps[i];
            int low = steps[i + 1];
            int middle = steps[i + 2];
            int high = steps[i + 3];
            long lane3 = past[high + 3] | (past[low + 3] & words[answer + 3]);
            long lane0 = past[high] | (past[low] & words[answer]);
            long lane1 = past[high + 1] | (past[low + 1] & words[answer + 1]);
            long lane2 = past[high + 2] | (past[low + 2] & words[answer + 2]);
            past[middle + 3] = lane3;
            past[middle] = lane0;
            past[middle + 1] = lane1;
            past[middle + 2] = lane2;
        }
        for (int lane = 0; lane < LANES; lane++) {
            encode(past, lane, codes);
        }
    }

    private void encode(long[] past, int lane, byte[] codes) {
        long plane0 = 0;
        long plane1 = 0;
        long plane2 = 0;
        long plane3 = 0;
        long plane4 = 0;
        long plane5 = 0;
        long plane6 = 0;
        long plane7 = 0;
        for (int exit = 0; exit < exitCount; exit += 8) {
            int at = LANES * exit + lane;
            plane0 ^= past[at + 7 * LANES] ^ past[at + LANES] ^ past[at + 3 * LANES] ^ past[at + 5 * LANES];
            plane1 ^= past[at + 2 * LANES] ^ past[at + 6 * LANES];
            plane2 ^= past[at + 4 * LANES];
            long first = past[at];
            long flipped = exit & -exit;
            plane3 ^= first & flipped << 60 >> 63;
            plane4 ^= first & flipped << 59 >> 63;
            plane5 ^= first & flipped << 58 >> 63;
            plane6 ^= first & flipped << 57 >> 63;
            plane7 ^= first & flipped << 56 >> 63;
        }
        long mask = 0x0f0f_0f0f_0f0f_0f0fL;
        long swap = (plane0 >>> 4 ^ plane4) & mask;
        plane0 ^= swap << 4;
        plane4 ^= swap;
        swap = (plane1 >>> 4 ^ plane5) & mask;
        plane1 ^= swap << 4;
        plane5 ^= swap;
        swap = (plane2 >>> 4 ^ plane6) & mask;
        plane2 ^= swap << 4;
        plane6 ^= swap;
        swap = (plane3 >>> 4 ^ plane7) & mask;
        plane3 ^= swap << 4;
        plane7 ^= swap;
        transpose(plane0, plane1, plane2, plane3, codes, Long.SIZE * lane);
        transpose(plane4, plane5, plane6, plane7, codes, Long.SIZE * lane + 4 * Long.BYTES);
    }

    private static void transpose(long first, long second, long third, long fourth, byte[] codes, int at) {
        long even = (first >>> 2 ^ third) & 0x3333_3333_3333_3333L;
        long odd = (second >>> 2 ^ fourth) & 0x3333_3333_3333_3333L;
        transpose(first ^ even << 2, second ^ odd << 2, codes, at);
        transpose(third ^ even, fourth ^ odd, codes, at + 2 * Long.BYTES);
    }

    private static void transpose(long first, long second, byte[] codes, int at) {
        long swap = (first >>> 1 ^ second) & 0x5555_5555_5555_5555L;
        WORDS.set(codes, at, first ^ swap << 1);
        WORDS.set(codes, at + Long.BYTES, second ^ swap);
    }

    /** Walks each row on from its exit, and writes the complement of its leaf's number to {@code places}. */
    void walk(long[] words, Scratch scratch, byte[] codes, int rows, int[] places) {
        int[] walking = scratch.walking;
        int[] splits = nodes;
        int count = 0;
        for (int row = 0; row < rows; row++) {
            int place = exits[codes[row] & 0xff];
            places[row] = place;
            walking[count] = Questions.bit(row) << 8 | row;
            count += ~place >>> 31;
        }
        while (count > 0) {
            int left = 0;
            for (int i = 0; i < count; i++) {
                int walker = walking[i];
                int row = walker & 0xff;
                int node = places[row];
                int place = splits[node + 1 + (int) (words[splits[node] + (row >> 6)] >>> (walker >> 8) & 1)];
                places[row] = place;
                walking[left] = walker;
                left += ~place >>> 31;
            }
            count = left;
        }
    }
}
