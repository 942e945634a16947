package dev.shortlist.model.kernel;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/**
 * The few batch operations that every compiled model is made of.
 *
 * <p>An operation whose arguments are constants, or the leaves of one tree, is folded into the leaf values at compile
 * time. So a cast, a weight or a vote on each tree of an ensemble costs nothing for each row, and the ensemble stays a
 * sum of trees.
 */
public final class Terms {
    /** Decides whether a sum is missing or failed when one addend is missing and another has failed. */
    public enum Absence {
        /** Evaluation stops at the first part that has no value. */
        FIRST,
        /** Every addend is evaluated, so a failure takes precedence over a missing value. */
        FAILURE_FIRST;

        /** Updates the sum's status ({@code verdict}) with the next addend. The status is a number as long as every addend so far had a value. */
        double after(double verdict, double next) {
            return !Double.isNaN(verdict) || (this == FAILURE_FIRST && Absent.isFailed(next)) ? next : verdict;
        }
    }

    private Terms() {}

    public static Term constant(double value) {
        return new Term.Leaves(Tree.CONSTANT, new double[] {value, value});
    }

    public static OptionalDouble constantValue(Term term) {
        return term instanceof Term.Leaves leaves && leaves.tree == Tree.CONSTANT
                ? OptionalDouble.of(leaves.values[0])
                : OptionalDouble.empty();
    }

    /** Returns every number that a computed column can hold if the column is a tree's leaves or a constant; otherwise empty. */
    public static Optional<DoubleStream> possibleValues(Term term) {
        return term instanceof Term.Leaves leaves
                ? Optional.of(Arrays.stream(leaves.values).filter(value -> !Double.isNaN(value)))
                : Optional.empty();
    }

    /** Builds an expression node from an operation and its operands. An operand that could not be evaluated arrives as FAILED, which the operation must pass on; it may also fail by itself. */
    public static Term apply(Operation operation, List<Term> arguments) {
        return apply(operation, arguments, true);
    }

    /** Applies an operation that is created separately for each thread. Such an operation is never folded into a tree's leaves. */
    public static Term applyBound(Operation.Factory operation, List<Term> arguments) {
        return new Term.Computed(operation, arguments, true);
    }

    /** A function of each number. Missing values and error markers pass through, and a NaN result is a failure. */
    public static Term map(Term argument, DoubleUnaryOperator function) {
        return apply(
                (arguments, result, rows) -> {
                    double[] values = arguments[0];
                    for (int row = 0; row < rows; row++) {
                        double value = values[row];
                        result[row] = Double.isNaN(value) ? value : Absent.checked(function.applyAsDouble(value));
                    }
                },
                List.of(argument));
    }

    /** Applies a function of two numbers. If an argument is missing or failed, the result is the first such argument. */
    public static Term map(Term left, Term right, DoubleBinaryOperator function) {
        return apply(
                (arguments, result, rows) -> {
                    for (int row = 0; row < rows; row++) {
                        double first = arguments[0][row];
                        double second = arguments[1][row];
                        result[row] = Double.isNaN(first)
                                ? first
                                : Double.isNaN(second) ? second : Absent.checked(function.applyAsDouble(first, second));
                    }
                },
                List.of(left, right));
    }

    /** Applies a function to each row's arguments. Missing and failed values are passed to the function as they are. */
    public static Term rowwise(List<Term> terms, ToDoubleFunction<double[]> function) {
        return rowwise(terms, (arguments, result, rows) -> Arrays.fill(result, 0, rows, Double.NaN), function);
    }

    /** Runs {@code quicker} over the whole batch, and then applies {@code function} only to the rows whose result is NaN. */
    public static Term rowwise(List<Term> terms, Operation quicker, ToDoubleFunction<double[]> function) {
        return apply(
                (arguments, result, rows) -> {
                    quicker.apply(arguments, result, rows);
                    double[] values = new double[arguments.length];
                    for (int row = 0; row < rows; row++) {
                        if (Double.isNaN(result[row])) {
                            for (int i = 0; i < values.length; i++) {
                                values[i] = arguments[i][row];
                            }
                            result[row] = function.applyAsDouble(values);
                        }
                    }
                },
                terms);
    }

    public static Term toFloat(Term argument) {
        return apply(
                (arguments, result, rows) -> {
                    double[] values = arguments[0];
                    for (int row = 0; row < rows; row++) {
                        double value = values[row];
                        result[row] = Double.isNaN(value) ? value : (float) value + 0.0;
                    }
                },
                List.of(argument),
                argument.mayFail());
    }

    /** Replaces the missing values. */
    public static Term orElse(Term argument, double replacement) {
        return Absent.isMissing(replacement)
                ? argument
                : keep(
                        argument,
                        Ranges.ALL,
                        value -> value,
                        replacement,
                        argument.mayFail() || Absent.isFailed(replacement));
    }

    /**
     * Keeps the numbers in {@code usual}, and sends the others, which should be few, through {@code unusual}.
     *
     * @param mayFail whether a failed value can come out
     */
    public static Term keep(Term argument, Ranges usual, DoubleUnaryOperator unusual, double missing, boolean mayFail) {
        double[] cuts = usual.cuts();
        int first = usual.holdsLowest() ? 0 : 1;
        double low = first == 0 ? Double.NEGATIVE_INFINITY : cuts.length == 0 ? Double.NaN : cuts[0];
        double high = first < cuts.length ? cuts[first] : Double.POSITIVE_INFINITY;
        return apply(
                (arguments, result, rows) -> {
                    double[] values = arguments[0];
                    for (int row = 0; row < rows; row++) {
                        double value = values[row];
                        if (value >= low && value < high) {
                            result[row] = value;
                        } else if (Double.isNaN(value)) {
                            result[row] = Absent.isFailed(value) ? value : missing;
                        } else {
                            result[row] = usual.contains(value) ? value : unusual.applyAsDouble(value);
                        }
                    }
                },
                List.of(argument),
                mayFail);
    }

    /** Applies a step function, whose value changes only at the {@code cuts}, as a table look-up. */
    public static Term steps(Term argument, double[] cuts, DoubleUnaryOperator function, double missing) {
        double[] sorted = Arrays.stream(cuts)
                .map(cut -> cut + 0.0)
                .filter(cut -> cut > Double.NEGATIVE_INFINITY)
                .sorted()
                .distinct()
                .toArray();
        Bins bins = new Bins(sorted);
        double[] table = DoubleStream.concat(DoubleStream.of(Double.NEGATIVE_INFINITY), Arrays.stream(sorted))
                .map(function)
                .toArray();
        boolean mayFail = argument.mayFail()
                || Absent.isFailed(missing)
                || Arrays.stream(table).anyMatch(Absent::isFailed);
        return apply(
                (arguments, result, rows) -> {
                    double[] values = arguments[0];
                    int[] places = new int[rows];
                    bins.place(values, 0, rows, places);
                    for (int row = 0; row < rows; row++) {
                        double value = values[row];
                        result[row] =
                                !Double.isNaN(value) ? table[places[row]] : Absent.isFailed(value) ? value : missing;
                    }
                },
                List.of(argument),
                mayFail);
    }

    /** Returns {@code value} for rows where no condition is missing or failed. Other rows get the first missing or failed condition. */
    public static Term guard(List<Term> conditions, Term value) {
        Term guarded = value;
        for (Term condition : Lists.reverse(conditions)) {
            guarded = apply(
                    (arguments, result, rows) -> {
                        for (int row = 0; row < rows; row++) {
                            result[row] = Double.isNaN(arguments[0][row]) ? arguments[0][row] : arguments[1][row];
                        }
                    },
                    List.of(condition, guarded),
                    condition.mayFail() || guarded.mayFail());
        }
        return guarded;
    }

    /** Selects for each row the option that {@code position} indexes. A missing or failed value in any other option is ignored. */
    public static Term choose(Term position, List<Term> options) {
        List<Term> all = new ArrayList<>(options);
        all.add(position);
        return apply(
                (arguments, result, rows) -> {
                    double[] positions = arguments[arguments.length - 1];
                    for (int row = 0; row < rows; row++) {
                        result[row] =
                                Double.isNaN(positions[row]) ? positions[row] : arguments[(int) positions[row]][row];
                    }
                },
                all,
                all.stream().anyMatch(Term::mayFail));
    }

    /** Adds in the given order, rounding at each step. */
    public static Term sum(List<Term> terms, Precision precision, Absence absence) {
        if (!terms.isEmpty() && terms.stream().allMatch(Term.Leaves.class::isInstance)) {
            return new Term.TreeSum(terms.stream().map(Term.Leaves.class::cast).toList(), precision, absence);
        }
        double[] ones = new double[terms.size()];
        Arrays.fill(ones, 1);
        return apply(new WeightedSum(ones, precision, absence), terms);
    }

    /** Adds the products in the given order, rounding at each step. */
    public static Term weightedSum(List<Term> terms, double[] weights, Precision precision) {
        return apply(new WeightedSum(weights.clone(), precision, Absence.FIRST), terms);
    }

    private static Term apply(Operation operation, List<Term> arguments, boolean mayFail) {
        Tree tree = Tree.CONSTANT;
        int size = Tree.FIRST_LEAF;
        for (Term argument : arguments) {
            if (!(argument instanceof Term.Leaves leaves)
                    || (leaves.tree != tree && leaves.tree != Tree.CONSTANT && tree != Tree.CONSTANT)) {
                return new Term.Computed(texts -> operation, arguments, mayFail);
            }
            if (leaves.tree != Tree.CONSTANT) {
                tree = leaves.tree;
                size = leaves.values.length;
            }
        }
        double[][] tables = new double[arguments.size()][];
        for (int i = 0; i < tables.length; i++) {
            Term.Leaves leaves = (Term.Leaves) arguments.get(i);
            tables[i] = leaves.tree == tree
                    ? leaves.values
                    : DoubleStream.generate(() -> leaves.values[0]).limit(size).toArray();
        }
        double[] folded = new double[size];
        operation.apply(tables, folded, size);
        return new Term.Leaves(tree, folded);
    }
}
