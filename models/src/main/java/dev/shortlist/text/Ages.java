package dev.shortlist.text;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses durations as users write them. */
public final class Ages {
    private static final Pattern FORM = Pattern.compile("(\\d{1,6}) ?([dhms])|0");

    private Ages() {}

    /** Parses a duration such as 30d, 12h, 15m, 90s or 0. */
    public static Duration parse(String text) {
        Matcher form = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!form.matches()) {
            throw ShortlistException.invalid(Names.quote(text) + " is not a duration. Write it like 30d or 12h.");
        }
        return form.group(1) == null
                ? Duration.ZERO
                : Duration.parse((form.group(2).equals("d") ? "P" : "PT") + form.group(1) + form.group(2));
    }
}
