package dev.shortlist.model.compiler;

import static java.util.Objects.requireNonNullElse;

import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Ranges;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import dev.shortlist.model.pmml.Literals;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import org.dmg.pmml.DataField;
import org.dmg.pmml.DataType;
import org.dmg.pmml.Field;
import org.dmg.pmml.Interval;
import org.dmg.pmml.InvalidValueTreatmentMethod;
import org.dmg.pmml.MiningField;
import org.dmg.pmml.MissingValueTreatmentMethod;
import org.dmg.pmml.OpType;
import org.dmg.pmml.OutlierTreatmentMethod;
import org.dmg.pmml.Value.Property;

/** A MiningField's handling of missing values, invalid values and outliers. */
final class Treatments {
    private Treatments() {}

    /** Whether a nested model takes the field's value unchanged from its parent, with no treatment or op type of its own. */
    static boolean isPlain(Field<?> field, MiningField mining) {
        boolean sameOpType =
                mining.getOpType() == null || (field instanceof DataField && mining.getOpType() == field.getOpType());
        return sameOpType && !Literals.changesValues(mining);
    }

    static Typed apply(Typed raw, Field<?> field, MiningField mining, Vocabulary vocabulary) {
        DataType type = raw.type();
        OpType opType = requireNonNullElse(mining.getOpType(), requireNonNullElse(field.getOpType(), raw.opType()));
        Function<Property, Ranges> listed = property -> raw.oneOf(Literals.listed(field, property).stream()
                .mapToDouble(value -> vocabulary.encode(type, value))
                .toArray());
        boolean closed = !Literals.listed(field, Property.VALID).isEmpty();
        if (!closed && !Literals.intervals(field).isEmpty() && (opType != OpType.CONTINUOUS || !raw.isNumber())) {
            throw new Unsupported("intervals on a category", field);
        }
        Ranges domain = closed
                ? listed.apply(Property.VALID)
                : Literals.intervals(field).stream()
                        .map(Treatments::ranges)
                        .reduce(Ranges::union)
                        .orElse(Ranges.ALL);
        Ranges meansMissing = listed.apply(Property.MISSING);
        Ranges valid = domain.minus(meansMissing).minus(listed.apply(Property.INVALID));

        Object stated = mining.getMissingValueReplacement();
        // A replacement of the wrong type, such as 1.5 for an integer, fails only the rows that need it, as in JPMML.
        double replacement = stated != null && Literals.parse(type, stated) == null
                ? Absent.FAILED
                : vocabulary.require(type, stated);
        double onMissing = mining.getMissingValueTreatment() == MissingValueTreatmentMethod.RETURN_INVALID
                ? Absent.FAILED
                : replacement;
        InvalidValueTreatmentMethod treatment = mining.getInvalidValueTreatment();
        boolean refuses = treatment == InvalidValueTreatmentMethod.RETURN_INVALID;
        boolean letsThrough = !refuses
                && treatment != InvalidValueTreatmentMethod.AS_MISSING
                && mining.getInvalidValueReplacement() == null;
        double onInvalid = refuses
                ? Absent.FAILED
                : treatment == InvalidValueTreatmentMethod.AS_MISSING
                        ? replacement
                        : vocabulary.require(type, mining.getInvalidValueReplacement());
        boolean anyInvalid = !valid.union(meansMissing).complement().isEmpty();

        boolean clips = mining.getOutlierTreatment() != OutlierTreatmentMethod.AS_IS;
        if (clips
                && (opType != OpType.CONTINUOUS
                        || !raw.isNumber()
                        || (mining.getLowValue() == null && mining.getHighValue() == null))) {
            throw new Unsupported("this outlier treatment", mining);
        }
        double low = clips && mining.getLowValue() != null
                ? vocabulary.require(type, mining.getLowValue())
                : Double.NEGATIVE_INFINITY;
        double high = clips && mining.getHighValue() != null
                ? vocabulary.require(type, mining.getHighValue())
                : Double.POSITIVE_INFINITY;
        boolean toMissing = mining.getOutlierTreatment() == OutlierTreatmentMethod.AS_MISSING_VALUES;

        Ranges usual = valid.minus(Ranges.atLeast(low).complement()).minus(Ranges.above(high));
        DoubleUnaryOperator unusual = value -> {
            if (valid.contains(value)) {
                return toMissing ? replacement : value < low ? low : high;
            }
            return meansMissing.contains(value) ? onMissing : letsThrough ? value : onInvalid;
        };
        boolean mayFail = raw.term().mayFail()
                || Absent.isFailed(onMissing)
                || Absent.isFailed(replacement)
                || (refuses && anyInvalid);
        Term term = usual.complement().isEmpty()
                ? Terms.orElse(raw.term(), onMissing)
                : Terms.keep(raw.term(), usual, unusual, onMissing, mayFail);

        Set<Typed.Trait> traits = EnumSet.noneOf(Typed.Trait.class);
        if (raw.is(Typed.Trait.OPEN) && (!closed || letsThrough)) {
            traits.add(Typed.Trait.OPEN);
        }
        if (letsThrough && anyInvalid) {
            traits.add(Typed.Trait.TAINTED);
        }
        return new Typed(term, type, opType, traits);
    }

    static Ranges ranges(Interval interval) {
        String closure = interval.requireClosure().value();
        Number left = interval.getLeftMargin();
        Number right = interval.getRightMargin();
        Ranges from = left == null
                ? Ranges.ALL
                : closure.startsWith("closed") ? Ranges.atLeast(left.doubleValue()) : Ranges.above(left.doubleValue());
        return right == null
                ? from
                : from.minus(
                        closure.endsWith("Closed")
                                ? Ranges.above(right.doubleValue())
                                : Ranges.atLeast(right.doubleValue()));
    }
}
