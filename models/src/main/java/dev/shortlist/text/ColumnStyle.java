package dev.shortlist.text;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the cells of one column show about how the others are to be read.
 *
 * @param dateOrder null unless they settle it
 * @param currency the first that they name, if any
 */
public record ColumnStyle(
        @Nullable DateOrder dateOrder, @Nullable String currency) implements Serializable {
    public static final ColumnStyle PLAIN = new ColumnStyle(null, null);

    /** @param cells some of the column's, without the missing */
    public static ColumnStyle shownBy(List<String> cells) {
        return new ColumnStyle(
                DateOrder.shownBy(cells),
                cells.stream()
                        .flatMap(cell -> Amounts.currencyOf(cell).stream())
                        .findFirst()
                        .orElse(null));
    }
}
