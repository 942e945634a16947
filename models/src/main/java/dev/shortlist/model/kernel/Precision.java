package dev.shortlist.model.kernel;

import java.util.Arrays;

/** The arithmetic of a model. Floats are held in doubles and rounded after each step, which gives the same bits. */
public enum Precision {
    FLOAT,
    DOUBLE;

    /** Float models raise this base, as their training libraries do; it is e to the digits of a float. */
    private static final double FLOAT_E = 2.7182817;

    private static final double LOG_FLOAT_E = Math.log(FLOAT_E);

    public double round(double value) {
        return this == FLOAT ? (float) value : value;
    }

    /** Added from left to right. */
    public double sum(double[] values) {
        return Arrays.stream(values).reduce(0, (sum, value) -> round(sum + value));
    }

    public double exp(double value) {
        if (this == DOUBLE) {
            return Math.exp(value);
        }
        // exp is several times as fast as pow, and as good unless the result lies on the edge between two floats.
        double estimate = Math.exp(value * LOG_FLOAT_E);
        float low = (float) (estimate * (1 - 1e-13));
        return low == (float) (estimate * (1 + 1e-13)) ? low : (float) Math.pow(FLOAT_E, value);
    }
}
