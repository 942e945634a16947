package dev.shortlist.registry;

import static java.util.Objects.requireNonNull;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.segment.Filter;
import dev.shortlist.spark.ParsedSql;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic over columns and the scores of models, written in the filters' language and compiled to plain functions of a row. As
 * in SQL, what is undefined is null, which here is NaN; true and false are 1 and 0.
 */
public final class Formula {
    private static final String QUOTING = "Put a name in `backticks` if it has a space, a hyphen or an @.";
    private static final Map<String, DoubleBinaryOperator> ARITHMETIC = Map.of(
            "Add",
            Double::sum,
            "Subtract",
            (left, right) -> left - right,
            "Multiply",
            (left, right) -> left * right,
            "Divide",
            (left, right) -> right == 0 ? Double.NaN : left / right,
            "Remainder",
            (left, right) -> left % right);
    private static final Map<String, DoubleUnaryOperator> FUNCTIONS = Map.of(
            "UnaryMinus",
            value -> -value,
            "abs",
            Math::abs,
            "floor",
            Math::floor,
            "ceil",
            Math::ceil,
            "sqrt",
            Math::sqrt);
    private static final Map<String, IntPredicate> COMPARISONS = Map.of(
            "EqualTo",
            order -> order == 0,
            "LessThan",
            order -> order < 0,
            "LessThanOrEqual",
            order -> order <= 0,
            "GreaterThan",
            order -> order > 0,
            "GreaterThanOrEqual",
            order -> order >= 0);

    /** A value of one row, given the values of the formula's names, in order. */
    private interface Term extends ToDoubleFunction<double[]> {}

    private final String text;
    private final List<String> names;
    private final Term root;

    /** @param columns the names whose values come after those of the other names */
    private Formula(String text, Set<String> columns) {
        this.text = text.strip();
        ParsedSql tree = Filter.expression(text, "formula", QUOTING);
        names = tree.nodes()
                .flatMap(node -> node.columnName().stream())
                .distinct()
                .sorted(Comparator.comparing(columns::contains))
                .toList();
        root = number(tree);
        if (names.isEmpty()) {
            throw ShortlistException.invalid("A formula must name a column or a model, as in churn * yearly_margin.");
        }
    }

    public static Formula parse(String text) {
        return new Formula(text, Set.of());
    }

    public String text() {
        return text;
    }

    /** Returns the distinct names in the formula, such as {@code total_spend} or {@code bakery@champion}. */
    public List<String> names() {
        return names;
    }

    /** Returns the formula as a function of one array. The array holds the models' scores and then the values of these columns, each in the order of {@link #names}. */
    ToDoubleFunction<double[]> function(Set<String> columns) {
        return new Formula(text, columns).root;
    }

    private Term number(ParsedSql node) {
        String name = node.name();
        List<ParsedSql> operands = node.children();
        int position = node.columnName().map(names::indexOf).orElse(-1);
        if (position >= 0) {
            return values -> values[position];
        }
        if (node.constant().isPresent()) {
            return constant(node.constant().get().value());
        }
        if (ARITHMETIC.containsKey(name)) {
            return fold(numbers(operands), ARITHMETIC.get(name));
        }
        if (FUNCTIONS.containsKey(name) && operands.size() == 1) {
            return map(number(operands.get(0)), FUNCTIONS.get(name));
        }
        if (operands.isEmpty()) {
            throw misplaced(node, "a number");
        }
        return switch (name) {
            case "greatest" -> fold(numbers(operands), skippingNull(Math::max));
            case "least" -> fold(numbers(operands), skippingNull(Math::min));
            case "coalesce", "ifnull", "nvl" -> fold(numbers(operands), skippingNull((first, next) -> first));
            case "nullif" -> fold(numbers(operands), (value, other) -> value == other ? Double.NaN : value);
            case "round" ->
                fold(
                        List.of(number(operands.get(0)), operands.size() > 1 ? number(operands.get(1)) : constant(0)),
                        Formula::round);
            case "CaseWhen" -> firstCase(operands);
            default -> throw misplaced(node, "a number");
        };
    }

    private Term condition(ParsedSql node) {
        String name = node.name();
        List<ParsedSql> operands = node.children();
        if (COMPARISONS.containsKey(name)) {
            return compare(name, operands.get(0), operands.get(1));
        }
        if (name.equals("between") && operands.size() == 3) {
            return fold(
                    List.of(
                            compare("GreaterThanOrEqual", operands.get(0), operands.get(1)),
                            compare("LessThanOrEqual", operands.get(0), operands.get(2))),
                    Formula::and);
        }
        return switch (name) {
            case "And" -> fold(operands.stream().map(this::condition).toList(), Formula::and);
            case "Or" -> fold(operands.stream().map(this::condition).toList(), Formula::or);
            case "Not" -> map(condition(operands.get(0)), truth -> 1 - truth);
            case "In" -> among(number(operands.get(0)), numbers(operands.subList(1, operands.size())));
            case "IsNull" -> map(number(operands.get(0)), value -> Double.isNaN(value) ? 1 : 0);
            case "IsNotNull" -> map(number(operands.get(0)), value -> Double.isNaN(value) ? 0 : 1);
            default -> throw misplaced(node, "a condition");
        };
    }

    private List<Term> numbers(List<ParsedSql> nodes) {
        return nodes.stream().map(this::number).toList();
    }

    private Term compare(String comparison, ParsedSql left, ParsedSql right) {
        IntPredicate holds = requireNonNull(COMPARISONS.get(comparison));
        return fold(
                numbers(List.of(left, right)),
                (first, second) -> Double.isNaN(first) || Double.isNaN(second)
                        ? Double.NaN
                        : holds.test(Double.compare(first + 0.0, second + 0.0)) ? 1 : 0);
    }

    /** Compiles SQL's IN. The operand is evaluated once, however many items there are. */
    private static Term among(Term operand, List<Term> items) {
        return values -> {
            double value = operand.applyAsDouble(values);
            double found = 0;
            for (Term item : items) {
                double other = item.applyAsDouble(values);
                found = or(found, Double.isNaN(value) || Double.isNaN(other) ? Double.NaN : value == other ? 1 : 0);
            }
            return found;
        };
    }

    /** @param operands alternating conditions and values of a CASE, optionally followed by the ELSE value */
    private Term firstCase(List<ParsedSql> operands) {
        Term[] terms = IntStream.range(0, operands.size())
                .mapToObj(i ->
                        i % 2 == 0 && i + 1 < operands.size() ? condition(operands.get(i)) : number(operands.get(i)))
                .toArray(Term[]::new);
        return values -> {
            for (int i = 0; i + 1 < terms.length; i += 2) {
                if (terms[i].applyAsDouble(values) == 1) {
                    return terms[i + 1].applyAsDouble(values);
                }
            }
            return terms.length % 2 == 1 ? terms[terms.length - 1].applyAsDouble(values) : Double.NaN;
        };
    }

    private static Term constant(@Nullable Object literal) {
        if (literal != null && !(literal instanceof Number)) {
            throw ShortlistException.invalid("A formula holds only numbers, columns of numbers and models, and "
                    + Names.quote(literal.toString()) + " is none of those. " + QUOTING);
        }
        double value = literal == null ? Double.NaN : ((Number) literal).doubleValue();
        return values -> value;
    }

    private static Term map(Term operand, DoubleUnaryOperator function) {
        return values -> function.applyAsDouble(operand.applyAsDouble(values));
    }

    private static Term fold(List<Term> operands, DoubleBinaryOperator operator) {
        Term[] terms = operands.toArray(Term[]::new);
        return values -> {
            double value = terms[0].applyAsDouble(values);
            for (int i = 1; i < terms.length; i++) {
                value = operator.applyAsDouble(value, terms[i].applyAsDouble(values));
            }
            return value;
        };
    }

    private static DoubleBinaryOperator skippingNull(DoubleBinaryOperator operator) {
        return (left, right) ->
                Double.isNaN(left) ? right : Double.isNaN(right) ? left : operator.applyAsDouble(left, right);
    }

    private static double and(double left, double right) {
        return left == 0 || right == 0 ? 0 : left * right;
    }

    private static double or(double left, double right) {
        return 1 - and(1 - left, 1 - right);
    }

    /** Rounds half away from zero. Returns NaN for 400 or more places, where a double has no digits. */
    private static double round(double value, double places) {
        return Double.isFinite(value) && Math.abs(places) < 400
                ? BigDecimal.valueOf(value)
                        .setScale((int) places, RoundingMode.HALF_UP)
                        .doubleValue()
                : Double.NaN;
    }

    private static ShortlistException misplaced(ParsedSql node, String wanted) {
        return ShortlistException.invalid(
                "The formula needs " + wanted + " where it has "
                        + (COMPARISONS.containsKey(node.name())
                                ? "a comparison"
                                : Names.quote(node.columnName().orElse(node.name())))
                        + ". Use + - * / %, abs, round, floor, ceil, sqrt, greatest, least, coalesce and nullif; and comparisons inside case when.");
    }
}
