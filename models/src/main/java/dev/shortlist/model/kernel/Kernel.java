package dev.shortlist.model.kernel;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The steps that compute a list of terms (columns of doubles) over a batch of rows. A kernel is immutable and shared;
 * each thread binds it to its own columns. Only the terms that the results need are computed, and a column is reused
 * once its last reader has run.
 */
public final class Kernel {
    /** One step of the kernel. Given each term's column, {@code binder} returns the code that computes {@code outputs} for a number of rows. */
    private record Step(
            List<? extends Term> outputs,
            List<Term> arguments,
            BiFunction<Function<Term, double[]>, @Nullable Object[][], IntConsumer> binder) {}

    private final List<Term> results;
    private final List<Step> steps = new ArrayList<>();
    private final Map<Term, Integer> slots = new HashMap<>();
    private final Map<Term, Term.TreeSum> asSums = new HashMap<>();
    private int slotCount;

    public Kernel(List<Term> results) {
        this.results = List.copyOf(results);
        List<Term> order = order(results);
        Map<List<Tree>, List<Term.TreeSum>> forests = new HashMap<>();
        for (Term term : order) {
            if (term instanceof Term.Computed computed) {
                steps.add(new Step(List.of(term), term.arguments(), (columns, texts) -> {
                    Operation operation = computed.operation.bind(texts);
                    double[][] arguments =
                            computed.arguments().stream().map(columns).toArray(double[][]::new);
                    double[] result = columns.apply(computed);
                    return rows -> operation.apply(arguments, result, rows);
                }));
            } else if (Terms.constantValue(term).isPresent()) {
                double value = Terms.constantValue(term).getAsDouble();
                steps.add(new Step(List.of(term), List.of(), (columns, texts) -> {
                    double[] result = columns.apply(term);
                    return rows -> Arrays.fill(result, 0, rows, value);
                }));
            } else if (!(term instanceof Term.Input)) {
                addToForest(term, forests);
            }
        }
        allocate();
    }

    private void addToForest(Term term, Map<List<Tree>, List<Term.TreeSum>> forests) {
        Term.TreeSum sum = term instanceof Term.TreeSum given
                ? given
                : new Term.TreeSum(List.of((Term.Leaves) term), Precision.DOUBLE, Terms.Absence.FIRST);
        asSums.put(term, sum);
        forests.computeIfAbsent(sum.parts.stream().map(part -> part.tree).toList(), trees -> {
                    List<Term.TreeSum> sums = new ArrayList<>();
                    // The forest is built at the first binding, when every sum over these trees has joined the list.
                    Supplier<Forest> forest = Suppliers.memoize(() -> new Forest(sums));
                    steps.add(new Step(
                            sums,
                            term.arguments(),
                            (columns, texts) -> forest.get().bind(columns)));
                    return sums;
                })
                .add(sum);
    }

    /** Sorts terms topologically, arguments first. Avoids recursion, because a chain of terms can be as long as the model has inputs. */
    private static List<Term> order(List<Term> results) {
        Set<Term> ordered = new LinkedHashSet<>();
        Set<Term> opened = new HashSet<>();
        Deque<Term> stack = new ArrayDeque<>(results);
        while (!stack.isEmpty()) {
            if (opened.add(stack.peek())) {
                Lists.reverse(stack.element().arguments()).stream()
                        .filter(argument -> !ordered.contains(argument))
                        .forEach(stack::push);
            } else {
                ordered.add(stack.pop());
            }
        }
        return List.copyOf(ordered);
    }

    private void allocate() {
        Map<Term, Step> lastReader = new HashMap<>();
        steps.forEach(step -> step.arguments.forEach(argument -> lastReader.put(stored(argument), step)));
        results.forEach(result -> lastReader.remove(stored(result)));
        Deque<Integer> free = new ArrayDeque<>();
        for (Step step : steps) {
            step.outputs.forEach(output -> slots.put(output, free.isEmpty() ? slotCount++ : free.pop()));
            for (Term argument : step.arguments) {
                if (lastReader.remove(stored(argument), step) && !(argument instanceof Term.Input)) {
                    free.push(requireNonNull(slots.get(stored(argument))));
                }
            }
        }
    }

    private Term stored(Term term) {
        Term sum = asSums.get(term);
        return sum == null ? term : sum;
    }

    /** Binds the kernel to one thread's input columns, each {@code capacity} long. */
    public Bound bind(double[][] inputs, @Nullable Object[][] texts, int capacity) {
        double[][] scratch = new double[slotCount][capacity];
        Map<Term, double[]> known = new HashMap<>();
        Function<Term, double[]> locate = term -> term instanceof Term.Input input
                ? inputs[input.index]
                : scratch[requireNonNull(slots.get(stored(term)))];
        Function<Term, double[]> columns = term -> known.computeIfAbsent(term, locate);
        return new Bound(
                steps.stream().map(step -> step.binder.apply(columns, texts)).toList(),
                results.stream().map(columns).toList());
    }

    /** A compiled model's steps, attached to one thread's input and result arrays. */
    public record Bound(List<IntConsumer> steps, List<double[]> results) {
        public void run(int rows) {
            for (IntConsumer step : steps) {
                step.accept(rows);
            }
        }
    }
}
