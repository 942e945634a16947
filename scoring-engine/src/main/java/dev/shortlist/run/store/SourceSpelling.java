package dev.shortlist.run.store;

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
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.spark.sql.types.TimestampNTZType;
import org.jspecify.annotations.Nullable;

/**
 * How a run's source formatted values as text, so that a later filter parses the kept columns (those stored beside the
 * scores) as the run's own filter did.
 *
 * @param cells the kept columns that were untyped text, as in a CSV file
 * @param dateOrders the day and month order of each column in {@code cells} whose values revealed the order
 * @param currencies the currency of each column in {@code cells} whose values named a currency
 * @param spelledDates the columns in {@code cells} that hold dates with separators
 * @param localTimes the kept columns of timestamps that name no zone
 */
public record SourceSpelling(
        @JsonProperty("missing") List<String> missing,
        @JsonProperty("decimal") String decimal,
        @JsonProperty("date_format") @Nullable String dateFormat,
        @JsonProperty("cells") List<String> cells,

        @JsonProperty("date_orders") @JsonSetter(nulls = Nulls.AS_EMPTY)
        Map<String, DateOrder> dateOrders,

        @JsonProperty("currencies") @JsonSetter(nulls = Nulls.AS_EMPTY)
        Map<String, String> currencies,

        @JsonProperty("spelled_dates") @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<String> spelledDates,

        @JsonProperty("local_times") @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<String> localTimes) {
    /** @param kept the columns of the table that a run stores beside its scores */
    public static SourceSpelling of(Table table, List<String> kept) {
        List<String> cells = kept.stream().filter(table.cells()::contains).toList();
        TextFormat format = table.format();
        Map<String, ColumnStyle> styles = Maps.toMap(cells, table.styles()::apply);
        return new SourceSpelling(
                format.missing(),
                switch (format.decimal()) {
                    case POINT -> ".";
                    case COMMA -> ",";
                    case UNSTATED -> "";
                    case DOUBTFUL -> "?";
                },
                format.dateFormat(),
                cells,
                stated(styles, ColumnStyle::dateOrder),
                stated(styles, ColumnStyle::currency),
                cells.stream()
                        .filter(name -> table.styles().apply(name).spellsDates())
                        .toList(),
                kept.stream()
                        .filter(name -> table.type(name) instanceof TimestampNTZType)
                        .toList());
    }

    private static <T> Map<String, T> stated(Map<String, ColumnStyle> styles, Function<ColumnStyle, @Nullable T> part) {
        Map<String, T> stated = new TreeMap<>();
        styles.forEach((column, style) ->
                Optional.ofNullable(part.apply(style)).ifPresent(value -> stated.put(column, value)));
        return stated;
    }

    public ColumnStyle styleOf(String column) {
        return new ColumnStyle(dateOrders.get(column), currencies.get(column), spelledDates.contains(column));
    }

    public TextFormat format() {
        return new TextFormat(
                missing,
                switch (decimal) {
                    case "." -> DecimalMark.POINT;
                    case "," -> DecimalMark.COMMA;
                    case "?" -> DecimalMark.DOUBTFUL;
                    default -> DecimalMark.UNSTATED;
                },
                dateFormat);
    }
}
