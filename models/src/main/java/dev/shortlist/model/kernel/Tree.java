package dev.shortlist.model.kernel;

import com.google.common.primitives.Doubles;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** A decision graph that leads each row to a numbered leaf. The leaf values are stored separately, so several result columns can share a tree. */
public final class Tree {
    /** Where a row goes when a test meets a value whose computation failed, as by a division by zero. */
    public static final Branch.Leaf FAILED = new Branch.Leaf(0);

    /** The leaf for a row that gets no prediction. */
    public static final Branch.Leaf NONE = new Branch.Leaf(1);

    /** The number of the first ordinary leaf. Leaves 0 and 1 are reserved for FAILED and NONE. */
    public static final int FIRST_LEAF = 2;

    static final Tree CONSTANT = new Tree(NONE);

    final Branch root;
    final List<Branch.Split> splits = new ArrayList<>();
    private boolean mayFail;

    public Tree(Branch root) {
        this.root = root;
        Set<Branch> seen = new HashSet<>();
        Deque<Branch> waiting = new ArrayDeque<>(List.of(root));
        while (!waiting.isEmpty()) {
            Branch branch = waiting.remove();
            mayFail |= branch.equals(FAILED);
            if (branch instanceof Branch.Split split && seen.add(split)) {
                splits.add(split);
                mayFail |= split.field.mayFail();
                Collections.addAll(waiting, split.outside, split.inside, split.missing);
            }
        }
    }

    /** Returns a computed column whose value is {@code values[i]} at leaf {@code FIRST_LEAF + i}, and {@code none} at the leaf NONE. */
    public Term valued(double[] values, double none) {
        return new Term.Leaves(this, Doubles.concat(new double[] {mayFail ? Absent.FAILED : none, none}, values));
    }

    /** Walks one row down the tree, handling missing and failed values, and returns the number of the row's leaf. */
    int leaf(ToDoubleFunction<Term> row) {
        Branch branch = root;
        while (branch instanceof Branch.Split split) {
            double value = row.applyAsDouble(split.field);
            if (Double.isNaN(value)) {
                branch = Absent.isFailed(value) ? FAILED : split.missing;
            } else {
                branch = split.ranges.contains(value) ? split.inside : split.outside;
            }
        }
        return ((Branch.Leaf) branch).number();
    }
}
