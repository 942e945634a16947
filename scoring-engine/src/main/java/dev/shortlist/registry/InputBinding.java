package dev.shortlist.registry;

import com.google.common.primitives.Doubles;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Problems;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Input;
import dev.shortlist.source.Table;
import dev.shortlist.text.TextFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;

/** Finds the column for each input of a model before any row is read, and reports all that have none together. */
public final class InputBinding {
    private InputBinding() {}

    /**
     * By input: the column that {@code map} names, else the one of the same name, else the only one whose name differs
     * in case and spacing.
     */
    public static List<String> bind(List<Input> inputs, Map<String, String> map, Table table, String model) {
        Problems problems = new Problems();
        List<String> names = inputs.stream().map(Input::name).distinct().toList();
        Map<String, String> mapped = new HashMap<>();
        // A segment's map serves many models, so an entry that this one does not need is no mistake.
        map.forEach((field, column) -> Optional.of(Names.matches(field, names))
                .filter(found -> found.size() == 1)
                .ifPresent(found -> mapped.put(found.get(0), column)));
        List<String> columns = new ArrayList<>();
        for (Input input : inputs) {
            problems.check(() -> {
                String column = mapped.containsKey(input.name())
                        ? table.column(mapped.get(input.name()))
                        : byName(input, names, table, model);
                checkType(input, column, table.type(column), model);
                columns.add(column);
            });
        }
        problems.throwIfAny();
        return columns;
    }

    private static String byName(Input input, List<String> inputs, Table table, String model) {
        List<String> others = table.columns().stream()
                .filter(column -> column.equals(input.name()) || !inputs.contains(column))
                .toList();
        List<String> found = Names.matches(input.name(), others);
        if (found.size() == 1) {
            return found.get(0);
        }
        Optional<String> nearest = found.stream().findFirst().or(() -> Names.nearest(input.name(), others));
        String trouble = found.isEmpty()
                ? "has no such column."
                        + nearest.map(name -> " Did you mean " + Names.quote(name) + "?")
                                .orElse(" Its columns are: " + Names.list(table.columns()) + ".")
                : "has several that it could be: " + Names.list(found) + ".";
        throw ShortlistException.invalid(Message.of("Model " + model + " needs " + Names.quote(input.name()) + ", and "
                        + table.title() + " " + trouble + " Map it with ")
                .then(Remedy.map(input.name(), nearest.orElse("COLUMN")))
                .then("."));
    }

    private static void checkType(Input input, String column, DataType type, String model) {
        boolean dated = type instanceof DatetimeType;
        boolean labels = input.type() == Input.Type.TEXT && !input.validValues().isEmpty();
        boolean fits = type instanceof StringType
                || type instanceof NullType
                || (dated && !input.type().isNumber() && input.type() != Input.Type.BOOLEAN)
                || (type instanceof NumericType
                        && (!labels
                                || input.validValues().stream()
                                        .anyMatch(value -> Doubles.tryParse(value.strip()) != null)))
                || (type instanceof BooleanType
                        && (!labels
                                || input.validValues().stream()
                                        .anyMatch(value -> TextFormat.flag(value.strip()) != null)));
        if (!fits) {
            throw ShortlistException.invalid("Model " + model + " needs " + Names.quote(input.name()) + " to be "
                    + (labels ? "one of " + Names.list(input.validValues()) : "of type " + input.type())
                    + ", and the column " + Names.quote(column) + " holds " + type.simpleString()
                    + ". Map another column, or convert it in a source with a query.");
        }
    }
}
