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
 * How a source spells values as text. Model inputs, filters and typed columns all convert through this, so a cell
 * means the same to each.
 *
 * @param missing the words that stand for no value, besides a blank
 * @param style of the one column that this is the format of
 * @param zone the one that decides the day of an instant; null if the workspace sets none
 */
public record TextFormat(
        List<String> missing,
        DecimalMark decimal,
        @Nullable String dateFormat,
        ColumnStyle style,
        @Nullable ZoneId zone)
        implements Serializable {
    /** For sources that have real nulls. */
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

    /** The exact number in Java's spelling, or null if the text is none. */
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

    /** Whether a cell that should hold a number, a date or a flag holds nothing. No such value is spelled NA. */
    public boolean isAbsent(String stripped) {
        return stripped.isEmpty()
                || missing.contains(stripped)
                || (!Character.isDigit(stripped.charAt(0))
                        && CSV.missing.stream().anyMatch(stripped::equalsIgnoreCase));
    }

    /** The number, with true as 1 and false as 0; NaN if the text is neither. */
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

    /** What a model receives: an instant is moved to UTC, whatever the zone. */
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
