package dev.shortlist.model.kernel;

import org.jspecify.annotations.Nullable;

/** Computes a column from other columns. All threads share it, so any state belongs to what {@link #bind} returns. */
@FunctionalInterface
public interface Operation {
    void apply(double[][] arguments, double[] result, int rows);

    /** @param texts by input and row, the text of each input that is one */
    default Operation bind(@Nullable Object[][] texts) {
        return this;
    }
}
