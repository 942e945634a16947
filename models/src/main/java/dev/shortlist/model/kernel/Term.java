package dev.shortlist.model.kernel;

import java.util.Arrays;
import java.util.List;

/**
 * A column of doubles that a kernel can compute. Text is a numeric code, a boolean is 0 or 1, and {@link Absent} marks
 * missing and failed values. Terms compare by identity, and a term that is used twice is computed once.
 */
public abstract sealed class Term {
    private final boolean mayFail;

    private Term(boolean mayFail) {
        this.mayFail = mayFail;
    }

    /** Whether some row can hold {@link Absent#FAILED}. */
    public boolean mayFail() {
        return mayFail;
    }

    /** The terms that must be computed first. */
    List<Term> arguments() {
        return List.of();
    }

    /** A column that the caller fills. */
    public static final class Input extends Term {
        final int index;

        public Input(int index) {
            super(false);
            this.index = index;
        }
    }

    /** A tree with a value for each leaf. A constant is represented as a tree with no splits. */
    static final class Leaves extends Term {
        final Tree tree;
        final double[] values;

        Leaves(Tree tree, double[] values) {
            super(Arrays.stream(values).anyMatch(Absent::isFailed));
            this.tree = tree;
            this.values = values;
        }

        @Override
        List<Term> arguments() {
            return tree.splits.stream().map(split -> split.field).distinct().toList();
        }
    }

    /** The sum of several trees' leaf values, added in order. */
    static final class TreeSum extends Term {
        final List<Leaves> parts;
        final Precision precision;
        final Terms.Absence absence;

        TreeSum(List<Leaves> parts, Precision precision, Terms.Absence absence) {
            super(parts.stream().anyMatch(Term::mayFail));
            this.parts = parts;
            this.precision = precision;
            this.absence = absence;
        }

        @Override
        List<Term> arguments() {
            return parts.stream()
                    .flatMap(part -> part.arguments().stream())
                    .distinct()
                    .toList();
        }
    }

    static final class Computed extends Term {
        final Operation.Factory operation;
        private final List<Term> arguments;

        Computed(Operation.Factory operation, List<Term> arguments, boolean mayFail) {
            super(mayFail);
            this.operation = operation;
            this.arguments = List.copyOf(arguments);
        }

        @Override
        List<Term> arguments() {
            return arguments;
        }
    }
}
