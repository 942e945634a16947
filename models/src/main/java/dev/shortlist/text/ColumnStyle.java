package dev.shortlist.text;

import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the cells of one column show about how the others are to be read.
 *
 * @param dateOrder null unless they settle it
 * @param currency the first that they name, if any
 * @param spellsDates whether most are dates with separators, among which a short number is junk and no serial number
 */
public record ColumnStyle(
        @Nullable DateOrder dateOrder, @Nullable String currency, boolean spellsDates) implements Serializable {
    public static final ColumnStyle PLAIN = new ColumnStyle(null, null, false);

    private static final Pattern SPELLED_DATE = Pattern.compile("\\w{1,4}[-/. ]\\w{1,3}[-/., ]+\\d\\d");

    /** @param cells some of the column's, without the missing */
    public static ColumnStyle shownBy(List<String> cells) {
        return new ColumnStyle(
                DateOrder.shownBy(cells),
                cells.stream()
                        .flatMap(cell -> Amounts.currencyOf(cell).stream())
                        .findFirst()
                        .orElse(null),
                2
                                * cells.stream()
                                        .filter(cell ->
                                                SPELLED_DATE.matcher(cell).lookingAt())
                                        .count()
                        > cells.size());
    }
}
