package dev.shortlist.text;

import java.io.Serializable;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a source spells values as text. Model inputs, filters and typed columns all convert through this, so a cell
 * means the same to each.
 *
 * @param missing the words that stand for no value, besides a blank
 */
public record TextFormat(
        List<String> missing, DecimalMark decimal, @Nullable String dateFormat) implements Serializable {
    /** For sources that have real nulls. */
    public static final TextFormat TYPED = new TextFormat(List.of(), DecimalMark.UNSTATED, null);

    public static final TextFormat CSV = new TextFormat(
            List.of("NA", "N/A", "NULL", "null", "n/a", "#N/A", "NaN", "\\N"), DecimalMark.UNSTATED, null);

    public TextFormat {
        missing = List.copyOf(missing);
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

    public @Nullable LocalDateTime dateTime(String stripped) {
        return Dates.parse(stripped, dateFormat);
    }

    public static @Nullable Boolean flag(String stripped) {
        return switch (stripped.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1", "1.0" -> true;
            case "false", "f", "no", "n", "0", "0.0" -> false;
            default -> null;
        };
    }
}
