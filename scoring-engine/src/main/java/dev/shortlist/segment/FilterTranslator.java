package dev.shortlist.segment;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.primitives.Doubles;
import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.source.CellType;
import dev.shortlist.source.ReadError;
import dev.shortlist.source.Table;
import dev.shortlist.spark.ParsedSql;
import dev.shortlist.spark.Spark;
import dev.shortlist.text.DateOrder;
import dev.shortlist.text.TextFormat;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.jspecify.annotations.Nullable;

/**
 * Builds a Spark column from a checked filter. Text that meets a number, a date or a flag is converted by the source's
 * own spelling, and a cell that will not convert is reported instead of being compared as text or dropped.
 */
final class FilterTranslator {
    private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d([T ].*)?");
    private static final int MAX_WILDCARDS = 8;

    /** What an operator asks of its operands. */
    private enum Operands {
        AS_THEY_ARE,
        FLAGS,
        ALIKE,
        ORDERED,
        NUMBERS,
        DATES,
        DATE_AND_NUMBERS
    }

    /** @param function its name in Spark; null if {@link #build} knows it */
    private record Rule(@Nullable String function, Operands operands) {}

    private static final Map<String, Rule> RULES = new LinkedHashMap<>();

    static {
        allow(Operands.FLAGS, "And=and Or=or Not=not");
        allow(Operands.ALIKE, "EqualTo== EqualNullSafe=<=> In=in coalesce nullif ifnull nvl");
        allow(
                Operands.ORDERED,
                "LessThan=< LessThanOrEqual=<= GreaterThan=> GreaterThanOrEqual=>= between= greatest least");
        allow(
                Operands.NUMBERS,
                "Add=+ Subtract=- Multiply=* Divide=try_divide Remainder=try_mod UnaryMinus=negative abs round floor ceil sqrt");
        allow(Operands.DATES, "year month day dayofweek datediff months_between date to_date");
        allow(Operands.DATE_AND_NUMBERS, "date_add date_sub add_months");
        allow(
                Operands.AS_THEY_ARE,
                "IsNull=isnull IsNotNull=isnotnull Concat=concat Like= ILike= Cast= CaseWhen= Literal= UnresolvedAttribute= CurrentDate= current_date= "
                        + "isnull isnotnull lower upper trim length substring substr left right concat startswith endswith contains");
    }

    /** @param name the column that it comes from, for messages */
    private record Value(
            Column column,
            DataType type,
            String name,
            @Nullable Object literal,
            boolean cell) {
        boolean isText() {
            return type instanceof StringType;
        }
    }

    private final Table table;
    private final LocalDate today;
    private final ParsedSql root;
    private final Set<String> literals = new HashSet<>();
    private final Set<String> columns = new LinkedHashSet<>();
    private final List<Column> readErrors = new ArrayList<>();

    FilterTranslator(Table table, LocalDate today, ParsedSql root) {
        this.table = table;
        this.today = today;
        this.root = root;
        root.nodes()
                .flatMap(node -> node.constant().stream())
                .forEach(constant -> literals.add(String.valueOf(constant.value())));
    }

    private static void allow(Operands operands, String names) {
        for (String entry : Splitter.on(' ').split(names)) {
            String[] parts = entry.split("=", 2);
            RULES.put(parts[0], new Rule(Strings.emptyToNull(parts[parts.length - 1]), operands));
        }
    }

    static boolean allows(String name) {
        return RULES.containsKey(name);
    }

    static List<String> functions() {
        return RULES.keySet().stream()
                .filter(name -> Character.isLowerCase(name.charAt(0)) && !name.equals("between"))
                .sorted()
                .toList();
    }

    Column condition() {
        Value value = convert(translate(root), DataTypes.BooleanType);
        if (!(value.type instanceof BooleanType || value.type instanceof NullType)) {
            throw ShortlistException.invalid("A filter must be true or false for each row, and this one gives "
                    + value.type.simpleString() + ". Compare it with something.");
        }
        return value.column.cast(DataTypes.BooleanType);
    }

    Column number() {
        Value value = convert(translate(root), DataTypes.DoubleType);
        if (!(value.type instanceof NumericType)) {
            throw ShortlistException.invalid(
                    "It must give a number for each row, and gives " + value.type.simpleString() + ".");
        }
        return functions.when(
                readErrors.stream().map(Column::isNull).reduce(functions.lit(true), Column::and),
                value.column.cast(DataTypes.DoubleType));
    }

    Set<String> columns() {
        return columns;
    }

    /** One for each conversion: null, or the read error of a cell that did not convert. */
    List<Column> readErrors() {
        return readErrors;
    }

    private Value translate(ParsedSql node) {
        String name = node.name();
        ParsedSql.Constant constant = node.constant().orElse(null);
        if (constant != null) {
            return new Value(constant.column(), constant.type(), "", constant.value(), false);
        }
        String attribute = node.columnName().orElse(null);
        if (name.equals("CurrentDate") || name.equals("current_date") || "current_date".equalsIgnoreCase(attribute)) {
            return new Value(functions.lit(today), DataTypes.DateType, "", today, false);
        }
        if (attribute != null) {
            return column(table.column(attribute));
        }
        Rule rule = requireNonNull(RULES.get(name));
        List<Value> values = coerce(
                rule.operands, node.children().stream().map(this::translate).toList());
        Column column = rule.function != null
                ? functions.call_function(
                        "`" + rule.function + "`",
                        values.stream().map(Value::column).toArray(Column[]::new))
                : build(node, values);
        String source = values.stream()
                .map(Value::name)
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse("");
        try {
            DataType type = table.rows().select(column).schema().fields()[0].dataType();
            return new Value(
                    Table.withoutNaN(column, type),
                    type,
                    source,
                    null,
                    values.stream().anyMatch(Value::cell));
        } catch (Exception e) {
            throw ShortlistException.invalid(
                    "The filter does not fit " + table.title() + ". "
                            + Spark.explain(e).getMessage(),
                    e);
        }
    }

    private Value column(String name) {
        columns.add(name);
        // NA is a country where the filter says so, and otherwise nothing.
        return new Value(
                table.withoutMarkers(name, literals::contains),
                table.type(name),
                name,
                null,
                table.cells().contains(name));
    }

    private Column build(ParsedSql node, List<Value> values) {
        Value first = values.get(0);
        return switch (node.name()) {
            case "Cast" ->
                (node.castType() instanceof StringType ? first : convert(first, kindOf(node.castType())))
                        .column.try_cast(node.castType());
            case "between" -> {
                if (values.size() != 3) {
                    throw ShortlistException.invalid("Write between as: age between 30 and 40.");
                }
                yield first.column.geq(values.get(1).column).and(first.column.leq(values.get(2).column));
            }
            case "CaseWhen" -> {
                Column chain = functions.when(convert(first, DataTypes.BooleanType).column, values.get(1).column);
                for (int i = 2; i + 1 < values.size(); i += 2) {
                    chain = chain.when(convert(values.get(i), DataTypes.BooleanType).column, values.get(i + 1).column);
                }
                yield values.size() % 2 == 1 ? chain.otherwise(values.get(values.size() - 1).column) : chain;
            }
            default -> {
                // Like becomes a regular expression, whose time grows as a power of the number of wildcards.
                if (!(values.get(1).literal instanceof String pattern)
                        || CharMatcher.is('%').countIn(pattern) > MAX_WILDCARDS) {
                    throw ShortlistException.invalid(
                            "The pattern of like must be text in quotes, with at most " + MAX_WILDCARDS + " % signs.");
                }
                Column escape = functions.lit(node.escape());
                yield node.name().equals("Like")
                        ? functions.like(first.column, values.get(1).column, escape)
                        : functions.ilike(first.column, values.get(1).column, escape);
            }
        };
    }

    private List<Value> coerce(Operands operands, List<Value> values) {
        boolean dated = values.stream()
                .anyMatch(value -> value.type instanceof DatetimeType || value.type instanceof AnsiIntervalType);
        DataType common = switch (operands) {
            case AS_THEY_ARE -> null;
            case FLAGS -> DataTypes.BooleanType;
            case NUMBERS -> dated ? DataTypes.DateType : DataTypes.DoubleType;
            case DATES, DATE_AND_NUMBERS -> DataTypes.DateType;
            case ALIKE, ORDERED -> commonType(values, operands == Operands.ORDERED);
        };
        return common == null
                ? values
                : IntStream.range(0, values.size())
                        .mapToObj(i -> convert(
                                values.get(i),
                                operands == Operands.DATE_AND_NUMBERS && i > 0 ? DataTypes.LongType : common))
                        .toList();
    }

    /** The type that text is converted to; null if all is text and stays so. */
    private static @Nullable DataType commonType(List<Value> values, boolean ordered) {
        if (!ordered && values.stream().anyMatch(value -> value.type instanceof BooleanType)) {
            return DataTypes.BooleanType;
        }
        // A double would round an identifier of many digits.
        if (values.stream()
                .anyMatch(value -> value.type instanceof LongType
                        || (value.literal instanceof BigDecimal number && number.precision() > 15))) {
            return DataTypes.createDecimalType(38, 12);
        }
        Optional<DataType> typed = values.stream()
                .filter(value -> !value.isText() && !(value.type instanceof NullType))
                .map(value -> kindOf(value.type))
                .findFirst();
        if (typed.isPresent() || values.stream().noneMatch(Value::cell)) {
            return typed.orElse(null);
        }
        List<String> texts = values.stream()
                .map(Value::literal)
                .filter(String.class::isInstance)
                .map(String.class::cast)
                .toList();
        if (!texts.isEmpty()
                && texts.stream().allMatch(text -> ISO_DATE.matcher(text).matches())) {
            return texts.stream().allMatch(text -> text.length() == "2027-01-15".length())
                    ? DataTypes.DateType
                    : DataTypes.TimestampType;
        }
        if (ordered && texts.stream().anyMatch(DateOrder::bearsOn)) {
            throw ShortlistException.invalid("The filter would order " + Names.list(texts)
                    + " as text, and not by the calendar. Write a date as '2027-01-15', however the source spells it.");
        }
        if (ordered && texts.isEmpty()) {
            throw ShortlistException.invalid(
                    "The filter orders "
                            + Names.list(values.stream().map(Value::name).toList())
                            + " as text, where 9 is above 10. Give these columns types on the source, or write cast(... as double) or date(...).");
        }
        return ordered && texts.stream().allMatch(text -> Doubles.tryParse(text) != null) ? DataTypes.DoubleType : null;
    }

    private static DataType kindOf(DataType type) {
        return type instanceof NumericType
                ? DataTypes.DoubleType
                : type instanceof TimestampNTZType ? DataTypes.TimestampType : type;
    }

    private Value convert(Value value, DataType type) {
        // Databases without a boolean type hold flags as 0 and 1.
        if (value.type instanceof IntegralType && type instanceof BooleanType && !value.name.isEmpty()) {
            return new Value(value.column.notEqual(0), type, value.name, null, false);
        }
        if (value.literal instanceof Integer number && type instanceof BooleanType && (number == 0 || number == 1)) {
            return new Value(functions.lit(number == 1), type, "", number == 1, false);
        }
        if (!value.isText()) {
            return value;
        }
        CellType target = new CellType(type);
        if (value.literal instanceof String text) {
            Object converted = target.convert(text.strip(), TextFormat.TYPED);
            if (converted == null) {
                throw ShortlistException.invalid("In the filter, " + Names.quote(text) + " " + target.complaint()
                        + ". If it is a column, put its name in `backticks`.");
            }
            return new Value(functions.lit(converted), type, "", converted, false);
        }
        TextFormat format = table.format(value.name);
        Column converted = target.convert(value.column, format);
        Column absent =
                functions.udf(new Absence(format), DataTypes.BooleanType).apply(value.column);
        readErrors.add(functions.when(
                converted.isNull().and(functions.not(absent)),
                functions.concat(functions.lit(ReadError.prefix(value.name, target.complaint())), value.column)));
        return new Value(converted, type, value.name, null, false);
    }

    private record Absence(TextFormat format) implements UDF1<@Nullable String, Boolean> {
        @Override
        public Boolean call(@Nullable String cell) {
            return cell == null || format.isAbsent(cell.strip());
        }
    }
}
