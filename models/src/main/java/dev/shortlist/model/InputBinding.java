package dev.shortlist.model;

import static dev.shortlist.Texts.formatted;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.primitives.Doubles;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Problem;
import dev.shortlist.Problems;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.text.TextFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the column for each input of a model before any row is read, and reports all unmatched inputs in one error. */
public final class InputBinding {
    /** At most 20 unmatched inputs are described, since each suggestion of a similar name scans all the columns. */
    private static final int MAX_REPORTED = 20;

    private InputBinding() {}

    /** Returns each input's column: the column that {@code map} names, else the column of the same name, else the only match ignoring case and spacing. */
    public static List<String> bind(List<Input> inputs, Map<String, String> map, Columns offered, String model) {
        return bind(inputs, map, offered, model, List.of());
    }

    /**
     * @param model how messages refer to the model, such as "Model churn@3"
     * @param otherModels the workspace's models, one of which a formula's missing column may have been meant to name
     */
    public static List<String> bind(
            List<Input> inputs, Map<String, String> map, Columns offered, String model, List<String> otherModels) {
        Set<String> names = inputs.stream().map(Input::name).collect(Collectors.toSet());
        ListMultimap<String, String> inputsByFold = Multimaps.index(names, Names::fold);
        ListMultimap<String, String> columnsByFold = Multimaps.index(offered.names(), Names::fold);
        Map<String, String> mapped = new HashMap<>();
        // A segment's map serves many models, so an entry that this one does not need is no mistake.
        map.forEach((field, column) -> Optional.of(Names.matches(field, inputsByFold.get(Names.fold(field))))
                .filter(found -> found.size() == 1)
                .ifPresent(found -> mapped.put(found.get(0), column)));

        Problems problems = new Problems();
        List<String> columns = new ArrayList<>();
        int unbound = 0;
        // Only one message lists the source's columns: that of the first input for which no column has a similar name.
        String columnList = " Its columns are: " + Names.list(offered.names()) + ".";
        for (Input input : inputs) {
            String wanted = mapped.getOrDefault(input.name(), input.name());
            Predicate<String> isFree =
                    column -> mapped.containsKey(input.name()) || column.equals(wanted) || !names.contains(column);
            List<String> similar = columnsByFold.get(Names.fold(wanted));
            List<String> found =
                    Names.matches(wanted, similar.stream().filter(isFree).toList());
            if (found.size() == 1) {
                columns.add(found.get(0));
                problems.check(
                        () -> checkType(input, found.get(0), offered.sqlType().apply(found.get(0)), model));
            } else if (++unbound <= MAX_REPORTED) {
                // The columns of other inputs are not suggested, unless they differ only in case or spacing.
                List<String> free = offered.names().stream()
                        .filter(isFree.or(similar::contains))
                        .toList();
                if (mapped.containsKey(input.name())) {
                    problems.check(() -> Columns.find(offered.title(), wanted, offered.names()));
                } else {
                    Optional<String> nearest = found.stream().findFirst().or(() -> Names.nearest(input.name(), free));
                    String trouble = found.isEmpty()
                            ? "has no such column."
                                    + nearest.map(name -> " Did you mean " + Names.quote(name) + "?")
                                            .orElse(columnList) + modelHint(input, otherModels)
                            : "has several that it could be: " + Names.list(found) + ".";
                    if (nearest.isEmpty()) {
                        columnList = "";
                    }
                    problems.add(Problem.of(Message.of(
                            model + " needs " + Names.quote(input.name()) + ", and " + offered.title() + " " + trouble
                                    + " Map it with ",
                            Remedy.map(input.name(), nearest.orElse("COLUMN")))));
                }
            }
        }
        if (unbound > MAX_REPORTED) {
            problems.add(formatted("%s has %,d more inputs with no column.", model, unbound - MAX_REPORTED));
        }
        problems.throwIfAny();
        return columns;
    }

    private static String modelHint(Input input, List<String> otherModels) {
        return Names.nearest(input.name(), otherModels)
                .map(name -> " If you meant the model " + Names.quote(name) + ", add the formula again with that name.")
                .orElse("");
    }

    private static void checkType(Input input, String column, String sqlType, String model) {
        boolean labels = input.type() == Input.Type.TEXT && !input.validValues().isEmpty();
        List<String> valid = input.validValues().stream().map(String::strip).toList();
        boolean fits = switch (sqlType.replaceFirst("(?s)\\W.*", "")) {
            case "string", "varchar", "char", "void" -> true;
            case "date", "timestamp", "timestamp_ntz" -> !input.type().isNumber() && input.type() != Input.Type.BOOLEAN;
            case "tinyint", "smallint", "int", "bigint", "float", "double", "decimal" ->
                !labels || valid.stream().anyMatch(value -> Doubles.tryParse(value) != null);
            case "boolean" -> !labels || valid.stream().anyMatch(value -> TextFormat.flag(value) != null);
            default -> false;
        };
        if (!fits) {
            throw ShortlistException.invalid(model + " needs " + Names.quote(input.name()) + " to be "
                    + (labels ? "one of " + Names.list(input.validValues()) : "of type " + input.type())
                    + ", and the column " + Names.quote(column) + " holds " + sqlType
                    + ". Map another column, or convert this column with a query.");
        }
    }
}
