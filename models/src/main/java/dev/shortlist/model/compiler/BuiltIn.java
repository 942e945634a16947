package dev.shortlist.model.compiler;

import com.google.common.primitives.Doubles;
import dev.shortlist.Names;
import dev.shortlist.model.Moments;
import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.dmg.pmml.Apply;
import org.dmg.pmml.DataType;
import org.dmg.pmml.OpType;
import org.jspecify.annotations.Nullable;

/**
 * A PMML built-in function, specialised to the types of its arguments.
 *
 * @param body returns NaN for an undefined result, which the caller may treat as missing, and {@link Absent#FAILED} for
 *     an error that must not be treated as missing
 */
record BuiltIn(List<Term> arguments, DataType type, OnMissing onMissing, ToDoubleFunction<double[]> body) {
    enum OnMissing {
        FAIL,
        PASS_ON,
        COMPUTE
    }

    private static final Map<String, DoubleUnaryOperator> OF_DOUBLES = Map.of(
            "ln", Math::log,
            "log10", Math::log10,
            "ln1p", Math::log1p,
            "exp", Math::exp,
            "expm1", Math::expm1,
            "sqrt", Math::sqrt);

    static BuiltIn of(Apply call, List<Typed> arguments, Vocabulary vocabulary) {
        String name = call.requireFunction();
        List<Term> terms = arguments.stream().map(Typed::term).toList();
        DoubleUnaryOperator ofDouble = OF_DOUBLES.get(name);
        BuiltIn function = null;
        if (ofDouble != null && arguments.size() == 1) {
            Term number = vocabulary.number(arguments.get(0));
            function = new BuiltIn(
                    List.of(number), DataType.DOUBLE, OnMissing.FAIL, row -> ofDouble.applyAsDouble(row[0]));
        } else if (name.startsWith("date") && !arguments.isEmpty()) {
            function = ofMoment(name, arguments);
        } else if (!arguments.isEmpty()) {
            function = test(name, arguments, vocabulary);
            if (function == null && arguments.stream().allMatch(Typed::isNumber)) {
                function = arithmetic(name, terms, commonType(call, arguments));
            }
        }
        if (function == null) {
            throw new Unsupported("the function " + Names.quote(name) + " on these arguments", call);
        }
        return function;
    }

    private static @Nullable BuiltIn ofMoment(String name, List<Typed> arguments) {
        DataType type = arguments.get(0).type();
        List<Term> moment = List.of(arguments.get(0).term());
        if (name.equals("dateSecondsSinceMidnight")
                && arguments.size() == 1
                && (type == DataType.DATE_TIME || type == DataType.TIME)) {
            return new BuiltIn(moment, DataType.INTEGER, OnMissing.FAIL, row -> (double)
                    Math.floorDiv(Math.floorMod((long) row[0], Moments.MICROS_A_DAY), Moments.MICROS_A_SECOND));
        }
        double year = arguments.size() == 2 && arguments.get(1).type() == DataType.INTEGER
                ? Terms.constantValue(arguments.get(1).term()).orElse(0)
                : 0;
        if (!name.equals("dateDaysSinceYear")
                || !(year >= 1 && year <= 9999)
                || (type != DataType.DATE && type != DataType.DATE_TIME)) {
            return null;
        }
        double start = Moments.of(LocalDate.of((int) year, 1, 1));
        long unit = type == DataType.DATE ? 1 : Moments.MICROS_A_DAY;
        return new BuiltIn(moment, DataType.INTEGER, OnMissing.FAIL, row -> Math.floorDiv((long) row[0], unit) - start);
    }

    private static @Nullable BuiltIn arithmetic(String name, List<Term> terms, DataType type) {
        boolean whole = type == DataType.INTEGER;
        DoubleUnaryOperator fit = whole
                ? value -> value == (int) value ? value : Double.NaN
                : type == DataType.FLOAT ? value -> (float) value : value -> value;
        DoubleUnaryOperator mustFit = value -> whole && value != (int) value ? Absent.FAILED : fit.applyAsDouble(value);
        DoubleBinaryOperator binary = switch (name) {
            case "+" -> Double::sum;
            case "-" -> (left, right) -> left - right;
            case "*" -> (left, right) -> left * right;
            case "/" ->
                whole
                        ? (left, right) -> right == 0 ? Double.NaN : (left - left % right) / right
                        : (left, right) -> left / right;
            case "modulo" -> (left, right) -> left - Math.floor(left / right) * right;
            default -> null;
        };
        if (binary != null && terms.size() == 2) {
            return new BuiltIn(
                    terms, type, OnMissing.PASS_ON, row -> fit.applyAsDouble(binary.applyAsDouble(row[0], row[1])));
        }
        DoubleBinaryOperator fold = switch (name) {
            case "min" -> Math::min;
            case "max" -> Math::max;
            case "sum" -> Double::sum;
            case "product" -> (left, right) -> left * right;
            default -> null;
        };
        if (fold != null) {
            return new BuiltIn(terms, type, OnMissing.COMPUTE, row -> {
                OptionalDouble total =
                        Arrays.stream(row).filter(value -> !Double.isNaN(value)).reduce(fold);
                return total.isPresent() ? mustFit.applyAsDouble(total.getAsDouble()) : Double.NaN;
            });
        }
        return switch (name + "/" + terms.size()) {
            case "pow/2" ->
                new BuiltIn(
                        terms,
                        type,
                        OnMissing.FAIL,
                        row -> whole && row[1] < 0 ? Absent.FAILED : mustFit.applyAsDouble(Math.pow(row[0], row[1])));
            case "threshold/2" -> new BuiltIn(terms, type, OnMissing.FAIL, row -> row[0] > row[1] ? 1 : 0);
            case "abs/1" -> new BuiltIn(terms, type, OnMissing.FAIL, row -> mustFit.applyAsDouble(Math.abs(row[0])));
            case "rint/1" -> new BuiltIn(terms, type, OnMissing.FAIL, row -> Math.rint(row[0]));
            case "floor/1" -> rounding(terms, Math::floor);
            case "ceil/1" -> rounding(terms, Math::ceil);
            case "round/1" ->
                rounding(terms, value ->
                        (double) (type == DataType.FLOAT ? Math.round((float) value) : Math.round(value)));
            default -> null;
        };
    }

    private static BuiltIn rounding(List<Term> terms, DoubleUnaryOperator rounding) {
        return new BuiltIn(terms, DataType.INTEGER, OnMissing.FAIL, row -> {
            double value = rounding.applyAsDouble(row[0]);
            return value == (int) value ? value : Absent.FAILED;
        });
    }

    private static @Nullable BuiltIn test(String name, List<Typed> arguments, Vocabulary vocabulary) {
        Typed first = arguments.get(0);
        int count = arguments.size();
        Supplier<List<Term>> flags = () -> arguments.stream()
                .map(argument -> vocabulary.cast(argument, DataType.BOOLEAN).term())
                .toList();
        // Arguments are compared in the type of the first argument. Two texts that the model never mentions share one
        // code, so they cannot be compared.
        Supplier<List<Term>> alike = () -> arguments.stream()
                .map(argument -> vocabulary.cast(argument, first.type()).term())
                .toList();
        long open = arguments.stream()
                .filter(argument -> argument.is(Typed.Trait.OPEN))
                .count();
        boolean comparable = !first.is(Typed.Trait.MIXED) && open < 2;
        boolean ordered = count == 2 && comparable && first.isNumber() && first.opType() == OpType.CONTINUOUS;
        Supplier<List<Term>> numbers = () -> first.type() == DataType.FLOAT
                ? alike.get()
                : arguments.stream().map(vocabulary::number).toList();
        return switch (name) {
            case "isMissing", "isNotMissing" ->
                count != 1
                        ? null
                        : flag(
                                List.of(first.term()),
                                OnMissing.COMPUTE,
                                row -> Double.isNaN(row[0]) == name.equals("isMissing"));
            case "not" -> count != 1 ? null : flag(flags.get(), OnMissing.FAIL, row -> row[0] == 0);
            case "and" -> count < 2 ? null : flag(flags.get(), OnMissing.FAIL, row -> !Doubles.contains(row, 0));
            case "or" -> count < 2 ? null : flag(flags.get(), OnMissing.FAIL, row -> Doubles.contains(row, 1));
            case "equal", "notEqual" ->
                count != 2 || !comparable
                        ? null
                        : flag(alike.get(), OnMissing.FAIL, row -> (row[0] == row[1]) == name.equals("equal"));
            case "isIn", "isNotIn" ->
                count < 2 || !comparable
                        ? null
                        : flag(alike.get(), OnMissing.COMPUTE, row -> isAmongRest(row) == name.equals("isIn"));
            case "lessThan" -> ordered ? flag(numbers.get(), OnMissing.FAIL, row -> row[0] < row[1]) : null;
            case "lessOrEqual" -> ordered ? flag(numbers.get(), OnMissing.FAIL, row -> row[0] <= row[1]) : null;
            case "greaterThan" -> ordered ? flag(numbers.get(), OnMissing.FAIL, row -> row[0] > row[1]) : null;
            case "greaterOrEqual" -> ordered ? flag(numbers.get(), OnMissing.FAIL, row -> row[0] >= row[1]) : null;
            default -> null;
        };
    }

    private static BuiltIn flag(List<Term> terms, OnMissing onMissing, java.util.function.Predicate<double[]> test) {
        return new BuiltIn(terms, DataType.BOOLEAN, onMissing, row -> test.test(row) ? 1 : 0);
    }

    private static boolean isAmongRest(double[] row) {
        for (int i = 1; i < row.length; i++) {
            if (Double.compare(row[0], row[i]) == 0) {
                return true;
            }
        }
        return false;
    }

    private static DataType commonType(Apply call, List<Typed> arguments) {
        Set<DataType> types = arguments.stream()
                .filter(argument -> !argument.is(Typed.Trait.MIXED))
                .map(Typed::type)
                .collect(Collectors.toSet());
        if (types.contains(DataType.DOUBLE)) {
            return DataType.DOUBLE;
        }
        if (arguments.stream().anyMatch(argument -> argument.is(Typed.Trait.MIXED))) {
            throw new Unsupported("arithmetic whose type differs from row to row", call);
        }
        return types.contains(DataType.FLOAT) ? DataType.FLOAT : DataType.INTEGER;
    }
}
