package dev.shortlist.text;

import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The conventions inferred from a sample of one column's cells, which decide how all its cells are parsed.
 *
 * @param dateOrder whether the day or the month comes first, or null if the sample does not show which
 * @param currency the first currency in the sample, or null if there is none
 * @param spellsDates whether most cells are dates with separators; if so, a short number is junk, not a serial date
 */
public record ColumnStyle(
        @Nullable DateOrder dateOrder, @Nullable String currency, boolean spellsDates) implements Serializable {
    public static final ColumnStyle PLAIN = new ColumnStyle(null, null, false);

    private static final Pattern SPELLED_DATE = Pattern.compile("\\w{1,4}[-/. ]\\w{1,3}[-/., ]+\\d\\d");

    /** @param cells a sample of the column's cells, without missing values */
    public static ColumnStyle shownBy(List<String> cells) {
        String currency = cells.stream()
                .flatMap(cell -> Amounts.currencyOf(cell).stream())
                .findFirst()
                .orElse(null);
        long dates = cells.stream()
                .filter(cell -> SPELLED_DATE.matcher(cell).lookingAt())
                .count();
        return new ColumnStyle(DateOrder.shownBy(cells), currency, 2 * dates > cells.size());
    }
}
