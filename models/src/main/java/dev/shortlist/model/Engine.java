package dev.shortlist.model;

import org.jspecify.annotations.Nullable;

/** One of the two ways to evaluate a model. Both read the same converted inputs, and must give the same answers. */
public interface Engine {
    /** What {@link Session#invalidInput} gives for a row whose inputs the model accepts. */
    int ALL_VALID = -1;

    /**
     * Starts one thread's work on columns that the caller fills.
     *
     * @param numbers by input and row: the number, flag, text code or {@link Moments moment}; NaN for missing
     * @param objects by input and row: the text or date, for inputs of those types
     */
    Session open(double[][] numbers, @Nullable Object[][] objects, int capacity);

    /** What to put in {@code numbers} for this text of the input at that position. */
    double code(int input, String text);

    /** The answers are those of the last evaluation. */
    interface Session {
        void evaluate(int rows);

        /** The first input whose value the model refuses. */
        int invalidInput(int row);

        /** NaN if the model gave none. */
        double score(int row);

        /** A kept result: a String, Integer, Double or Boolean. */
        @Nullable
        Object kept(int index, int row);
    }
}
