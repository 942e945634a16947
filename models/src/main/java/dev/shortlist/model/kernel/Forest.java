package dev.shortlist.model.kernel;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Floats;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Computes several sums over one list of trees, such as a probability for each class, finding each leaf once. */
final class Forest {
    /** For a batch of fewer rows than this, walking each row down the trees is faster than evaluating every test in the forest. */
    private static final int FEW_ROWS = 4;

    /** The number of trees whose leaf values are added in one pass over the totals. */
    private static final int TOGETHER = 4;

    private final List<Term.TreeSum> sums;
    private final Questions questions;
    private final Crown[] crowns;
    private final Walk[] walks;

    /** The leaf values, indexed by sum, tree and slot (a row's final position in the tree). A sum in float precision uses {@code floatLeaves} instead. */
    private final double[][][] doubleLeaves;

    private final float[][][] floatLeaves;

    Forest(List<Term.TreeSum> sums) {
        this.sums = sums;
        List<Tree> graphs = sums.get(0).parts.stream().map(part -> part.tree).toList();
        questions = new Questions(graphs);
        crowns = graphs.stream().map(tree -> Crown.of(tree, questions)).toArray(Crown[]::new);
        walks = Arrays.stream(crowns)
                .map(crown -> new Walk(crown.exits(), questions))
                .toArray(Walk[]::new);
        doubleLeaves = new double[sums.size()][crowns.length][];
        floatLeaves = new float[sums.size()][crowns.length][];
        for (int sum = 0; sum < sums.size(); sum++) {
            for (int tree = 0; tree < crowns.length; tree++) {
                double[] values = walks[tree].bySlot(sums.get(sum).parts.get(tree).values);
                if (sums.get(sum).precision == Precision.FLOAT) {
                    floatLeaves[sum][tree] = Floats.toArray(Doubles.asList(values));
                } else {
                    doubleLeaves[sum][tree] = values;
                }
            }
        }
    }

    /** Binds the forest to one thread's columns. The returned consumer takes a row count, and evaluates that many rows. */
    IntConsumer bind(Function<Term, double[]> columns) {
        return new Worker(columns)::run;
    }

    private final class Worker {
        private final Function<Term, double[]> columns;
        private final double[][] results;
        private final double[][] doubleSums = new double[sums.size()][Questions.BLOCK];
        private final float[][] floatSums = new float[sums.size()][Questions.BLOCK];
        private final long[] crownScratch = Crown.newScratch();
        private final Walk.Scratch walkScratch = new Walk.Scratch();
        private final byte[][] codes = new byte[TOGETHER][Questions.BLOCK];
        private final int[] places = new int[Questions.BLOCK];
        private Questions.@Nullable Answers answers;

        Worker(Function<Term, double[]> columns) {
            this.columns = columns;
            results = sums.stream().map(columns).toArray(double[][]::new);
        }

        void run(int rows) {
            if (rows < FEW_ROWS) {
                for (int row = 0; row < rows; row++) {
                    follow(row);
                }
                return;
            }
            if (answers == null) {
                answers = questions.new Answers();
            }
            for (int from = 0; from < rows; from += Questions.BLOCK) {
                block(answers, from, Math.min(Questions.BLOCK, rows - from));
            }
        }

        private void block(Questions.Answers block, int from, int rows) {
            block.fill(columns, from, rows);
            for (int sum = 0; sum < results.length; sum++) {
                Arrays.fill(doubleSums[sum], 0);
                Arrays.fill(floatSums[sum], 0);
            }
            for (int tree = 0; tree < crowns.length; ) {
                if (areWhole(tree)) {
                    addTogether(tree, block.words);
                    tree += TOGETHER;
                } else {
                    add(tree++, block.words, rows);
                }
            }
            for (int sum = 0; sum < results.length; sum++) {
                boolean mayFail = sums.get(sum).mayFail();
                for (int row = 0; row < rows; row++) {
                    double total = doubleSums[sum][row] + floatSums[sum][row];
                    results[sum][from + row] = total;
                    if (Double.isNaN(total)) {
                        results[sum][from + row] = Absent.MISSING;
                        block.irregular[row] |= mayFail;
                    }
                }
            }
            for (int row = 0; row < rows; row++) {
                if (block.irregular[row]) {
                    follow(from + row);
                }
            }
        }

        private boolean areWhole(int first) {
            for (int tree = first; tree < first + TOGETHER; tree++) {
                if (tree == crowns.length || !crowns[tree].isWhole()) {
                    return false;
                }
            }
            return true;
        }

        private void addTogether(int first, long[] words) {
            for (int i = 0; i < TOGETHER; i++) {
                crowns[first + i].pass(words, crownScratch, codes[i]);
            }
            for (int sum = 0; sum < results.length; sum++) {
                if (floatLeaves[sum][first] != null) {
                    addByCodes(floatLeaves[sum], first, codes, floatSums[sum]);
                } else {
                    addByCodes(doubleLeaves[sum], first, codes, doubleSums[sum]);
                }
            }
        }

        private void add(int tree, long[] words, int rows) {
            crowns[tree].pass(words, crownScratch, codes[0]);
            walks[tree].finish(words, codes[0], rows, walkScratch, places);
            for (int sum = 0; sum < results.length; sum++) {
                if (floatLeaves[sum][tree] != null) {
                    addBySlot(floatLeaves[sum][tree], places, rows, floatSums[sum]);
                } else {
                    addBySlot(doubleLeaves[sum][tree], places, rows, doubleSums[sum]);
                }
            }
        }

        private void follow(int row) {
            ToDoubleFunction<Term> values = field -> columns.apply(field)[row];
            for (double[] result : results) {
                result[row] = 0;
            }
            boolean open = true;
            for (int tree = 0; tree < crowns.length && open; tree++) {
                int leaf = sums.get(0).parts.get(tree).tree.leaf(values);
                open = false;
                for (int index = 0; index < results.length; index++) {
                    Term.TreeSum sum = sums.get(index);
                    double before = results[index][row];
                    double value = sum.parts.get(tree).values[leaf];
                    double after = sum.precision.round(before + sum.precision.round(value));
                    results[index][row] = Double.isNaN(after) ? sum.absence.after(before, value) : after;
                    open |= !Double.isNaN(after) || (sum.mayFail() && sum.absence == Terms.Absence.FAILURE_FIRST);
                }
            }
        }
    }

    private static void addBySlot(float[] leaves, int[] slots, int rows, float[] totals) {
        for (int row = 0; row < rows; row++) {
            totals[row] += leaves[slots[row]];
        }
    }

    private static void addBySlot(double[] leaves, int[] slots, int rows, double[] totals) {
        for (int row = 0; row < rows; row++) {
            totals[row] += leaves[slots[row]];
        }
    }

    // The tables' lengths are powers of two. Masking tells the JIT that no index is out of bounds.
    private static void addByCodes(float[][] leaves, int tree, byte[][] codes, float[] totals) {
        float[] first = leaves[tree];
        float[] second = leaves[tree + 1];
        float[] third = leaves[tree + 2];
        float[] fourth = leaves[tree + 3];
        for (int row = 0; row < Questions.BLOCK; row++) {
            totals[row] = totals[row]
                    + first[codes[0][row] & (first.length - 1)]
                    + second[codes[1][row] & (second.length - 1)]
                    + third[codes[2][row] & (third.length - 1)]
                    + fourth[codes[3][row] & (fourth.length - 1)];
        }
    }

    private static void addByCodes(double[][] leaves, int tree, byte[][] codes, double[] totals) {
        double[] first = leaves[tree];
        double[] second = leaves[tree + 1];
        double[] third = leaves[tree + 2];
        double[] fourth = leaves[tree + 3];
        for (int row = 0; row < Questions.BLOCK; row++) {
            totals[row] = totals[row]
                    + first[codes[0][row] & (first.length - 1)]
                    + second[codes[1][row] & (second.length - 1)]
                    + third[codes[2][row] & (third.length - 1)]
                    + fourth[codes[3][row] & (fourth.length - 1)];
        }
    }
}
