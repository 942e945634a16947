package dev.shortlist.model.compiler;

import dev.shortlist.Names;
import dev.shortlist.model.Moments;
import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import dev.shortlist.model.pmml.Literals;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;
import org.dmg.pmml.DataType;
import org.jpmml.evaluator.TypeUtil;
import org.jpmml.model.temporals.DateTime;
import org.jspecify.annotations.Nullable;

/** Turns a model's values into doubles and back, and converts between their types as JPMML does. */
final class Vocabulary {
    /** The code of any text that the model does not mention. */
    static final double UNSEEN = -1;

    private final Map<String, Integer> codes = new HashMap<>();
    private final List<String> texts = new ArrayList<>();

    /** Returns the code of a text, or UNSEEN. The text is not added to the vocabulary. */
    double code(String text) {
        Integer code = codes.get(text);
        return code == null ? UNSEEN : code;
    }

    /** Encodes a literal as the given type, adding new text to the vocabulary. Returns MISSING for null, and FAILED if the literal does not parse. */
    double encode(DataType type, @Nullable Object literal) {
        if (literal == null) {
            return Absent.MISSING;
        }
        Object value = Literals.parse(supported(type), literal);
        if (value instanceof String text) {
            return codes.computeIfAbsent(text, unused -> {
                texts.add(text);
                return texts.size() - 1;
            });
        }
        return lookUp(value);
    }

    /** Encodes a value from JPMML without adding text to the vocabulary. Returns FAILED if the kernel does not support the value's type. */
    double lookUp(@Nullable Object value) {
        if (value instanceof String text) {
            return code(text);
        } else if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        } else if (value instanceof org.jpmml.model.temporals.Date day) {
            return Moments.of(day.getDate());
        } else if (value instanceof DateTime moment) {
            return Moments.of(moment.getDateTime());
        } else if (value instanceof org.jpmml.model.temporals.Time time) {
            return Moments.of(time.getTime());
        }
        return value instanceof Number number ? Absent.checked(number.doubleValue()) : Absent.FAILED;
    }

    /** Encodes a literal, and throws Unsupported if it does not parse or is NaN. JPMML treats NaN as a value, but the kernel uses NaN for absence. */
    double require(DataType type, @Nullable Object literal) {
        double value = encode(type, literal);
        if (Absent.isFailed(value)) {
            throw new Unsupported(Names.quote(String.valueOf(literal)) + " as a value of type " + type.value());
        }
        return value;
    }

    @Nullable
    Object decode(DataType type, double value) {
        if (Double.isNaN(value)) {
            return null;
        }
        return switch (type) {
            case STRING -> texts.get((int) value);
            case DATE -> new org.jpmml.model.temporals.Date(LocalDate.ofEpochDay((long) value));
            case DATE_TIME -> new DateTime(Moments.dateTime(value));
            case TIME ->
                new org.jpmml.model.temporals.Time(Moments.dateTime(value).toLocalTime());
            default -> TypeUtil.cast(type, value);
        };
    }

    Typed cast(Typed value, @Nullable DataType type) {
        if (type == null || (type == value.type() && !value.is(Typed.Trait.MIXED))) {
            return value;
        }
        return new Typed(convert(value, supported(type)), type, value.opType(), Set.of());
    }

    /** Converts a value for use as a number: booleans count as 0 and 1, and text is parsed. */
    Term number(Typed value) {
        return value.type() == DataType.STRING || value.isMoment() ? convert(value, DataType.DOUBLE) : value.term();
    }

    private Term convert(Typed value, DataType type) {
        OptionalDouble constant = Terms.constantValue(value.term());
        if (constant.isPresent() && !Double.isNaN(constant.getAsDouble())) {
            return Terms.constant(encode(type, decode(value.type(), constant.getAsDouble())));
        }
        if (value.is(Typed.Trait.OPEN)
                || value.isMoment()
                || (type == DataType.STRING && (value.is(Typed.Trait.MIXED) || value.isNumber()))) {
            throw new Unsupported("the conversion of any " + value.type().value() + " to " + type.value());
        }
        if (value.type() == DataType.STRING || type == DataType.STRING) {
            double[] table = IntStream.range(0, type == DataType.STRING ? 2 : texts.size())
                    .mapToDouble(code -> encode(type, decode(value.type(), code)))
                    .toArray();
            return Terms.map(value.term(), code -> table[(int) code]);
        }
        return convertNumber(value.term(), type);
    }

    /** Converts a number to the given type. FLOAT rounds; INTEGER fails unless the number is a 32-bit integer, and BOOLEAN unless it is 0 or 1. */
    static Term convertNumber(Term number, DataType type) {
        return switch (type) {
            case DOUBLE -> number;
            case FLOAT -> Terms.toFloat(number);
            case INTEGER -> Terms.map(number, value -> value == (int) value ? value : Double.NaN);
            case BOOLEAN -> Terms.map(number, value -> value == 0 || value == 1 ? value : Double.NaN);
            default -> throw new Unsupported("a number as a value of type " + type.value());
        };
    }

    static DataType supported(DataType type) {
        return switch (type) {
            case STRING, INTEGER, FLOAT, DOUBLE, BOOLEAN, DATE, DATE_TIME, TIME -> type;
            default -> throw new Unsupported("values of type " + type.value());
        };
    }
}
