package dev.shortlist.campaign.profile;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.TreeMultiset;
import dev.shortlist.ShortlistException;
import dev.shortlist.source.CellType;
import dev.shortlist.source.Table;
import dev.shortlist.text.TextFormat;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.NumericType;

/**
 * The few values, or ranges of values, that a column is counted by.
 *
 * @param number of each row's bin, which is its place among the labels
 */
record ColumnBins(List<String> labels, Column number) {
    private static final int MOST_VALUES = 10;
    private static final int RANGES = 5;
    private static final String MISSING = "(missing)";

    /** A column without the words that stand for no value. */
    static Column valuesOf(Table table, String column) {
        return table.withoutMarkers(column, marker -> false);
    }

    /** @param sample some of its values as text, without the missing */
    static ColumnBins of(Table table, String column, List<String> sample) {
        Column values = valuesOf(table, column);
        DataType type = table.type(column);
        boolean few = sample.stream().distinct().count() <= MOST_VALUES;
        if (!few && type instanceof DatetimeType) {
            return ranges(
                    functions.unix_date(values.cast(DataTypes.DateType)),
                    sample.stream()
                            .mapToDouble(text -> LocalDate.parse(text.substring(0, "2027-01-15".length()))
                                    .toEpochDay())
                            .toArray(),
                    day -> LocalDate.ofEpochDay((long) day).toString());
        }
        if (!few && (type instanceof NumericType || table.cells().contains(column))) {
            double[] numbers = sample.stream()
                    .mapToDouble(text ->
                            type instanceof NumericType ? Double.parseDouble(text) : numberIn(text, table.format()))
                    .toArray();
            if (Arrays.stream(numbers).allMatch(Double::isFinite)) {
                return ranges(
                        type instanceof NumericType
                                ? values.cast(DataTypes.StringType).cast(DataTypes.DoubleType)
                                : new CellType(DataTypes.DoubleType).convert(values, table.format()),
                        numbers,
                        number ->
                                BigDecimal.valueOf(number).stripTrailingZeros().toPlainString());
            }
        }
        return commonest(values.cast(DataTypes.StringType), sample);
    }

    private static double numberIn(String cell, TextFormat format) {
        try {
            return format.number(cell.strip());
        } catch (ShortlistException ambiguous) {
            return Double.NaN;
        }
    }

    /** Fifths of all customers, as far as ties allow. */
    private static ColumnBins ranges(Column values, double[] sample, DoubleFunction<String> spelled) {
        double[] sorted = Arrays.stream(sample).sorted().toArray();
        double[] ends = IntStream.range(1, RANGES)
                .mapToDouble(range -> sorted[range * sorted.length / RANGES - 1])
                .distinct()
                .toArray();
        List<String> labels = new ArrayList<>(List.of(MISSING));
        Column number = functions.when(values.isNull(), 0);
        for (int end = 0; end < ends.length; end++) {
            number = number.when(values.leq(ends[end]), labels.size());
            labels.add(
                    (end == 0 ? "up to " : "over " + spelled.apply(ends[end - 1]) + " to ") + spelled.apply(ends[end]));
        }
        labels.add("over " + spelled.apply(ends[ends.length - 1]));
        return new ColumnBins(labels, number.otherwise(labels.size() - 1));
    }

    /** A value that only one customer has, such as an address, is not worth a line. */
    private static ColumnBins commonest(Column values, List<String> sample) {
        List<String> labels = new ArrayList<>(List.of(MISSING));
        Column number = functions.when(values.isNull(), 0);
        for (Multiset.Entry<String> value : Iterables.limit(
                Multisets.copyHighestCountFirst(TreeMultiset.create(sample)).entrySet(), MOST_VALUES)) {
            if (value.getCount() > 1) {
                number = number.when(values.equalTo(value.getElement()), labels.size());
                labels.add(value.getElement());
            }
        }
        labels.add(labels.size() == 1 ? "(any value)" : "(other)");
        return new ColumnBins(labels, number.otherwise(labels.size() - 1));
    }
}
