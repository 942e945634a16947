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

/** A decision graph that leads each row to a numbered leaf. What the leaves are worth is held apart, in terms. */
public final class Tree {
    /** Where a row goes when a test meets a failed value. */
    public static final Branch.Leaf FAILED = new Branch.Leaf(0);

    /** Where a row goes that gets no prediction. */
    public static final Branch.Leaf NONE = new Branch.Leaf(1);

    /** The number of a tree's first leaf of its own. */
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

    /** The term that is worth {@code values[i]} at this tree's own leaf {@code i}, and {@code none} at NONE. */
    public Term valued(double[] values, double none) {
        return new Term.Leaves(this, Doubles.concat(new double[] {mayFail ? Absent.FAILED : none, none}, values));
    }

    /** Follows one row down, by the full rules. */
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
