package dev.shortlist.model.kernel;

import org.jspecify.annotations.Nullable;

/** Computes a column from other columns. */
@FunctionalInterface
public interface Operation {
    /** Computes the first {@code rows} rows. {@code result} is never one of the argument arrays, so an operation may make two passes. */
    void apply(double[][] arguments, double[] result, int rows);

    /** Creates an operation for one thread, so the operation may hold mutable state. */
    @FunctionalInterface
    interface Factory {
        /** @param texts the values of the text inputs, indexed by input, then row */
        Operation bind(@Nullable Object[][] texts);
    }
}
