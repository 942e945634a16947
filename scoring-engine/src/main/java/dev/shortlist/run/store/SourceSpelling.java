package dev.shortlist.run.store;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.google.common.collect.Maps;
import dev.shortlist.source.Table;
import dev.shortlist.text.ColumnStyle;
import dev.shortlist.text.DateOrder;
import dev.shortlist.text.DecimalMark;
import dev.shortlist.text.TextFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How the source of a run wrote values as text, so that a later filter reads the kept columns as the run's own did.
 *
 * @param cells the kept columns that were cells of a file
 * @param dateOrders by those of them whose dates settled it
 * @param severalCurrencies those of them that had several
 */
public record SourceSpelling(
        @JsonProperty("missing") List<String> missing,
        @JsonProperty("decimal") String decimal,
        @JsonProperty("date_format") @Nullable String dateFormat,
        @JsonProperty("cells") List<String> cells,

        @JsonProperty("date_orders") @JsonSetter(nulls = Nulls.AS_EMPTY)
        Map<String, DateOrder> dateOrders,

        @JsonProperty("several_currencies") @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<String> severalCurrencies) {
    public static SourceSpelling of(Table table, List<String> cells) {
        TextFormat format = table.format();
        Map<String, ColumnStyle> styles = Maps.toMap(cells, table.styles()::apply);
        return new SourceSpelling(
                format.missing(),
                switch (format.decimal()) {
                    case POINT -> ".";
                    case COMMA -> ",";
                    case UNSTATED -> "";
                },
                format.dateFormat(),
                cells,
                new TreeMap<>(Maps.transformValues(
                        Maps.filterValues(styles, style -> style.dateOrder() != null),
                        style -> requireNonNull(style.dateOrder()))),
                List.copyOf(Maps.filterValues(styles, ColumnStyle::severalCurrencies)
                        .keySet()));
    }

    public ColumnStyle styleOf(String column) {
        return new ColumnStyle(dateOrders.get(column), severalCurrencies.contains(column));
    }

    public TextFormat format() {
        return new TextFormat(
                missing,
                decimal.isEmpty() ? DecimalMark.UNSTATED : decimal.equals(".") ? DecimalMark.POINT : DecimalMark.COMMA,
                dateFormat);
    }
}
