package dev.shortlist.segment;

import com.google.common.primitives.Doubles;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.source.CellType;
import dev.shortlist.source.ReadError;
import dev.shortlist.source.Table;
import dev.shortlist.source.TimeColumns;
import dev.shortlist.spark.Spark;
import dev.shortlist.text.DateOrder;
import dev.shortlist.text.TextFormat;
import dev.shortlist.text.WrittenTime;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Converts the operands of a filter to the types that they meet. Text is read in the source's own number and date
 * formats, and a cell that will not convert is reported instead of being compared as text or dropped.
 */
final class Conversions {
    /** A decimal type wide enough for a long identifier, which a double would round. */
    private static final DataType EXACT = DataTypes.createDecimalType(38, 12);

    /** The most places that round, floor and ceil accept. A decimal has at most 38 digits, and rounding to a billion places would take minutes. */
    private static final int MAX_PLACES = 38;

    private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d([T ].*)?");

    /** What an operator asks of its operands. */
    enum Operands {
        AS_THEY_ARE,
        FLAGS,
        EQUAL,
        ORDERED,
        ALTERNATIVES,
        ORDERED_ALTERNATIVES,
        NUMBERS,
        DATES,
        DATE_AND_NUMBERS,
        CASES
    }

    private record Conversion(Column values, DataType type) {}

    /** @param readError null, or the read error of a cell that did not convert */
    private record Converted(Operand value, Column readError) {}

    private final Table table;
    private final TextFormat literals;
    private final Map<List<Object>, Operand> columns = new HashMap<>();

    /** Maps each column whose missing-value markers (such as NA) became null to the raw column. Conversions read the raw one, and handle the markers themselves. */
    private final IdentityHashMap<Column, Column> stored = new IdentityHashMap<>();

    private final Map<Conversion, Converted> done = new HashMap<>();
    private final Set<Column> readErrors = new LinkedHashSet<>();

    Conversions(Table table) {
        this.table = table;
        literals = TextFormat.TYPED.in(table.format().zone());
    }

    /** The read errors of the conversions that were asked for since the last call. Each is null for a cell that converts. */
    Set<Column> takeReadErrors() {
        Set<Column> taken = new LinkedHashSet<>(readErrors);
        readErrors.clear();
        return taken;
    }

    /** @param written the literals in the condition; a marker such as NA is a real value if it is among them, and otherwise a missing value */
    Operand column(String name, Set<String> written) {
        Set<String> meant = Stream.concat(Stream.of(""), table.format().missing().stream())
                .filter(written::contains)
                .collect(Collectors.toSet());
        return columns.computeIfAbsent(List.of(name, meant), unused -> {
            DataType type = table.type(name);
            TimeColumns times = new TimeColumns(table);
            Column values =
                    times.withDays(name, table.withDecimalFloats(name, table.withoutMarkers(name, meant::contains)));
            stored.put(values, Spark.column(name));
            Operand.Text text = table.cells().contains(name)
                    ? Operand.Text.ANYTHING
                    : type instanceof StringType && !table.isPartition(name) ? Operand.Text.DATE : Operand.Text.ITSELF;
            Operand read = new Operand(
                    values, type instanceof FloatType ? DataTypes.DoubleType : type, name, null, text, null);
            return read.isTimestamp() ? read.as(times.times(name), type).withDay(times.days(name)) : read;
        });
    }

    /** Converts the operands of an operator to the types that it asks for. */
    List<Operand> coerce(String operator, Operands wanted, List<Operand> values) {
        return switch (wanted) {
            case AS_THEY_ARE -> values;
            case FLAGS -> all(values, DataTypes.BooleanType);
            case EQUAL, ORDERED -> compared(values, wanted == Operands.ORDERED);
            case ALTERNATIVES, ORDERED_ALTERNATIVES -> alternatives(values, wanted == Operands.ORDERED_ALTERNATIVES);
            case NUMBERS -> arithmetic(operator, values);
            case DATES -> all(values, DataTypes.DateType);
            case DATE_AND_NUMBERS ->
                IntStream.range(0, values.size())
                        .mapToObj(i -> i == 0
                                ? convert(values.get(i), DataTypes.DateType)
                                : asDays(convert(values.get(i), DataTypes.LongType)))
                        .toList();
            case CASES -> cases(values);
        };
    }

    /** Spark adds only 32-bit numbers to a date. */
    private static Operand asDays(Operand count) {
        return count.type() instanceof LongType ? count.tryCast(DataTypes.IntegerType) : count;
    }

    private List<Operand> arithmetic(String operator, List<Operand> values) {
        if (operator.matches("round|floor|ceil")
                && values.size() > 1
                && !(values.get(1).literal() instanceof Integer places && Math.abs((long) places) <= MAX_PLACES)) {
            throw ShortlistException.invalid("The number of decimal places in " + operator + " must be a whole number"
                    + " from -" + MAX_PLACES + " to " + MAX_PLACES + ".");
        } else if (hasAny(values, DatetimeType.class) || hasAny(values, AnsiIntervalType.class)) {
            DataType time = hasAny(values, DateType.class) ? DataTypes.DateType : DataTypes.TimestampNTZType;
            return values.stream()
                    .map(value -> value.type() instanceof NumericType ? asDays(value) : convert(value, time))
                    .toList();
        } else if (operator.equals("Remainder")) {
            return all(values, EXACT).stream()
                    .map(value -> value.type() instanceof DoubleType ? value.tryCast(EXACT) : value)
                    .toList();
        }
        return all(values, DataTypes.DoubleType);
    }

    private static boolean hasAny(List<Operand> values, Class<? extends DataType> type) {
        return values.stream().map(Operand::type).anyMatch(type::isInstance);
    }

    /** @param values alternating WHEN conditions and THEN values, followed by the ELSE value if there is one */
    private List<Operand> cases(List<Operand> values) {
        IntPredicate isCondition = i -> i % 2 == 0 && i + 1 < values.size();
        List<Operand> outcomes = IntStream.range(0, values.size())
                .filter(isCondition.negate())
                .mapToObj(values::get)
                .toList();
        Iterator<Operand> results = alternatives(outcomes, false).iterator();
        return IntStream.range(0, values.size())
                .mapToObj(i -> isCondition.test(i) ? convert(values.get(i), DataTypes.BooleanType) : results.next())
                .toList();
    }

    /** Converts the operands of a comparison to a common type. A timestamp that is compared with a date is reduced to its date. */
    private List<Operand> compared(List<Operand> values, boolean ordered) {
        DataType common = commonType(values, ordered);
        boolean byDay = common instanceof DatetimeType
                && values.stream().anyMatch(value -> value.type() instanceof DateType || isLiteralTime(value, false))
                && values.stream().noneMatch(value -> isLiteralTime(value, true));
        if (common == null
                && values.size() == 2
                && values.stream().allMatch(value -> value.text() == Operand.Text.ANYTHING)) {
            rejectLookalikes(values.get(0), values.get(1));
        }
        return all(values, byDay ? DataTypes.DateType : common);
    }

    /** Rejects a row whose two cells differ as text but are equal as numbers or dates, such as 10.50 and 10.5, since the comparison is ambiguous. */
    private void rejectLookalikes(Operand one, Operand other) {
        String reason = "equals " + other.name()
                + " as a number or a day but not as text, so give both columns types on the source";
        Lookalikes test = new Lookalikes(table.format(one.name()), table.format(other.name()));
        Column ambiguous = functions.udf(test, DataTypes.BooleanType).apply(one.column(), other.column());
        Column error = functions.concat(functions.lit(ReadError.prefix(one.name(), reason)), one.column());
        readErrors.add(functions.when(ambiguous, error));
    }

    private record Lookalikes(TextFormat first, TextFormat second)
            implements UDF2<@Nullable String, @Nullable String, Boolean> {
        @Override
        public Boolean call(@Nullable String one, @Nullable String other) {
            if (one == null || other == null || one.equals(other)) {
                return false;
            }
            try {
                String digits = first.digits(one);
                String otherDigits = second.digits(other);
                if (digits != null && otherDigits != null) {
                    return new BigDecimal(digits).compareTo(new BigDecimal(otherDigits)) == 0;
                }
                WrittenTime time = first.time(one);
                WrittenTime otherTime = time == null ? null : second.time(other);
                return time != null
                        && otherTime != null
                        && (time.hasTime() && otherTime.hasTime()
                                ? time.on(first.zone()).equals(otherTime.on(first.zone()))
                                : time.day(first.zone()).equals(otherTime.day(first.zone())));
            } catch (ShortlistException | NumberFormatException neitherNumberNorDate) {
                return false;
            }
        }
    }

    /** Converts to a common type the operands of a function that returns one of them, such as {@code coalesce}. */
    private List<Operand> alternatives(List<Operand> values, boolean ordered) {
        DataType common = commonType(values, ordered);
        boolean onlyDates = common instanceof DatetimeType
                && values.stream()
                        .allMatch(value -> value.type() instanceof DateType
                                || value.type() instanceof NullType
                                || isLiteralTime(value, false));
        return all(values, onlyDates ? DataTypes.DateType : common);
    }

    private List<Operand> all(List<Operand> values, @Nullable DataType type) {
        return type == null
                ? values
                : values.stream().map(value -> convert(value, type)).toList();
    }

    /** Returns the type to convert text operands to, or null if all operands are text and are compared as text. */
    private static @Nullable DataType commonType(List<Operand> values, boolean ordered) {
        List<String> texts = values.stream()
                .map(Operand::literal)
                .filter(String.class::isInstance)
                .map(String.class::cast)
                .toList();
        boolean isoDates = !texts.isEmpty() && texts.stream().allMatch(ISO_DATE.asMatchPredicate());
        if (values.stream()
                .anyMatch(value -> value.type() instanceof DatetimeType
                        || (isoDates && (value.text() != Operand.Text.ITSELF || isNumericColumn(value))))) {
            return DataTypes.TimestampNTZType;
        } else if (!ordered && hasAny(values, BooleanType.class)) {
            return DataTypes.BooleanType;
        } else if (values.stream()
                .anyMatch(value -> value.type() instanceof LongType
                        || (value.literal() instanceof BigDecimal number && number.precision() > 15))) {
            return EXACT;
        }
        Optional<DataType> typed = values.stream()
                .filter(value -> !value.isText() && !(value.type() instanceof NullType))
                .map(value -> kindOf(value.type()))
                .findFirst();
        if (typed.isPresent()
                || !ordered
                || values.stream().noneMatch(value -> value.text() == Operand.Text.ANYTHING)) {
            return typed.orElse(null);
        } else if (texts.stream().anyMatch(DateOrder::bearsOn)) {
            throw ShortlistException.invalid("The filter would order " + Names.list(texts)
                    + " as text, and not by the calendar. Write a date as '2027-01-15', however the source spells it.");
        } else if (texts.isEmpty()) {
            throw ShortlistException.invalid(
                    "The filter orders "
                            + Names.list(values.stream().map(Operand::name).toList())
                            + " as text, where 9 is above 10. Give these columns types on the source, or write cast(... as double) or date(...).");
        }
        return texts.stream().allMatch(text -> Doubles.tryParse(text) != null) ? DataTypes.DoubleType : null;
    }

    /** Returns the representative of a type's family: double for any number, and local timestamp for any timestamp. */
    static DataType kindOf(DataType type) {
        return type instanceof NumericType
                ? DataTypes.DoubleType
                : type instanceof TimestampType ? DataTypes.TimestampNTZType : type;
    }

    private static boolean isNumericColumn(Operand value) {
        return value.type() instanceof NumericType && !value.name().isEmpty();
    }

    private boolean isLiteralTime(Operand value, boolean withTimeOfDay) {
        WrittenTime time = value.literal() instanceof String text ? literals.time(text.strip()) : null;
        return time != null
                ? time.hasTime() == withTimeOfDay
                : withTimeOfDay && value.isTimestamp() && value.name().isEmpty();
    }

    /** Converts text, and the numbers that stand for flags or dates. Any other operand stays as it is. */
    Operand convert(Operand value, DataType type) {
        if (type instanceof DateType && value.isTimestamp()) {
            return value.byDay();
        } else if (type instanceof DatetimeType && isNumericColumn(value)) {
            return convert(value.as(Table.asText(value.column(), value.type()), DataTypes.StringType), type);
        } else if (type instanceof BooleanType && value.type() instanceof IntegralType && isNumericColumn(value)) {
            // Databases without a boolean type hold flags as 0 and 1.
            return value.as(value.column().notEqual(0), type);
        } else if (type instanceof BooleanType
                && value.literal() instanceof Integer number
                && (number == 0 || number == 1)) {
            return Operand.literal(number == 1, type);
        } else if (value.literal() instanceof String text) {
            return convertLiteral(text, type);
        }
        if (!value.isText()) {
            return value;
        }
        Column cells = stored.getOrDefault(value.column(), value.column());
        Converted converted =
                done.computeIfAbsent(new Conversion(cells, type), unused -> convertText(value, cells, type));
        readErrors.add(converted.readError);
        return converted.value;
    }

    private Operand convertLiteral(String text, DataType type) {
        WrittenTime time = type instanceof DatetimeType ? literals.time(text.strip()) : null;
        if (time != null) {
            Operand day = Operand.literal(time.day(literals.zone()), DataTypes.DateType);
            return type instanceof DateType
                    ? day
                    : Operand.literal(time.on(literals.zone()), type).withDay(day.column());
        }
        CellType target = new CellType(type);
        Object converted = target.convert(text.strip(), literals);
        if (converted == null) {
            throw ShortlistException.invalid("In the filter, " + Names.quote(text) + " " + target.complaint()
                    + ". If it is a column, put its name in `backticks`.");
        }
        return Operand.literal(converted, type);
    }

    private Converted convertText(Operand value, Column cells, DataType type) {
        TextFormat format = table.format(value.name());
        CellType target = new CellType(type);
        Operand converted = type instanceof DateType
                ? value.as(TimeColumns.days(cells, format), type)
                : type instanceof TimestampNTZType
                        ? value.as(TimeColumns.times(cells, format), type).withDay(TimeColumns.days(cells, format))
                        : value.as(target.convert(cells, format), type);
        Column absent =
                Spark.udf(cells, DataTypes.BooleanType, (String cell) -> cell == null || format.isAbsent(cell.strip()));
        Column error = functions.concat(functions.lit(ReadError.prefix(value.name(), target.complaint())), cells);
        return new Converted(
                converted, functions.when(converted.column().isNull().and(functions.not(absent)), error));
    }
}
