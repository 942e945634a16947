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

    /** Looks text up without learning it. */
    double code(String text) {
        Integer code = codes.get(text);
        return code == null ? UNSEEN : code;
    }

    /** The literal in that type; missing for null, and failed if it is not one. */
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

    /** A value of JPMML's, without learning a text; failed if it is of no type that the kernel has. */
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

    /** A literal that JPMML would hold as it is; so a NaN, which there is a value of a kind, will not do. */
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

    /** The value where a number is needed: flags count as 0 and 1, and text is parsed. */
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

    /** Rounds a number to a float, and fails one that is not the integer or flag that it should be. */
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
