package dev.shortlist.text;

import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses numbers as a spreadsheet shows them: with a currency, a percent sign, or parentheses for a negative amount. */
final class Amounts {
    private static final String CURRENCY = "[A-Z]{0,3}\\p{Sc}|USD|EUR|GBP|CHF|[Kk]r[.]?|z\\u0142|K\\u010d";

    /** A sign or a bracket may stand on either side of the currency. */
    private static final Pattern AMOUNT = Pattern.compile("(?<outer>[-+\\u2212(])?\\h*+(?<before>" + CURRENCY
            + ")?\\h*+(?<inner>[-+\\u2212(])?"
            + "(?<digits>[\\d.,](?:[\\d.,'\\h]*[\\d.,])?)(?<shut>[)])?\\h*+(?<after>%|" + CURRENCY + ")?(?<end>[)])?");

    /** An accounting format shows zero as a dash. */
    private static final Pattern ZERO = Pattern.compile("(?:" + CURRENCY + ")\\h*-|-\\h*(?:" + CURRENCY + ")");

    private static final int LONGEST = 60;

    private Amounts() {}

    /**
     * Returns the amount in the syntax of {@code Double.parseDouble}, or null if the text is not an amount.
     *
     * @param plain normalises the digits with their decimal and thousands separators, or returns null if they are
     *     malformed
     */
    static @Nullable String normalize(String text, Function<String, @Nullable String> plain) {
        Matcher amount = match(text);
        if (amount == null) {
            return ZERO.matcher(text).matches() ? "0" : null;
        }
        String digits = plain.apply(amount.group("digits"));
        String sign = either(amount, "outer", "inner");
        return digits == null
                ? null
                : (sign == null || sign.equals("+") ? "" : "-")
                        + digits
                        + ("%".equals(amount.group("after")) ? "e-2" : "");
    }

    static Optional<String> currencyOf(String text) {
        return Optional.ofNullable(match(text))
                .map(amount -> either(amount, "before", "after"))
                .filter(sign -> !sign.equals("%"));
    }

    private static @Nullable Matcher match(String text) {
        Matcher amount = AMOUNT.matcher(text);
        boolean wellFormed = text.length() <= LONGEST
                && amount.matches()
                && !both(amount, "outer", "inner")
                && !both(amount, "before", "after")
                && !both(amount, "shut", "end")
                && "(".equals(either(amount, "outer", "inner")) == (either(amount, "shut", "end") != null);
        return wellFormed ? amount : null;
    }

    private static @Nullable String either(Matcher amount, String group, String other) {
        return amount.group(group) != null ? amount.group(group) : amount.group(other);
    }

    private static boolean both(Matcher amount, String group, String other) {
        return amount.group(group) != null && amount.group(other) != null;
    }
}
