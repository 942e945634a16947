package dev.shortlist;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Formats text for messages and reports. */
public final class Texts {
    private Texts() {}

    /** Formats like {@link String#format}, and gives the same text on every machine, whatever its locale: 1,234.5 and never 1.234,5. */
    @FormatMethod
    public static String formatted(String format, @Nullable Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
