package dev.shortlist.segment;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import dev.shortlist.ShortlistException;
import dev.shortlist.segment.Conversions.Operands;
import dev.shortlist.source.Table;
import dev.shortlist.spark.Decimals;
import dev.shortlist.spark.ParsedSql;
import dev.shortlist.spark.Spark;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** Builds a Spark column from a checked filter, which selects the same rows whatever format holds the data. */
final class FilterTranslator {
    /** @param function the function's name in Spark; null if {@link #call} implements the operator itself */
    private record Rule(@Nullable String function, Operands operands) {}

    private static final Map<String, Rule> RULES = new LinkedHashMap<>();

    /** Spark's names for the constants of {@link Decimals.Operator}. */
    private static final Set<String> ARITHMETIC = Set.of("Add", "Subtract", "Multiply", "Divide");

    static {
        allow(Operands.FLAGS, "And=and Or=or Not=not");
        allow(Operands.EQUAL, "EqualTo== EqualNullSafe=<=> In=in");
        allow(Operands.ORDERED, "LessThan=< LessThanOrEqual=<= GreaterThan=> GreaterThanOrEqual=>= between=");
        allow(Operands.ALTERNATIVES, "coalesce ifnull=coalesce nvl=coalesce nullif=");
        allow(Operands.ORDERED_ALTERNATIVES, "greatest least");
        allow(
                Operands.NUMBERS,
                "Add=+ Subtract=- Multiply=* Divide=try_divide Remainder=try_mod UnaryMinus=negative abs round floor ceil sqrt");
        allow(Operands.DATES, "year month day dayofweek datediff months_between date to_date");
        allow(Operands.DATE_AND_NUMBERS, "date_add date_sub add_months");
        allow(Operands.CASES, "CaseWhen=");
        allow(
                Operands.AS_THEY_ARE,
                "IsNull=isnull IsNotNull=isnotnull Concat=concat Like= ILike= Cast= Literal= UnresolvedAttribute= CurrentDate= current_date= "
                        + "isnull isnotnull lower upper trim length substring substr left right concat startswith endswith contains");
    }

    private final Table table;
    private final LocalDate today;
    private final ParsedSql root;
    private final Conversions conversions;
    private final Set<String> literals = new HashSet<>();
    private final Set<String> columns = new LinkedHashSet<>();

    FilterTranslator(Table table, LocalDate today, Conversions conversions, ParsedSql root) {
        this.table = table;
        this.today = today;
        this.root = root;
        this.conversions = conversions;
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
        Operand value = conversions.convert(translate(root), DataTypes.BooleanType);
        if (!(value.type() instanceof BooleanType || value.type() instanceof NullType)) {
            throw ShortlistException.invalid("A filter must be true or false for each row, and this one gives "
                    + value.type().simpleString() + ". Compare it with something.");
        }
        return value.column().cast(DataTypes.BooleanType);
    }

    Column number() {
        Operand value = conversions.convert(translate(root), DataTypes.DoubleType);
        if (!(value.type() instanceof NumericType)) {
            throw ShortlistException.invalid("The expression must give a number for each row, but gives "
                    + value.type().simpleString() + ".");
        }
        return functions.when(
                conversions.takeReadErrors().stream().map(Column::isNull).reduce(functions.lit(true), Column::and),
                value.column().cast(DataTypes.DoubleType));
    }

    Set<String> columns() {
        return columns;
    }

    private Operand translate(ParsedSql node) {
        String name = node.name();
        ParsedSql.Constant constant = node.constant().orElse(null);
        if (constant != null) {
            Operand literal =
                    new Operand(constant.column(), constant.type(), "", constant.value(), Operand.Text.ITSELF, null);
            // Spark has read timestamp'2027-01-15 09:00' in a zone of its own, so the text in its quotes is read again.
            return literal.isTimestamp()
                    ? conversions.convert(
                            Operand.literal(node.quotedText(), DataTypes.StringType), DataTypes.TimestampNTZType)
                    : literal;
        }
        String attribute = node.columnName().orElse(null);
        if (isToday(node)) {
            return Operand.literal(today, DataTypes.DateType);
        } else if (attribute != null) {
            String column = table.column(attribute);
            columns.add(column);
            return conversions.column(column, literals);
        }
        return apply(name, node, node.children().stream().map(this::translate).toList());
    }

    /** @param name the operator to apply; it differs from the node's own when an operator such as between is expanded into others */
    private Operand apply(String name, ParsedSql node, List<Operand> given) {
        if (name.equals("between")) {
            requireOperands(given, 3, "age between 30 and 40");
            return apply(
                    "And",
                    node,
                    List.of(
                            apply("GreaterThanOrEqual", node, given.subList(0, 2)),
                            apply("LessThanOrEqual", node, List.of(given.get(0), given.get(2)))));
        }
        Operands wanted = requireNonNull(RULES.get(name)).operands;
        List<Operand> values = conversions.coerce(name, wanted, given);
        if (name.equals("nullif")) {
            requireOperands(values, 2, "nullif(spend, 0)");
            Operand nothing = new Operand(functions.lit(null), DataTypes.NullType, "", null, Operand.Text.ITSELF, null);
            return apply("CaseWhen", node, List.of(apply("EqualTo", node, values), nothing, values.get(0)));
        }
        Column column = call(name, node, values);
        DataType type = isDecimalArithmetic(name, values)
                ? DataTypes.DoubleType
                : isPlainTest(name, wanted, values) ? DataTypes.BooleanType : typeOf(column);
        String origin = values.stream()
                .map(Operand::name)
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse("");
        Operand.Text text = type instanceof StringType
                ? values.stream().map(Operand::text).reduce(Operand.Text.ITSELF, Comparators::max)
                : Operand.Text.ITSELF;
        Operand result = new Operand(column, type, origin, null, text, null);
        if (!result.isTimestamp() || values.stream().allMatch(value -> value.day() == null)) {
            return result;
        }
        Column day = call(name, node, values.stream().map(Operand::byDay).toList());
        return typeOf(day) instanceof DateType ? result.withDay(day) : result;
    }

    private static void requireOperands(List<Operand> values, int count, String example) {
        if (values.size() != count) {
            throw ShortlistException.invalid(
                    "In the filter, an operator has the wrong number of values. Write it like: " + example + ".");
        }
    }

    /** Whether an operator is known to return a boolean from its operand types alone. Asking Spark for each node's type would make a long filter slow. */
    private static boolean isPlainTest(String name, Operands wanted, List<Operand> values) {
        Set<DataType> kinds =
                values.stream().map(value -> Conversions.kindOf(value.type())).collect(Collectors.toSet());
        return wanted == Operands.FLAGS
                ? kinds.equals(Set.of(DataTypes.BooleanType))
                : (wanted == Operands.EQUAL || wanted == Operands.ORDERED || name.endsWith("Like"))
                        && kinds.size() == 1
                        && values.get(0).type() instanceof AtomicType;
    }

    /** Whether to use decimal arithmetic. It is not used for integers, except in division, or for literals alone, which Spark computes exactly. */
    private static boolean isDecimalArithmetic(String name, List<Operand> values) {
        return ARITHMETIC.contains(name)
                && values.stream().allMatch(value -> value.type() instanceof NumericType)
                && values.stream().anyMatch(value -> !value.name().isEmpty())
                && (name.equals("Divide") || !values.stream().allMatch(value -> value.type() instanceof IntegralType));
    }

    private DataType typeOf(Column column) {
        try {
            return table.rows().select(column.as("value")).schema().fields()[0].dataType();
        } catch (Exception e) {
            String reason = Spark.explain(e).getMessage();
            throw ShortlistException.invalid("The filter does not fit " + table.title() + ". " + reason, e);
        }
    }

    private Column call(String name, ParsedSql node, List<Operand> values) {
        Column[] operands = values.stream().map(Operand::column).toArray(Column[]::new);
        String function = requireNonNull(RULES.get(name)).function;
        if (isDecimalArithmetic(name, values)) {
            return Decimals.Operator.named(name).of(operands[0], operands[1]);
        } else if (name.equals("sqrt") && values.size() == 1) {
            return Decimals.squareRoot(operands[0]);
        } else if (ARITHMETIC.contains(name)
                && values.stream().allMatch(value -> value.type() instanceof IntegralType)) {
            operands[0] = operands[0].cast(DataTypes.LongType);
        }
        if (function != null) {
            return functions.call_function("`" + function + "`", operands);
        } else if (name.equals("Cast")) {
            DataType type = node.castType();
            Operand value = type instanceof StringType
                    ? values.get(0)
                    : conversions.convert(values.get(0), Conversions.kindOf(type));
            return value.column().try_cast(type);
        } else if (name.equals("CaseWhen")) {
            Column chain = functions.when(operands[0], operands[1]);
            for (int i = 2; i + 1 < operands.length; i += 2) {
                chain = chain.when(operands[i], operands[i + 1]);
            }
            return operands.length % 2 == 1 ? chain.otherwise(operands[operands.length - 1]) : chain;
        }
        return LikePattern.matches(operands[0], values.get(1).literal(), node.escape(), name.equals("ILike"));
    }

    static boolean isToday(ParsedSql node) {
        return node.name().equals("CurrentDate")
                || node.name().equals("current_date")
                || node.columnName().filter("current_date"::equalsIgnoreCase).isPresent();
    }
}
