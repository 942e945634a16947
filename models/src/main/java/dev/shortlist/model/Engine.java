package dev.shortlist.model;

import org.jspecify.annotations.Nullable;

/** Evaluates a model, either compiled or with JPMML. Both engines read the same converted inputs, and must give the same answers. */
public interface Engine {
    /** What {@link Session#invalidInput} gives for a row whose inputs the model accepts. */
    int ALL_VALID = -1;

    /**
     * Opens a session for one thread, over input columns that the caller fills.
     *
     * @param numbers indexed by input, then row: the number, boolean, text code or {@link Moments moment}; NaN if
     *     missing
     * @param objects indexed by input, then row: the text or date, for inputs of those types
     */
    Session open(double[][] numbers, @Nullable Object[][] objects, int capacity);

    /** Returns the numeric code that stands for {@code text} in the {@code numbers} column of the given input. */
    double code(int input, String text);

    /** One thread's use of an engine. Its accessors return the results of the latest call to {@code evaluate}. */
    interface Session {
        void evaluate(int rows);

        /** Returns the position of the row's first input that the model rejects as invalid, or {@code ALL_VALID}. */
        int invalidInput(int row);

        /** Returns the row's score, or NaN if the model gave no score. */
        double score(int row);

        /** Returns an extra result that was requested beside the score: a String, Integer, Double or Boolean, or null if the row has none. */
        @Nullable
        Object kept(int index, int row);
    }
}
