package dev.shortlist.model.kernel;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;

/** A set of numbers, stored as the ascending cut points at which membership flips. Any predicate on one field can be written as such a set. */
public final class Ranges {
    public static final Ranges NONE = new Ranges(false, new double[0]);
    public static final Ranges ALL = NONE.complement();

    private final boolean holdsLowest;
    private final double[] cuts;

    private Ranges(boolean holdsLowest, double[] cuts) {
        this.holdsLowest = holdsLowest;
        this.cuts = cuts;
    }

    public static Ranges atLeast(double bound) {
        return bound == Double.NEGATIVE_INFINITY ? ALL : new Ranges(false, new double[] {bound + 0.0});
    }

    public static Ranges above(double bound) {
        return bound == Double.POSITIVE_INFINITY ? NONE : atLeast(Math.nextUp(bound));
    }

    /**
     * Returns the set that contains exactly these values.
     *
     * @param next gives the field's next possible value above a given value, so that adjacent values merge into one
     *     range
     */
    public static Ranges of(double[] values, DoubleUnaryOperator next) {
        double[] sorted = Arrays.stream(values)
                .filter(value -> !Double.isNaN(value))
                .map(value -> value + 0.0)
                .sorted()
                .distinct()
                .toArray();
        double[] candidates = Arrays.stream(sorted)
                .flatMap(value -> DoubleStream.of(value, next.applyAsDouble(value)))
                .toArray();
        return where(candidates, value -> Arrays.binarySearch(sorted, value) >= 0);
    }

    /** The numbers that pass a test whose answer changes only at the {@code candidates}. */
    public static Ranges where(double[] candidates, DoublePredicate test) {
        boolean lowest = test.test(Double.NEGATIVE_INFINITY);
        boolean inside = lowest;
        double[] cuts = candidates.clone();
        Arrays.sort(cuts);
        int count = 0;
        for (int i = 0; i < cuts.length; i++) {
            double candidate = cuts[i] + 0.0;
            if (test.test(candidate) != inside) {
                inside = !inside;
                cuts[count++] = candidate;
            }
        }
        return new Ranges(lowest, Arrays.copyOf(cuts, count));
    }

    public Ranges complement() {
        return new Ranges(!holdsLowest, cuts);
    }

    public Ranges union(Ranges other) {
        return where(Doubles.concat(cuts, other.cuts), value -> contains(value) || other.contains(value));
    }

    public Ranges minus(Ranges other) {
        return complement().union(other).complement();
    }

    public boolean contains(double value) {
        int passed = 0;
        if (cuts.length > 8) {
            int found = Arrays.binarySearch(cuts, value + 0.0);
            passed = found >= 0 ? found + 1 : ~found;
        } else {
            for (double cut : cuts) {
                passed += value >= cut ? 1 : 0;
            }
        }
        return holdsLowest ^ (passed & 1) == 1;
    }

    public boolean isEmpty() {
        return cuts.length == 0 && !holdsLowest;
    }

    /** Returns the internal array of cut points, not a copy. Callers must not modify it. */
    public double[] cuts() {
        return cuts;
    }

    boolean holdsLowest() {
        return holdsLowest;
    }
}
