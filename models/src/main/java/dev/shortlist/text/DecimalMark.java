package dev.shortlist.text;

import dev.shortlist.Message;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How a source writes fractions, which decides what {@code 1,234} and {@code 1.234} mean. */
public enum DecimalMark {
    POINT,
    COMMA,
    /** The decimal mark is unknown. A point is read as a decimal point, and {@code 1,234} is ambiguous. */
    UNSTATED,
    /** The decimal mark is unknown, and points may well separate thousands, so both {@code 1,234} and {@code 1.234} are ambiguous. */
    DOUBTFUL;

    private static final String EXPONENT = "(?:[eE][+-]?\\d+)?";
    private static final Pattern WITH_POINT = Pattern.compile("[+-]?(?:\\d+\\.?\\d*+|\\.\\d+)" + EXPONENT);
    private static final Pattern WITH_COMMA = Pattern.compile("[+-]?(?:\\d+,?\\d*+|,\\d+)" + EXPONENT);
    private static final Pattern GROUPED_WITH_POINT = Pattern.compile(
            "[+-]?[1-9](?:\\d{0,2}(?:[, '\u00a0\u202f]\\d{3})++|\\d?(?:,\\d\\d){1,6},\\d{3})(?:\\.\\d*)?");
    private static final Pattern GROUPED_WITH_COMMA =
            Pattern.compile("[+-]?[1-9]\\d{0,2}(?:[. '\u00a0\u202f]\\d{3})++(?:,\\d*)?");
    private static final int LONGEST = 400;
    private static final int EXACT_DIGITS = 15;
    private static final double[] POWERS_OF_TEN = IntStream.rangeClosed(0, EXACT_DIGITS)
            .mapToDouble(n -> Math.pow(10, n))
            .toArray();

    /**
     * Parses a number. Returns NaN if {@code text} is not a number.
     *
     * @throws ShortlistException if the text could be either of two numbers
     */
    public double parse(String text) {
        double plain =
                this == DOUBTFUL && text.contains(".") ? Double.NaN : parsePlain(text, this == COMMA ? ',' : '.');
        if (!Double.isNaN(plain)) {
            return plain;
        }
        String digits = normalize(text);
        return digits == null ? Double.NaN : Double.parseDouble(digits);
    }

    /** Returns the number in the syntax of {@code Double.parseDouble}, such as 1234.5 for 1.234,5, or null if the text is not a number. */
    public @Nullable String normalize(String text) {
        String withPoint = this == COMMA ? null : asPoint(text);
        String withComma = this == POINT ? null : asComma(text);
        if (withPoint != null
                && withComma != null
                && (text.contains(",") || (this == DOUBTFUL && text.contains(".")))) {
            throw ShortlistException.invalid(Message.of("The number ")
                    .thenValue(text)
                    .then(" could be ")
                    .then(withPoint + " or " + withComma, Message.Clearance.CUSTOMER_DATA)
                    .then(". Say which mark starts the fraction, \".\" or \",\": ")
                    .then(Remedy.sourceSetting("decimal"))
                    .then("."));
        }
        return withPoint != null ? withPoint : withComma;
    }

    /**
     * Infers the decimal mark from a sample of a file's columns. A column that also holds non-numeric text is ignored.
     *
     * @param separator the file's delimiter; a semicolon, like a currency sign, suggests that points may separate
     *     thousands
     */
    public static DecimalMark shownBy(List<List<String>> columns, char separator) {
        boolean doubtful = separator == ';';
        boolean point = false;
        boolean comma = false;
        boolean groupedByCommas = false;
        for (List<String> cells : columns) {
            if (cells.stream().allMatch(cell -> asPoint(cell) != null || asComma(cell) != null)) {
                doubtful |=
                        cells.stream().anyMatch(cell -> Amounts.currencyOf(cell).isPresent());
                point |= cells.stream().anyMatch(cell -> asComma(cell) == null);
                comma |= cells.stream().anyMatch(cell -> asPoint(cell) == null);
                groupedByCommas |= cells.stream().anyMatch(cell -> asComma(cell) == null && cell.contains(","));
            }
        }
        if (comma) {
            return point ? UNSTATED : COMMA;
        }
        return groupedByCommas ? POINT : doubtful && !point ? DOUBTFUL : UNSTATED;
    }

    private static @Nullable String asPoint(String text) {
        return withSigns(text, number -> spelled(number, WITH_POINT, GROUPED_WITH_POINT, "[^\\d.+-]"));
    }

    private static @Nullable String asComma(String text) {
        String digits = withSigns(text, number -> spelled(number, WITH_COMMA, GROUPED_WITH_COMMA, "[^\\d,+-]"));
        return digits == null ? null : digits.replace(',', '.');
    }

    private static @Nullable String withSigns(String text, Function<String, @Nullable String> plain) {
        String digits = plain.apply(text);
        return digits != null ? digits : Amounts.normalize(text, plain);
    }

    private static @Nullable String spelled(String text, Pattern plain, Pattern grouped, String grouping) {
        if (text.length() > LONGEST) {
            return null;
        }
        if (plain.matcher(text).matches()) {
            return text;
        }
        return grouped.matcher(text).matches() ? text.replaceAll(grouping, "") : null;
    }

    /** A fast path for up to 15 digits. The digits and their power of ten are both exact doubles, so one division rounds correctly. */
    private static double parsePlain(String text, char mark) {
        int start = text.startsWith("-") ? 1 : 0;
        if (text.length() == start || text.length() - start > EXACT_DIGITS) {
            return Double.NaN;
        }
        long digits = 0;
        int scale = 0;
        for (int i = start; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= '0' && c <= '9') {
                digits = digits * 10 + (c - '0');
            } else if (c == mark && scale == 0 && i + 1 < text.length()) {
                scale = text.length() - i - 1;
            } else {
                return Double.NaN;
            }
        }
        return (start == 0 ? digits : -digits) / POWERS_OF_TEN[scale];
    }
}
