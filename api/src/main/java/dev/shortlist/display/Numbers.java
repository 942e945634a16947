package dev.shortlist.display;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Formats numbers for display. A null number becomes an empty string. */
public final class Numbers {
    private Numbers() {}

    /** @param format a format string; if it ends in {@code %%}, the value is multiplied by 100, so 0.3 shows as 30% */
    public static String format(@Nullable Number value, String format) {
        return value == null
                ? ""
                : String.format(Locale.ROOT, format, value.doubleValue() * (format.endsWith("%%") ? 100 : 1));
    }

    public static String count(@Nullable Number value) {
        return format(value, "%,.0f");
    }

    public static String money(@Nullable Number value) {
        return format(value, "%,.2f");
    }

    public static String percent(@Nullable Number share) {
        return format(share, "%.2f%%");
    }

    /** Formats a score with four significant digits. A magnitude from 1,000 up to 1e12 is shown as a whole number instead. */
    public static String score(@Nullable Double score) {
        return score != null && Math.abs(score) >= 1000 && Math.abs(score) < 1e12
                ? count(score)
                : format(score, "%.4g");
    }
}
