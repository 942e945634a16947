package dev.shortlist.model.pmml;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.shortlist.Names;
import dev.shortlist.Problems;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dmg.pmml.Apply;
import org.dmg.pmml.Constant;
import org.dmg.pmml.DataType;
import org.dmg.pmml.DefineFunction;
import org.dmg.pmml.Expression;
import org.dmg.pmml.Field;
import org.dmg.pmml.OpType;
import org.dmg.pmml.PMMLObject;
import org.dmg.pmml.SimplePredicate;
import org.dmg.pmml.tree.TreeModel;
import org.jpmml.evaluator.FunctionRegistry;
import org.jpmml.evaluator.visitors.UnsupportedMarkupInspector;
import org.jpmml.model.UnsupportedMarkupException;

/** Finds, at load time, the faults that JPMML would report only when some row reaches the faulty branch. */
public final class MarkupCheck {
    private static final int MAX_NESTING = 200;
    private static final int MAX_REPORTED = 10;
    private static final int MAX_EXPANDED_TERMS = 100_000;
    private static final Pattern LIBRARY_FUNCTION = Pattern.compile("org\\.jpmml\\.evaluator\\.functions\\.\\w+|[^.]+");

    private final Usage usage;
    private final Map<String, String> faults = new LinkedHashMap<>();
    private final Map<PMMLObject, Integer> heights = new HashMap<>();
    private final Map<Expression, Double> sizes = new HashMap<>();

    private MarkupCheck(Usage usage) {
        this.usage = usage;
    }

    public static void check(PmmlFile file, Usage usage) {
        new UnsupportedMarkupInspector() {
            @Override
            protected void report(UnsupportedMarkupException unsupported) {
                if (!(unsupported.getContext() instanceof TreeModel tree && BranchingTree.branches(tree))) {
                    super.report(unsupported);
                }
            }
        }.applyTo(file.model());
        MarkupCheck check = new MarkupCheck(usage);
        usage.readers().asMap().forEach(check::checkReaders);
        usage.calls().forEach(check::checkCall);
        check.height(file.model(), Sets.newIdentityHashSet());
        // Check sizes only if there are no faults so far, because a recursive function would expand forever.
        if (check.faults.isEmpty()) {
            usage.calls().stream()
                    .filter(call -> check.expandedSize(call) > MAX_EXPANDED_TERMS)
                    .forEach(call -> check.fault(
                            call,
                            "with its functions written out, it has more than the limit of " + MAX_EXPANDED_TERMS
                                    + " terms"));
        }
        Problems problems = new Problems();
        check.faults.values().stream().limit(MAX_REPORTED).forEach(problems::add);
        problems.throwIfAny();
    }

    private void checkReaders(String name, Collection<PMMLObject> readers) {
        List<Field<?>> fields = usage.declarations(name);
        if (fields.isEmpty()) {
            fault(readers.iterator().next(), "the field " + Names.quote(name) + " is not defined");
            return;
        }
        boolean unordered = fields.stream()
                        .allMatch(field ->
                                field.getOpType() == OpType.CATEGORICAL && field.getDataType() != DataType.BOOLEAN)
                && usage.miningFields(name).stream()
                        .allMatch(field -> field.getOpType() == null || field.getOpType() == OpType.CATEGORICAL);
        List<DataType> types = fields.stream().map(Field::getDataType).toList();
        List<DataType> thresholdTypes = types.stream()
                .map(type -> type == DataType.INTEGER || type == DataType.BOOLEAN ? DataType.DOUBLE : type)
                .toList();
        for (SimplePredicate predicate : Iterables.filter(readers, SimplePredicate.class)) {
            switch (predicate.requireOperator()) {
                case IS_MISSING, IS_NOT_MISSING -> {}
                case EQUAL, NOT_EQUAL -> checkValue(predicate, types);
                default -> {
                    if (unordered) {
                        fault(
                                predicate,
                                Names.quote(name) + " is categorical, so it cannot be tested with "
                                        + predicate.getOperator().value());
                    }
                    checkValue(predicate, thresholdTypes);
                }
            }
        }
    }

    private void checkValue(SimplePredicate predicate, List<DataType> types) {
        Object value = predicate.requireValue();
        if (types.stream().noneMatch(type -> type == null || Literals.parse(type, value) != null)) {
            fault(
                    predicate,
                    Names.quote(value.toString()) + " is not a value of " + Names.quote(predicate.requireField())
                            + ", whose type is " + types.get(0).value());
        }
    }

    /** Checks a call's constants, and that its function is built in or defined in the file. JPMML would load any other name as a Java class. */
    private void checkCall(Apply call) {
        String name = call.requireFunction();
        if (usage.function(name).isEmpty()
                && !(LIBRARY_FUNCTION.matcher(name).matches() && FunctionRegistry.getFunction(name) != null)) {
            fault(
                    call,
                    "the function " + Names.quote(name) + " is neither in the PMML standard nor defined in the file");
        }
        for (Expression operand : call.hasExpressions() ? call.getExpressions() : List.<Expression>of()) {
            if (operand instanceof Constant constant
                    && constant.getDataType() != null
                    && !constant.isMissing()
                    && !Objects.toString(constant.getValue(), "").isBlank()
                    && Literals.parse(constant.getDataType(), constant.getValue()) == null) {
                fault(
                        constant,
                        Names.quote(constant.getValue().toString()) + " is not a value of type "
                                + constant.getDataType().value());
            }
        }
    }

    private int height(PMMLObject element, Set<PMMLObject> path) {
        Integer known = heights.get(element);
        if (known != null) {
            return known;
        }
        if (path.size() > MAX_NESTING || !path.add(element)) {
            fault(
                    element,
                    path.contains(element)
                            ? "it is defined in terms of itself"
                            : "definitions nest deeper than the limit of " + MAX_NESTING);
            return 0;
        }
        int height = 1
                + usage.dependencies().get(element).stream()
                        .mapToInt(used -> height(used, path))
                        .max()
                        .orElse(0);
        if (height > MAX_NESTING) {
            fault(element, "definitions nest deeper than the limit of " + MAX_NESTING);
        }
        path.remove(element);
        heights.put(element, height);
        return height;
    }

    /** Counts an expression's terms with all functions inlined. The count can grow exponentially, as when each function calls the next one twice. */
    private double expandedSize(Expression expression) {
        if (expression instanceof Apply call && !sizes.containsKey(call)) {
            Stream<Expression> body =
                    usage.function(call.requireFunction()).stream().map(DefineFunction::requireExpression);
            Stream<Expression> parts = Stream.concat(call.getExpressions().stream(), body);
            sizes.put(call, 1 + parts.mapToDouble(this::expandedSize).sum());
        }
        return sizes.getOrDefault(expression, 1.0);
    }

    private void fault(PMMLObject element, String cause) {
        faults.putIfAbsent(cause, Faults.message(element, cause));
    }
}
