package dev.shortlist.model.pmml;

import java.time.DateTimeException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.dmg.pmml.Apply;
import org.dmg.pmml.Array;
import org.dmg.pmml.ComplexValue;
import org.dmg.pmml.Constant;
import org.dmg.pmml.DataType;
import org.dmg.pmml.Discretize;
import org.dmg.pmml.DiscretizeBin;
import org.dmg.pmml.Field;
import org.dmg.pmml.HasContinuousDomain;
import org.dmg.pmml.HasDiscreteDomain;
import org.dmg.pmml.HasValue;
import org.dmg.pmml.InlineTable;
import org.dmg.pmml.Interval;
import org.dmg.pmml.InvalidValueTreatmentMethod;
import org.dmg.pmml.LinearNorm;
import org.dmg.pmml.MapValues;
import org.dmg.pmml.MiningField;
import org.dmg.pmml.NormContinuous;
import org.dmg.pmml.OutlierTreatmentMethod;
import org.dmg.pmml.PMMLObject;
import org.dmg.pmml.SimpleSetPredicate;
import org.jpmml.evaluator.EvaluationException;
import org.jpmml.evaluator.InlineTableUtil;
import org.jpmml.evaluator.TypeUtil;
import org.jspecify.annotations.Nullable;

/** The values written in a PMML file and the parts of its models, read by JPMML's rules. */
public final class Literals {
    private Literals() {}

    /** Parses a literal as the given type. Returns null if the literal is not a value of that type. */
    public static @Nullable Object parse(DataType type, Object literal) {
        try {
            return TypeUtil.parseOrCast(type, literal);
        } catch (IllegalArgumentException | DateTimeException | EvaluationException e) {
            return null;
        }
    }

    /** Whether the field has a treatment of its own for missing, invalid or outlying values. */
    public static boolean changesValues(MiningField field) {
        InvalidValueTreatmentMethod invalid = field.getInvalidValueTreatment();
        return field.getInvalidValueReplacement() != null
                || field.getMissingValueReplacement() != null
                || field.getOutlierTreatment() != OutlierTreatmentMethod.AS_IS
                || (invalid != InvalidValueTreatmentMethod.RETURN_INVALID
                        && invalid != InvalidValueTreatmentMethod.AS_IS);
    }

    public static String text(Object literal) {
        return literal instanceof ComplexValue complex ? complex.toSimpleValue().toString() : literal.toString();
    }

    public static Collection<?> members(SimpleSetPredicate predicate) {
        Array array = predicate.requireArray();
        return array.getValue() instanceof Collection<?> parsed
                ? parsed
                : org.jpmml.evaluator.ArrayUtil.getContent(array);
    }

    /** Returns the values that a field lists with the given property: valid, invalid or missing. */
    public static List<Object> listed(Field<?> field, org.dmg.pmml.Value.Property property) {
        return field instanceof HasDiscreteDomain<?> domain && domain.hasValues()
                ? domain.getValues().stream()
                        .filter(value -> value.getProperty() == property)
                        .map(org.dmg.pmml.Value::requireValue)
                        .toList()
                : List.of();
    }

    public static List<Interval> intervals(Field<?> field) {
        return field instanceof HasContinuousDomain<?> domain && domain.hasIntervals()
                ? domain.getIntervals()
                : List.of();
    }

    /** The cells of a table, row by row. */
    public static Collection<Map<String, Object>> rows(MapValues mapping) {
        InlineTable table = InlineTableUtil.getInlineTable(mapping);
        return table == null
                ? List.of()
                : InlineTableUtil.getContent(table).rowMap().values();
    }

    /** Returns the constants that an element compares its field with, such as thresholds, categories and the edges of bins. */
    static List<Object> comparedWith(PMMLObject reader) {
        Stream<?> values = Stream.empty();
        if (reader instanceof SimpleSetPredicate predicate) {
            values = members(predicate).stream();
        } else if (reader instanceof HasValue<?> test) {
            values = Stream.of(test.getValue());
        } else if (reader instanceof NormContinuous norm) {
            values = norm.requireLinearNorms().stream().map(LinearNorm::getOrig);
        } else if (reader instanceof Discretize bins && bins.hasDiscretizeBins()) {
            values = bins.getDiscretizeBins().stream()
                    .map(DiscretizeBin::requireInterval)
                    .flatMap(Literals::margins);
        } else if (reader instanceof Apply call && call.hasExpressions()) {
            values = call.getExpressions().stream()
                    .filter(Constant.class::isInstance)
                    .map(constant -> ((Constant) constant).getValue());
        } else if (reader instanceof org.dmg.pmml.naive_bayes.BayesInput counts && counts.hasPairCounts()) {
            values = counts.getPairCounts().stream().map(org.dmg.pmml.naive_bayes.PairCounts::getValue);
        }
        return values.filter(Objects::nonNull).map(Object.class::cast).toList();
    }

    static Stream<Number> margins(Interval interval) {
        return Stream.of(interval.getLeftMargin(), interval.getRightMargin()).filter(Objects::nonNull);
    }
}
