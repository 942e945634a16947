package dev.shortlist;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the name that a user meant among the names that exist, and words the hint when there is none. */
public final class Names {
    private static final int LISTED = 100;
    private static final int QUOTED = 80;
    private static final Pattern SPACING = Pattern.compile("[\\s._-]+");

    private Names() {}

    /**
     * Returns the names that best match {@code wanted}: the exact name if there is one, else names that differ only in
     * letter case, else names that also differ in spaces, dots, hyphens and underscores. Several matches mean that
     * {@code wanted} is ambiguous.
     */
    public static List<String> matches(String wanted, Collection<String> names) {
        if (names.contains(wanted)) {
            return List.of(wanted);
        }
        List<String> anyCase = names.stream().filter(wanted::equalsIgnoreCase).toList();
        String folded = fold(wanted);
        return anyCase.isEmpty()
                ? names.stream().filter(name -> fold(name).equals(folded)).toList()
                : anyCase;
    }

    /** A sentence that offers the nearest name, or else lists the names. */
    public static String hint(String wanted, Collection<String> names) {
        return nearest(wanted, names)
                .map(name -> "Did you mean " + quote(name) + "?")
                .orElseGet(() -> names.isEmpty() ? "There are none yet." : "Choose from: " + list(names) + ".");
    }

    public static Optional<String> nearest(String wanted, Collection<String> names) {
        String folded = fold(wanted);
        if (folded.length() > QUOTED) {
            return Optional.empty();
        }
        return names.stream()
                .filter(name -> distance(folded, fold(name)) <= Math.max(1, folded.length() / 3))
                .min(Comparator.comparingInt(name -> distance(folded, fold(name))));
    }

    public static String list(Collection<String> names) {
        String shown = names.stream().limit(LISTED).map(Names::shorten).collect(joining(", "));
        return names.size() > LISTED ? shown + " and " + (names.size() - LISTED) + " more" : shown;
    }

    /** Prepares a user's text for a message: truncates it to 80 characters, puts it on one line and quotes it. */
    public static String quote(String text) {
        return '"' + shorten(text) + '"';
    }

    /** Truncates the text to 80 characters, and replaces control characters, such as terminal escapes, with spaces. */
    public static String shorten(String text) {
        return (text.length() > QUOTED ? text.substring(0, QUOTED) + "..." : text).replaceAll("\\p{Cc}", " ");
    }

    /** Normalises a name for matching: lower case, without spaces, dots, hyphens or underscores. "Total Spend" becomes "totalspend". */
    public static String fold(String name) {
        return SPACING.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }

    private static int distance(String from, String to) {
        int[] costs = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = costs[0]++;
            for (int j = 0; j < to.length(); j++) {
                int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = costs[j + 1];
                costs[j + 1] = Math.min(replaced, Math.min(costs[j], diagonal) + 1);
            }
        }
        return costs[to.length()];
    }
}
