package dev.shortlist.text;

import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import java.io.Serializable;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a source writes values as text. Model inputs, filters and typed columns all convert cells through this format, so
 * a cell means the same to each of them.
 *
 * @param missing the words that stand for a missing value, besides a blank
 * @param style the conventions inferred for the column that this format applies to
 * @param zone the time zone that decides which day an instant falls on; null if the workspace sets none
 */
public record TextFormat(
        List<String> missing,
        DecimalMark decimal,
        @Nullable String dateFormat,
        ColumnStyle style,
        @Nullable ZoneId zone)
        implements Serializable {
    /** The format for typed sources, which have real nulls, so that no word stands for a missing value. */
    public static final TextFormat TYPED = new TextFormat(List.of(), DecimalMark.UNSTATED, null);

    public static final TextFormat CSV = new TextFormat(
            List.of("NA", "N/A", "NULL", "null", "n/a", "#N/A", "NaN", "\\N"), DecimalMark.UNSTATED, null);

    public TextFormat {
        missing = List.copyOf(missing);
    }

    public TextFormat(List<String> missing, DecimalMark decimal, @Nullable String dateFormat) {
        this(missing, decimal, dateFormat, ColumnStyle.PLAIN, null);
    }

    public TextFormat with(ColumnStyle other) {
        return new TextFormat(missing, decimal, dateFormat, other, zone);
    }

    public TextFormat in(@Nullable ZoneId other) {
        return new TextFormat(missing, decimal, dateFormat, style, other);
    }

    /** Returns the number with all its digits, in the syntax of {@code Double.parseDouble}, or null if the text is not a number. */
    public @Nullable String digits(String stripped) {
        requireOneCurrency(stripped);
        return decimal.normalize(stripped);
    }

    private void requireOneCurrency(String stripped) {
        if (style.currency() != null
                && Amounts.currencyOf(stripped)
                        .filter(sign -> !sign.equals(style.currency()))
                        .isPresent()) {
            throw ShortlistException.invalid(
                    Message.of("The amount ")
                            .thenValue(stripped)
                            .then(
                                    " is in a column with several currencies, so it cannot be compared with the others. Convert them to one."));
        }
    }

    /** Whether a numeric, date or boolean cell is missing. Markers such as NA always count as missing, since no value of those types is spelled so. */
    public boolean isAbsent(String stripped) {
        return stripped.isEmpty()
                || missing.contains(stripped)
                || (!Character.isDigit(stripped.charAt(0))
                        && CSV.missing.stream().anyMatch(stripped::equalsIgnoreCase));
    }

    /** Parses a number, reading true as 1 and false as 0. Returns NaN for any other text. */
    public double number(String stripped) {
        requireOneCurrency(stripped);
        double number = decimal.parse(stripped);
        if (!Double.isNaN(number)) {
            return number;
        }
        return switch (stripped.toLowerCase(Locale.ROOT)) {
            case "true" -> 1;
            case "false" -> 0;
            default -> Double.NaN;
        };
    }

    /** Parses a timestamp for a model, or returns null. A time with an offset is converted to UTC, whatever this format's zone is. */
    public @Nullable LocalDateTime dateTime(String stripped) {
        WrittenTime time = time(stripped);
        return time == null ? null : time.on(ZoneOffset.UTC);
    }

    public @Nullable WrittenTime time(String stripped) {
        boolean junk = style.spellsDates() && dateFormat == null && CountedTimes.isShortCount(stripped);
        return junk ? null : Dates.parse(stripped, dateFormat, style.dateOrder());
    }

    public static @Nullable Boolean flag(String stripped) {
        return switch (stripped.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1", "1.0" -> true;
            case "false", "f", "no", "n", "0", "0.0" -> false;
            default -> null;
        };
    }
}
