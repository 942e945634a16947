package dev.shortlist.console;

import static java.util.stream.Collectors.joining;

import dev.shortlist.FieldPath;
import dev.shortlist.ShortlistException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A list, or names with their values, as the lines of a text area. Spaces around a text are dropped unless it is in double
 * quotes, so saving a form never changes a code that is padded or empty.
 */
public final class Lines {
    private Lines() {}

    public static String of(@Nullable List<String> items) {
        return items == null ? "" : items.stream().map(Lines::quote).collect(joining("\n"));
    }

    public static String of(@Nullable Map<String, ?> pairs) {
        return pairs == null
                ? ""
                : pairs.entrySet().stream()
                        .map(pair -> quote(pair.getKey()) + " = " + quote(Display.text(pair.getValue())))
                        .collect(joining("\n"));
    }

    static List<String> readList(String text) {
        return filledLines(text).stream().map(Lines::unquote).toList();
    }

    /** @param control the name of the form control beside which a parse error is shown */
    static Map<String, String> readPairs(String text, String control) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String line : filledLines(text)) {
            // A name may hold an equals sign, as in gender=F.
            String[] parts = line.split(line.contains(" = ") ? " = " : "=", 2);
            if (parts.length < 2 || pairs.containsKey(unquote(parts[0]))) {
                throw ShortlistException.invalid("Write one name = value on each line, and use each name once.")
                        .at(FieldPath.DOCUMENT.at(control), "");
            }
            pairs.put(unquote(parts[0]), unquote(parts[1]));
        }
        return pairs;
    }

    private static List<String> filledLines(String text) {
        return text.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
    }

    private static String quote(String text) {
        return text.isEmpty() || !unquote(text).equals(text) ? '"' + text + '"' : text;
    }

    private static String unquote(String typed) {
        String text = typed.strip();
        return text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")
                ? text.substring(1, text.length() - 1)
                : text;
    }
}
