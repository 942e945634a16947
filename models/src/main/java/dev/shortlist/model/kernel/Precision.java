package dev.shortlist.model.kernel;

import java.util.Arrays;

/** The floating-point precision of a model. Floats are held in doubles and rounded after each step, which matches float arithmetic bit for bit. */
public enum Precision {
    FLOAT,
    DOUBLE;

    /** The number e to float precision. Float models use this base for exp, as their training libraries do. */
    private static final double FLOAT_E = 2.7182817;

    private static final double LOG_FLOAT_E = Math.log(FLOAT_E);

    public double round(double value) {
        return this == FLOAT ? (float) value : value;
    }

    /** Adds the values from left to right, rounding after each addition. */
    public double sum(double[] values) {
        return Arrays.stream(values).reduce(0, (sum, value) -> round(sum + value));
    }

    public double exp(double value) {
        if (this == DOUBLE) {
            return Math.exp(value);
        }
        // exp is several times faster than pow, and gives the same float except near a rounding boundary.
        double estimate = Math.exp(value * LOG_FLOAT_E);
        float low = (float) (estimate * (1 - 1e-13));
        return low == (float) (estimate * (1 + 1e-13)) ? low : (float) Math.pow(FLOAT_E, value);
    }
}
