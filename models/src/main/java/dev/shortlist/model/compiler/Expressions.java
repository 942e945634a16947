package dev.shortlist.model.compiler;

import com.google.common.primitives.Doubles;
import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Precision;
import dev.shortlist.model.kernel.Ranges;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import dev.shortlist.model.pmml.Literals;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.dmg.pmml.Apply;
import org.dmg.pmml.Constant;
import org.dmg.pmml.DataType;
import org.dmg.pmml.DefineFunction;
import org.dmg.pmml.Discretize;
import org.dmg.pmml.DiscretizeBin;
import org.dmg.pmml.Expression;
import org.dmg.pmml.FieldColumnPair;
import org.dmg.pmml.FieldRef;
import org.dmg.pmml.HasType;
import org.dmg.pmml.LinearNorm;
import org.dmg.pmml.MapValues;
import org.dmg.pmml.NormContinuous;
import org.dmg.pmml.NormDiscrete;
import org.dmg.pmml.OpType;
import org.dmg.pmml.OutlierTreatmentMethod;
import org.dmg.pmml.ParameterField;
import org.jpmml.evaluator.TypeUtil;
import org.jspecify.annotations.Nullable;

/** Compiles the expressions of derived and output fields. */
final class Expressions {
    private static final int MAX_INLINED_CALLS = 10_000;

    final Vocabulary vocabulary;
    private final Scope.Globals globals;
    private final Function<String, Typed> fields;
    private final AtomicInteger inlinedCalls;

    Expressions(Scope.Globals globals, Function<String, Typed> fields) {
        this(globals, fields, new AtomicInteger());
    }

    private Expressions(Scope.Globals globals, Function<String, Typed> fields, AtomicInteger inlinedCalls) {
        this.globals = globals;
        this.vocabulary = globals.vocabulary();
        this.fields = fields;
        this.inlinedCalls = inlinedCalls;
    }

    /** Compiles an expression, and converts it to the data type that {@code owner} declares. */
    Typed typed(HasType<?> owner, Expression expression) {
        return compile(expression, owner.getDataType()).as(owner.getOpType());
    }

    /** @param wanted the type to convert to, or null if unknown; fallback values, which have no declared type, take this type too */
    Typed compile(Expression expression, @Nullable DataType wanted) {
        if (expression instanceof FieldRef reference) {
            Typed field = vocabulary.cast(fields.apply(reference.requireField()), wanted);
            return orElse(field, reference.getMapMissingTo(), wanted, reference);
        }
        if (expression instanceof Apply call) {
            return new Calls(this, call, wanted).compile();
        }
        Typed value;
        if (expression instanceof Constant constant) {
            value = constant(constant);
        } else if (expression instanceof NormContinuous norm) {
            value = normalize(norm);
        } else if (expression instanceof NormDiscrete norm) {
            double missing = vocabulary.require(DataType.DOUBLE, norm.getMapMissingTo());
            Typed field = fields.apply(norm.requireField());
            Term indicator = lookUp(field, List.of(norm.requireValue()), new double[] {1}, 0, missing);
            value = new Typed(indicator, DataType.DOUBLE).as(OpType.CATEGORICAL);
        } else if (expression instanceof Discretize bins) {
            value = discretize(bins);
        } else if (expression instanceof MapValues mapping) {
            value = map(mapping);
        } else {
            throw new Unsupported(expression);
        }
        return vocabulary.cast(value, wanted);
    }

    /** Encodes a fallback such as mapMissingTo. JPMML reads an untyped fallback as text, so another type needs a declared type to convert it. */
    double fallback(Typed value, @Nullable Object literal, @Nullable DataType wanted, Expression owner) {
        if (literal != null && wanted == null && value.type() != TypeUtil.getDataType(literal)) {
            throw new Unsupported("a fallback value of another type", owner);
        }
        return vocabulary.require(value.type(), literal);
    }

    Typed orElse(Typed value, @Nullable Object literal, @Nullable DataType wanted, Expression owner) {
        return value.with(Terms.orElse(value.term(), fallback(value, literal, wanted, owner)));
    }

    /** Returns a table look-up: {@code values[i]} for the first key i that equals the field, or {@code otherwise} if no key does. */
    Term lookUp(Typed field, List<Object> keys, double[] values, double otherwise, double missing) {
        Map<Double, Double> table = new HashMap<>();
        for (int i = 0; i < values.length; i++) {
            table.putIfAbsent(vocabulary.require(field.type(), keys.get(i)), values[i]);
        }
        double[] cuts = table.keySet().stream()
                .flatMapToDouble(key -> Arrays.stream(field.oneOf(key).cuts()))
                .toArray();
        return Terms.steps(field.term(), cuts, key -> table.getOrDefault(key, otherwise), missing);
    }

    /** Inlines a call to one of the file's DefineFunction elements. Returns null if the file defines no function of that name. */
    @Nullable
    Typed inline(Apply call, List<Typed> arguments) {
        DefineFunction function = globals.functions().get(call.requireFunction());
        if (function == null) {
            return null;
        }
        List<ParameterField> parameters = function.hasParameterFields() ? function.getParameterFields() : List.of();
        if (parameters.size() != arguments.size() || inlinedCalls.incrementAndGet() > MAX_INLINED_CALLS) {
            throw new Unsupported("this call", call);
        }
        Map<String, Typed> bound = new HashMap<>();
        for (int i = 0; i < parameters.size(); i++) {
            ParameterField parameter = parameters.get(i);
            bound.put(
                    parameter.requireName(),
                    vocabulary.cast(arguments.get(i), parameter.getDataType()).as(parameter.getOpType()));
        }
        Function<String, Typed> byName = name -> Optional.ofNullable(bound.get(name))
                .orElseThrow(() -> new Unsupported("a field that is no parameter", function));
        Typed result = new Expressions(globals, byName, inlinedCalls).typed(function, function.requireExpression());
        return result.with(
                Terms.guard(Failures.of(bound.values().stream().map(Typed::term).toList()), result.term()));
    }

    private Typed constant(Constant constant) {
        boolean empty = constant.getValue() == null || constant.getValue().equals("");
        DataType type = constant.getDataType() != null
                ? constant.getDataType()
                : empty ? DataType.STRING : TypeUtil.getConstantDataType(constant.getValue());
        boolean missing = constant.isMissing() || (empty && type != DataType.STRING);
        Object literal = missing ? null : empty ? "" : constant.getValue();
        return new Typed(Terms.constant(vocabulary.require(Vocabulary.supported(type), literal)), type);
    }

    private Typed normalize(NormContinuous norm) {
        Polyline line = new Polyline(norm, LinearNorm::requireOrig, LinearNorm::requireNorm, Precision.DOUBLE);
        double missing = vocabulary.require(DataType.DOUBLE, norm.getMapMissingTo());
        OutlierTreatmentMethod outliers = norm.getOutlierTreatment();
        Term term = Terms.rowwise(List.of(vocabulary.number(fields.apply(norm.requireField()))), row -> {
            if (Double.isNaN(row[0])) {
                return Absent.isFailed(row[0]) ? row[0] : missing;
            }
            if (line.covers(row[0]) || outliers == OutlierTreatmentMethod.AS_IS) {
                return Absent.checked(line.at(row[0]));
            }
            return outliers == OutlierTreatmentMethod.AS_MISSING_VALUES ? Absent.MISSING : line.nearestEnd(row[0]);
        });
        return new Typed(term, DataType.DOUBLE);
    }

    private Typed discretize(Discretize discretize) {
        DataType type = discretize.getDataType(DataType.STRING);
        List<DiscretizeBin> bins = discretize.hasDiscretizeBins() ? discretize.getDiscretizeBins() : List.of();
        List<Ranges> ranges = bins.stream()
                .map(bin -> Treatments.ranges(bin.requireInterval()))
                .toList();
        double[] values = bins.stream()
                .mapToDouble(bin -> vocabulary.require(type, bin.requireBinValue()))
                .toArray();
        double otherwise = vocabulary.require(type, discretize.getDefaultValue());
        Term term = Terms.steps(
                vocabulary.number(fields.apply(discretize.requireField())),
                ranges.stream()
                        .flatMapToDouble(range -> Arrays.stream(range.cuts()))
                        .toArray(),
                // Where bins overlap, JPMML takes the last.
                value -> IntStream.range(0, values.length)
                        .filter(bin -> ranges.get(bin).contains(value))
                        .mapToDouble(bin -> values[bin])
                        .reduce(otherwise, (earlier, later) -> later),
                vocabulary.require(type, discretize.getMapMissingTo()));
        return new Typed(term, type).as(OpType.CATEGORICAL);
    }

    /** Compiles MapValues. Each key column is one digit of a mixed-radix number, with one extra digit value for keys that the table does not list. */
    private Typed map(MapValues mapping) {
        DataType type = mapping.getDataType(DataType.STRING);
        List<FieldColumnPair> pairs = mapping.getFieldColumnPairs();
        List<Map<String, Object>> rows = Literals.rows(mapping).stream()
                .filter(row -> pairs.stream().allMatch(pair -> row.containsKey(pair.requireColumn())))
                .toList();
        double[] keys = new double[rows.size()];
        Addends number = new Addends(Precision.DOUBLE);
        double place = 1;
        for (FieldColumnPair pair : pairs) {
            Typed field = fields.apply(pair.requireField());
            Map<Double, Integer> digits = new HashMap<>();
            List<Object> cells =
                    rows.stream().map(row -> row.get(pair.requireColumn())).toList();
            double[] column = cells.stream()
                    .mapToDouble(cell ->
                            digits.computeIfAbsent(vocabulary.require(field.type(), cell), unused -> digits.size()))
                    .toArray();
            for (int row = 0; row < keys.length; row++) {
                keys[row] += place * column[row];
            }
            number.add(lookUp(field, cells, column, digits.size(), Absent.MISSING), place);
            place *= digits.size() + 1;
        }
        double[] values = rows.stream()
                .mapToDouble(row -> vocabulary.require(type, row.get(mapping.requireOutputColumn())))
                .toArray();
        if (place > 0x1p53) {
            throw new Unsupported("a table with this many columns and values", mapping);
        }
        if (Arrays.stream(values).anyMatch(Double::isNaN)
                || Arrays.stream(keys).distinct().count() < keys.length) {
            throw new Unsupported("a table with repeated keys or empty cells", mapping);
        }
        Term term = lookUp(
                new Typed(number.sum(), DataType.DOUBLE),
                List.copyOf(Doubles.asList(keys)),
                values,
                vocabulary.require(type, mapping.getDefaultValue()),
                vocabulary.require(type, mapping.getMapMissingTo()));
        return new Typed(term, type).as(OpType.CATEGORICAL);
    }
}
