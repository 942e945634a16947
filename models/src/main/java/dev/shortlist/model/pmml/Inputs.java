package dev.shortlist.model.pmml;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.shortlist.model.Input;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.dmg.pmml.DataType;
import org.dmg.pmml.Field;
import org.dmg.pmml.Interval;
import org.dmg.pmml.Value.Property;

/** Converts JPMML's input fields to Shortlist's Input records. */
public final class Inputs {
    private Inputs() {}

    public static List<Input> of(Document document, Usage usage) {
        return document.evaluator().getInputFields().stream()
                .filter(field -> usage.readers().containsKey(field.getName()))
                .map(field -> describe(field.getField(), usage))
                .toList();
    }

    private static Input describe(Field<?> field, Usage usage) {
        Input.Type type = type(field.requireDataType());
        List<String> valid = texts(Literals.listed(field, Property.VALID));
        List<String> missing = texts(Literals.listed(field, Property.MISSING));
        List<String> tested = type == Input.Type.TEXT ? texts(usage.mentions(field.requireName())) : List.of();
        List<String> known = Stream.of(valid, missing, texts(Literals.listed(field, Property.INVALID)), tested)
                .flatMap(List::stream)
                .distinct()
                .toList();
        String range = Literals.intervals(field).stream().map(Inputs::describe).collect(joining(" or "));
        return new Input(field.requireName(), type, valid, range.isEmpty() ? null : range, known, missing);
    }

    private static String describe(Interval interval) {
        String closure = interval.requireClosure().value();
        return (closure.startsWith("closed") && interval.getLeftMargin() != null ? "[" : "(")
                + requireNonNullElse(interval.getLeftMargin(), "-infinity") + ", "
                + requireNonNullElse(interval.getRightMargin(), "infinity")
                + (closure.endsWith("Closed") && interval.getRightMargin() != null ? "]" : ")");
    }

    private static Input.Type type(DataType type) {
        return switch (type) {
            case STRING -> Input.Type.TEXT;
            case INTEGER -> Input.Type.INTEGER;
            case FLOAT -> Input.Type.FLOAT;
            case DOUBLE -> Input.Type.DOUBLE;
            case BOOLEAN -> Input.Type.BOOLEAN;
            case TIME, TIME_SECONDS -> Input.Type.TIME;
            default -> type.value().startsWith("dateTime") ? Input.Type.DATE_TIME : Input.Type.DATE;
        };
    }

    private static List<String> texts(Collection<Object> literals) {
        return literals.stream().map(Literals::text).distinct().toList();
    }
}
