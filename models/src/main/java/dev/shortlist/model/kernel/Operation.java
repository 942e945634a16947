package dev.shortlist.model.kernel;

import org.jspecify.annotations.Nullable;

/** Computes a column from other columns. */
@FunctionalInterface
public interface Operation {
    /** The result is never one of the arguments, so an operation may go over the rows twice. */
    void apply(double[][] arguments, double[] result, int rows);

    /** Makes an operation for one thread, which may therefore have state. */
    @FunctionalInterface
    interface Factory {
        /** @param texts by input and row, the text of each input that is one */
        Operation bind(@Nullable Object[][] texts);
    }
}
