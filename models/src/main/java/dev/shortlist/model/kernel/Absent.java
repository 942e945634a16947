package dev.shortlist.model.kernel;

/**
 * The two markers for a kernel value that is not a number: missing and failed. Both are NaNs, so arithmetic propagates
 * them at no cost. An operation that gets a NaN checks its arguments' bits to tell which marker applies.
 */
public final class Absent {
    /** PMML's missing value. */
    public static final double MISSING = Double.NaN;

    private static final long FAILED_BITS = 0x7ffc_0000_0000_0000L;

    /** An error, such as an invalid input or a division by zero. The error rejects the row only if the model uses the value. */
    public static final double FAILED = Double.longBitsToDouble(FAILED_BITS);

    private Absent() {}

    public static boolean isFailed(double value) {
        return Double.doubleToRawLongBits(value) == FAILED_BITS;
    }

    public static boolean isMissing(double value) {
        return Double.isNaN(value) && !isFailed(value);
    }

    /** Normalises the result of arithmetic: NaN becomes FAILED, and -0.0 becomes 0.0. */
    public static double checked(double result) {
        return Double.isNaN(result) ? FAILED : result + 0.0;
    }
}
