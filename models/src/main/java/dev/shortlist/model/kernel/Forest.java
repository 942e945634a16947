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
    /** Below this many rows, following each one down beats answering every question. */
    private static final int FEW_ROWS = 4;

    private final List<Term.TreeSum> sums;
    private final Questions questions;
    private final SlicedTree[] trees;

    /** By sum, then tree. Float sums have only the second table. */
    private final double[][][] doubleLeaves;

    private final float[][][] floatLeaves;

    Forest(List<Term.TreeSum> sums) {
        this.sums = sums;
        List<Tree> graphs = sums.get(0).parts.stream().map(part -> part.tree).toList();
        questions = new Questions(graphs);
        trees = graphs.stream().map(tree -> new SlicedTree(tree, questions)).toArray(SlicedTree[]::new);
        doubleLeaves = new double[sums.size()][trees.length][];
        floatLeaves = new float[sums.size()][trees.length][];
        for (int sum = 0; sum < sums.size(); sum++) {
            for (int tree = 0; tree < trees.length; tree++) {
                double[] values = trees[tree].arrange(sums.get(sum).parts.get(tree).values);
                if (sums.get(sum).precision == Precision.FLOAT) {
                    floatLeaves[sum][tree] = Floats.toArray(Doubles.asList(values));
                } else {
                    doubleLeaves[sum][tree] = values;
                }
            }
        }
    }

    /** One thread's way to run the forest on its own columns. */
    IntConsumer bind(Function<Term, double[]> columns) {
        return new Worker(columns)::run;
    }

    private final class Worker {
        private final Function<Term, double[]> columns;
        private final double[][] results;
        private final double[][] doubleSums = new double[sums.size()][Questions.BLOCK];
        private final float[][] floatSums = new float[sums.size()][Questions.BLOCK];
        private final SlicedTree.Scratch scratch = new SlicedTree.Scratch();
        private final byte[] codes = new byte[Questions.BLOCK];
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
            for (int tree = 0; tree < trees.length; tree++) {
                add(tree, block.words, rows);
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

        private void add(int tree, long[] words, int rows) {
            SlicedTree sliced = trees[tree];
            sliced.exit(words, scratch, codes);
            boolean allCrown = sliced.isAllCrown();
            if (!allCrown) {
                sliced.walk(words, scratch, codes, rows, places);
            }
            for (int sum = 0; sum < results.length; sum++) {
                float[] floats = floatLeaves[sum][tree];
                if (floats != null && allCrown) {
                    addByCode(floats, codes, floatSums[sum]);
                } else if (floats != null) {
                    for (int row = 0; row < rows; row++) {
                        floatSums[sum][row] += floats[~places[row]];
                    }
                } else if (allCrown) {
                    addByCode(doubleLeaves[sum][tree], codes, doubleSums[sum]);
                } else {
                    for (int row = 0; row < rows; row++) {
                        doubleSums[sum][row] += doubleLeaves[sum][tree][~places[row]];
                    }
                }
            }
        }

        private void follow(int row) {
            ToDoubleFunction<Term> values = field -> columns.apply(field)[row];
            for (double[] result : results) {
                result[row] = 0;
            }
            boolean open = true;
            for (int tree = 0; tree < trees.length && open; tree++) {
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

    // The tables' lengths are powers of two. Masking tells the JIT that no index is out of bounds.
    private static void addByCode(float[] leaves, byte[] codes, float[] totals) {
        for (int row = 0; row < Questions.BLOCK; row++) {
            totals[row] += leaves[codes[row] & (leaves.length - 1)];
        }
    }

    private static void addByCode(double[] leaves, byte[] codes, double[] totals) {
        for (int row = 0; row < Questions.BLOCK; row++) {
            totals[row] += leaves[codes[row] & (leaves.length - 1)];
        }
    }
}
