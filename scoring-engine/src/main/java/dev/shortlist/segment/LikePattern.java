package dev.shortlist.segment;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import dev.shortlist.ShortlistException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** Matches {@code like} patterns without the catastrophic backtracking of a naive regular expression. */
final class LikePattern {
    private static final int MAX_WILDCARDS = 100;

    /** Matches the patterns that Spark turns into a starts-with, ends-with or contains test, which it can push down to the source. */
    private static final Pattern SIMPLE = Pattern.compile("%?[^%]*%?");

    private LikePattern() {}

    static Column matches(Column text, @Nullable Object literal, String escape, boolean anyCase) {
        if (!(literal instanceof String written) || CharMatcher.is('%').countIn(written) > MAX_WILDCARDS) {
            throw ShortlistException.invalid(
                    "The pattern of like must be text in quotes, with at most " + MAX_WILDCARDS + " % signs.");
        }
        if (SIMPLE.matcher(written).matches()) {
            return anyCase
                    ? functions.ilike(text, functions.lit(written), functions.lit(escape))
                    : functions.like(text, functions.lit(written), functions.lit(escape));
        }
        List<String> parts = partsOf(written, escape.codePointAt(0), anyCase);
        // Taking the first place at which each middle part fits loses no match, so an atomic group forbids trying
        // another.
        String middle = parts.subList(1, Math.max(1, parts.size() - 1)).stream()
                .map(part -> "(?>.*?" + part + ")")
                .collect(joining());
        String end = parts.size() > 1 ? ".*" + parts.get(parts.size() - 1) : "";
        return (anyCase ? functions.lower(text) : text).rlike("(?s)\\A" + parts.get(0) + middle + end + "\\z");
    }

    /** The stretches between the % signs, each as a regular expression. */
    private static List<String> partsOf(String pattern, int escape, boolean lowerCase) {
        List<String> parts = new ArrayList<>();
        StringBuilder part = new StringBuilder();
        boolean escaped = false;
        for (int next : pattern.codePoints().toArray()) {
            if (!escaped && next == '%') {
                parts.add(part.toString());
                part.setLength(0);
            } else if (!escaped && next == '_') {
                part.append('.');
            } else if (escaped || next != escape) {
                part.append("\\x{")
                        .append(Integer.toHexString(lowerCase ? Character.toLowerCase(next) : next))
                        .append('}');
            }
            escaped = !escaped && next == escape;
        }
        parts.add(part.toString());
        return parts;
    }
}
