package dev.shortlist.display;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers as a person reads them. Where there is none, the text is empty. */
public final class Numbers {
    private Numbers() {}

    /** @param format one that ends in a percent sign shows a share as a percentage */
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

    /** Four significant digits, or all those before the point. */
    public static String score(@Nullable Double score) {
        return score != null && Math.abs(score) >= 1000 && Math.abs(score) < 1e12
                ? count(score)
                : format(score, "%.4g");
    }
}
