package dev.shortlist.campaign.profile;

import static java.util.Objects.requireNonNull;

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
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;

/**
 * The few values, or ranges of values, that a column is counted by.
 *
 * @param number a Spark expression for each row's bin, as an index into {@code labels}
 */
record ColumnBins(List<String> labels, Column number) {
    private static final int MOST_VALUES = 10;
    private static final int RANGES = 5;
    private static final String MISSING = "(missing)";

    /** Matches digits with a leading zero, such as a postcode, which are a code and not an amount. */
    private static final Pattern CODE = Pattern.compile("0\\d+");

    /** Returns the column with its missing-value markers turned into nulls. */
    static Column valuesOf(Table table, String column) {
        return table.withoutMarkers(column, marker -> false);
    }

    /** @param sample a sample of the column's values as text, without missing values */
    static ColumnBins of(Table table, String column, List<String> sample) {
        Column values = valuesOf(table, column);
        DataType type = table.type(column);
        boolean few = sample.stream().distinct().count() <= MOST_VALUES;
        boolean cells = table.cells().contains(column);
        if (!few && type instanceof DatetimeType) {
            return rangesOfDays(
                    values.cast(DataTypes.DateType),
                    sample.stream().map(text -> LocalDate.parse(text.substring(0, "2027-01-15".length()))));
        }
        if (!few && (type instanceof NumericType || (cells && sample.stream().noneMatch(CODE.asMatchPredicate())))) {
            double[] numbers = sample.stream()
                    .mapToDouble(text -> type instanceof NumericType
                            ? Double.parseDouble(text)
                            : numberIn(text, table.format(column)))
                    .toArray();
            if (Arrays.stream(numbers).allMatch(Double::isFinite)) {
                return ranges(
                        type instanceof NumericType
                                ? values.cast(DataTypes.StringType).cast(DataTypes.DoubleType)
                                : new CellType(DataTypes.DoubleType).convert(values, table.format(column)),
                        numbers,
                        number ->
                                BigDecimal.valueOf(number).stripTrailingZeros().toPlainString());
            }
        }
        if (!few && cells && sample.stream().allMatch(text -> dayIn(text, table.format(column)) != null)) {
            return rangesOfDays(
                    new CellType(DataTypes.DateType).convert(values, table.format(column)),
                    sample.stream().map(text -> requireNonNull(dayIn(text, table.format(column)))));
        }
        return commonest(Table.asText(values, type), sample);
    }

    private static double numberIn(String cell, TextFormat format) {
        try {
            return format.number(cell.strip());
        } catch (ShortlistException ambiguous) {
            return Double.NaN;
        }
    }

    private static @Nullable LocalDate dayIn(String cell, TextFormat format) {
        try {
            return (LocalDate) new CellType(DataTypes.DateType).convert(cell.strip(), format);
        } catch (ShortlistException ambiguous) {
            return null;
        }
    }

    private static ColumnBins rangesOfDays(Column dates, Stream<LocalDate> sample) {
        return ranges(
                functions.unix_date(dates),
                sample.mapToDouble(LocalDate::toEpochDay).toArray(),
                day -> LocalDate.ofEpochDay((long) day).toString());
    }

    /** Bins the values into quintiles of the sample. Ties can leave fewer than five ranges. */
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

    /** Bins by the ten commonest values. A value that occurs only once in the sample, such as an address, gets no bin of its own. */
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
