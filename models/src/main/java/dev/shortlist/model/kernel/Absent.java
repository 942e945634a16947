package dev.shortlist.model.kernel;

/**
 * The two ways in which a kernel value can be no number. Both are NaNs, so arithmetic carries them at no cost; an
 * operation that meets one looks again to tell which.
 */
public final class Absent {
    /** PMML's missing value. */
    public static final double MISSING = Double.NaN;

    private static final long FAILED_BITS = 0x7ffc_0000_0000_0000L;

    /** An error, such as an invalid input or a division by zero. It rejects the row only if the model consults it. */
    public static final double FAILED = Double.longBitsToDouble(FAILED_BITS);

    private Absent() {}

    public static boolean isFailed(double value) {
        return Double.doubleToRawLongBits(value) == FAILED_BITS;
    }

    public static boolean isMissing(double value) {
        return Double.isNaN(value) && !isFailed(value);
    }

    /** The result of arithmetic on numbers: a NaN is an error, and there is one zero. */
    public static double checked(double result) {
        return Double.isNaN(result) ? FAILED : result + 0.0;
    }
}
