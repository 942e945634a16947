package dev.shortlist.model.kernel;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * Evaluates the top levels of a tree (its crown) for a block of rows at once, with bit operations on the answers of
 * {@link Questions}.
 *
 * <p>The crown is cut into subtrees of three levels. In each subtree, the first test selects one of two second tests,
 * and those two results select one of four third tests. That takes twelve operations for 64 rows, with no branch. The
 * three result bits (the row's "way", or path) go into bit planes, and transposing eight planes gives each row one
 * byte, its exit code. The low three bits of a code are the path through the row's last subtree, and the other bits are
 * that subtree's number. The path through the top subtree serves as the number of the subtree just below, so a tree of
 * six levels needs no further numbers.
 *
 * <p>Every subtree is evaluated for every row, so the crown covers the whole tree only if the tree is small. In a
 * larger tree, the crown ends after six levels.
 */
final class Crown {
    private static final int LANES = Questions.LANES;
    private static final int LEVELS = 3;
    private static final int WAYS = 1 << LEVELS;
    private static final int MOST_NUMBERS = 1 << (Byte.SIZE - LEVELS);

    // Offsets into the scratch words.
    private static final int LOW_PLANES = 0;
    private static final int HIGH_PLANES = LANES * LEVELS;
    private static final int ALL_ROWS = LANES * Byte.SIZE;
    private static final int FIRST_FAN = ALL_ROWS + LANES;
    private static final int NO_FAN = -1;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /**
     * @param answers the offsets of the result bit masks of the seven splits in a three-level subtree, in breadth-first
     *     order
     * @param rows the scratch offset of the bit mask of the rows that reach the subtree
     * @param planes the scratch offset of the three bit planes that receive each row's path
     * @param renumbering the XOR of the subtree's number and the number that its rows have so far
     * @param fan the scratch offset of the eight row masks, one for each path, that the subtrees below read
     */
    private record Subtree(int[] answers, int rows, int planes, int renumbering, int fan) {}

    /** A split that is waiting to become the root of a subtree, with the mask offset and the code of the rows that reach it. */
    private record Arrival(Branch branch, int rows, int code, int depth) {}

    private final Subtree[] subtrees;
    private final Branch[] exits;
    private final boolean whole;

    static Crown of(Tree tree, Questions questions) {
        Crown widest = new Crown(tree, questions, MOST_NUMBERS);
        return widest.whole ? widest : new Crown(tree, questions, WAYS);
    }

    private Crown(Tree tree, Questions questions, int mostNumbers) {
        Branch[] byCode = new Branch[WAYS * MOST_NUMBERS];
        Arrays.fill(byCode, Tree.NONE);
        List<Subtree> made = new ArrayList<>();
        Deque<Arrival> waiting = new ArrayDeque<>(List.of(new Arrival(tree.root, ALL_ROWS, 0, 0)));
        int numbers = WAYS;
        while (!waiting.isEmpty()) {
            Arrival at = waiting.remove();
            int code = at.depth < 2 ? at.code : WAYS * numbers++ + at.code % WAYS;
            int shift = at.depth == 0 ? LEVELS : 0;
            int fan = FIRST_FAN + LANES * WAYS * made.size();
            int before = waiting.size();
            List<Branch> branches = unfold(at.branch);
            for (int way = 0; way < WAYS; way++) {
                Branch next = branches.get(WAYS - 1 + way);
                int exit = code ^ way << shift;
                if (next instanceof Branch.Split && (at.depth == 0 || numbers + deepAmong(waiting) < mostNumbers)) {
                    waiting.add(new Arrival(next, fan + LANES * (exit >> shift & (WAYS - 1)), exit, at.depth + 1));
                } else {
                    byCode[exit] = next;
                }
            }
            int[] answers = branches.stream()
                    .limit(WAYS - 1)
                    .mapToInt(node -> node instanceof Branch.Split split ? questions.answerTo(split) : Questions.NEVER)
                    .toArray();
            int planes = at.depth == 0 ? HIGH_PLANES : LOW_PLANES;
            int renumbering = (code ^ at.code) >> LEVELS;
            made.add(new Subtree(answers, at.rows, planes, renumbering, waiting.size() > before ? fan : NO_FAN));
        }
        subtrees = made.toArray(Subtree[]::new);
        exits = Arrays.copyOf(byCode, WAYS * Integer.highestOneBit(2 * numbers - 1));
        whole = Arrays.stream(exits).allMatch(Branch.Leaf.class::isInstance);
    }

    private static long deepAmong(Deque<Arrival> waiting) {
        return waiting.stream().filter(arrival -> arrival.depth >= 2).count();
    }

    /** Lists the 7 nodes of three levels and then their 8 exits, breadth first. A leaf above the last level is repeated as its own children. */
    private static List<Branch> unfold(Branch top) {
        List<Branch> branches = new ArrayList<>(List.of(top));
        for (int i = 0; i < WAYS - 1; i++) {
            Branch branch = branches.get(i);
            branches.addAll(
                    branch instanceof Branch.Split split
                            ? List.of(split.outside, split.inside)
                            : List.of(branch, branch));
        }
        return branches;
    }

    /** Returns the branch that each exit code (a row's path through the tree's top levels) leads to. The list's size is a power of two. */
    List<Branch> exits() {
        return List.of(exits);
    }

    /** Whether the top levels that this class evaluates are the whole tree, so that every path through them ends at a leaf. */
    boolean isWhole() {
        return whole;
    }

    /** Allocates the working memory for one thread. */
    static long[] newScratch() {
        long[] scratch = new long[FIRST_FAN + LANES * WAYS * (MOST_NUMBERS + 1)];
        Arrays.fill(scratch, ALL_ROWS, ALL_ROWS + LANES, -1L);
        return scratch;
    }

    /** Evaluates the tree's top levels, and writes for each row a byte that identifies the node at which the row leaves them. */
    void pass(long[] words, long[] scratch, byte[] codes) {
        Arrays.fill(scratch, 0, ALL_ROWS, 0);
        for (Subtree subtree : subtrees) {
            descend(subtree, words, scratch);
            for (int bits = subtree.renumbering; bits != 0; bits &= bits - 1) {
                int plane = HIGH_PLANES + LANES * Integer.numberOfTrailingZeros(bits);
                for (int lane = 0; lane < LANES; lane++) {
                    scratch[plane + lane] ^= scratch[subtree.rows + lane];
                }
            }
            if (subtree.fan != NO_FAN) {
                fanOut(subtree, scratch);
            }
        }
        for (int lane = 0; lane < LANES; lane++) {
            transpose(scratch, lane, codes);
        }
    }

    private static void descend(Subtree subtree, long[] words, long[] scratch) {
        int[] answers = subtree.answers;
        int yesYes = answers[6];
        int yesNo = answers[5];
        int noYes = answers[4];
        int noNo = answers[3];
        int yes = answers[2];
        int no = answers[1];
        int top = answers[0];
        int reaching = subtree.rows;
        int planes = subtree.planes;
        for (int lane = 0; lane < LANES; lane++) {
            long first = words[top + lane];
            long second = pick(first, words[no + lane], words[yes + lane]);
            long third = pick(
                    first,
                    pick(second, words[noNo + lane], words[noYes + lane]),
                    pick(second, words[yesNo + lane], words[yesYes + lane]));
            long rows = scratch[reaching + lane];
            scratch[planes + lane] ^= third & rows;
            scratch[planes + LANES + lane] ^= second & rows;
            scratch[planes + 2 * LANES + lane] ^= first & rows;
        }
    }

    private static long pick(long answer, long ifNo, long ifYes) {
        return ifNo ^ ((ifNo ^ ifYes) & answer);
    }

    private static void fanOut(Subtree subtree, long[] scratch) {
        int reaching = subtree.rows;
        int planes = subtree.planes;
        int fan = subtree.fan;
        for (int lane = 0; lane < LANES; lane++) {
            long rows = scratch[reaching + lane];
            long low = scratch[planes + lane];
            long middle = scratch[planes + LANES + lane];
            long high = scratch[planes + 2 * LANES + lane];
            fanOut(rows & ~high, middle, low, scratch, fan + lane);
            fanOut(rows & high, middle, low, scratch, fan + 4 * LANES + lane);
        }
    }

    private static void fanOut(long rows, long middle, long low, long[] scratch, int at) {
        scratch[at] = rows & ~middle & ~low;
        scratch[at + LANES] = rows & ~middle & low;
        scratch[at + 2 * LANES] = rows & middle & ~low;
        scratch[at + 3 * LANES] = rows & middle & low;
    }

    private static void transpose(long[] planes, int lane, byte[] codes) {
        long plane0 = planes[lane];
        long plane1 = planes[LANES + lane];
        long plane2 = planes[2 * LANES + lane];
        long plane3 = planes[3 * LANES + lane];
        long plane4 = planes[4 * LANES + lane];
        long plane5 = planes[5 * LANES + lane];
        long plane6 = planes[6 * LANES + lane];
        long plane7 = planes[7 * LANES + lane];
        long mask = 0x0f0f_0f0f_0f0f_0f0fL;
        long swap0 = (plane0 >>> 4 ^ plane4) & mask;
        long swap1 = (plane1 >>> 4 ^ plane5) & mask;
        long swap2 = (plane2 >>> 4 ^ plane6) & mask;
        long swap3 = (plane3 >>> 4 ^ plane7) & mask;
        transpose(
                plane0 ^ swap0 << 4,
                plane1 ^ swap1 << 4,
                plane2 ^ swap2 << 4,
                plane3 ^ swap3 << 4,
                codes,
                Long.SIZE * lane);
        transpose(
                plane4 ^ swap0,
                plane5 ^ swap1,
                plane6 ^ swap2,
                plane7 ^ swap3,
                codes,
                Long.SIZE * lane + 4 * Long.BYTES);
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
}
