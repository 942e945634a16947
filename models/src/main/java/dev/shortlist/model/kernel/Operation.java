package dev.shortlist.model.kernel;

/** Computes a column from other columns. It keeps no state, so all threads share it. */
@FunctionalInterface
public interface Operation {
    void apply(double[][] arguments, double[] result, int rows);
}
