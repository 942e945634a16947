package dev.shortlist.model.compiler;

import dev.shortlist.Names;
import dev.shortlist.model.Engine;
import dev.shortlist.model.Input;
import dev.shortlist.model.Result;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Kernel;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import dev.shortlist.model.pmml.Document;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.dmg.pmml.DataType;
import org.jpmml.model.PMMLException;
import org.jspecify.annotations.Nullable;

/** Scores whole batches with a kernel, a fixed list of operations on columns of numbers. No source code is generated, so nothing in a PMML file is ever run as code. */
public final class CompiledEngine implements Engine {
    private final Vocabulary vocabulary;
    private final Set<String> delegated;
    private final List<DataType> keptTypes;

    /** The positions of the inputs whose values the model can reject as invalid. */
    private final int[] checkedInputs;

    /** The kernel's result columns are the score, then the kept results, then the checked inputs. */
    private final Kernel kernel;

    private CompiledEngine(Document document, List<Input> inputs, Scorer.Request request) {
        Scope scope = new Scope(
                Scope.Globals.of(document, inputs.stream().map(Input::name).toList()), document.model(), null);
        vocabulary = scope.vocabulary;
        delegated = scope.globals.delegated();
        List<Term> prepared =
                inputs.stream().map(input -> scope.field(input.name()).term()).toList();
        Models.Compiled model = Models.compile(document.model(), scope);
        List<Typed> kept = request.kept().stream()
                .map(result -> result(model, result, scope))
                .toList();
        keptTypes = kept.stream().map(Typed::type).toList();
        checkedInputs = IntStream.range(0, inputs.size())
                .filter(input -> prepared.get(input).mayFail())
                .toArray();
        List<Term> results =
                new ArrayList<>(List.of(result(model, request.score(), scope).term()));
        kept.forEach(value -> results.add(value.term()));
        Arrays.stream(checkedInputs).forEach(input -> results.add(prepared.get(input)));
        kernel = new Kernel(results);
    }

    /** @throws Unsupported if the model has markup that the compiler does not understand */
    public static CompiledEngine compile(Document document, List<Input> inputs, Scorer.Request request) {
        try {
            return new CompiledEngine(document, inputs, request);
        } catch (PMMLException e) {
            throw new Unsupported("incomplete markup (" + e.getMessage() + ")");
        }
    }

    private static Typed result(Models.Compiled model, Result result, Scope scope) {
        Prediction prediction = model.prediction();
        Typed value = switch (result.kind()) {
            case TARGET -> prediction.value();
            case PROBABILITY -> {
                double label = scope.vocabulary.require(prediction.value().type(), result.name());
                yield new Typed(prediction.probability(label), DataType.DOUBLE);
            }
            case PREDICTED -> {
                double label = scope.vocabulary.require(prediction.value().type(), result.name());
                yield new Typed(
                        Terms.map(prediction.value().term(), predicted -> predicted == label ? 1 : 0), DataType.DOUBLE);
            }
            case AFFINITY -> new Typed(prediction.ofWinner(), DataType.DOUBLE);
            case OUTPUT ->
                Optional.ofNullable(model.outputs().get(result.name()))
                        .map(Supplier::get)
                        .orElse(null);
        };
        if (value == null || value.is(Typed.Trait.OPEN) || value.is(Typed.Trait.MIXED) || value.isMoment()) {
            throw new Unsupported("the output " + Names.quote(result.name()));
        }
        return value;
    }

    /** Returns the names of the derived fields that were not compiled, and that JPMML evaluates instead. */
    public List<String> delegatedFields() {
        return List.copyOf(delegated);
    }

    @Override
    public double code(int input, String text) {
        return vocabulary.code(text);
    }

    @Override
    public Session open(double[][] numbers, @Nullable Object[][] objects, int capacity) {
        Kernel.Bound bound = kernel.bind(numbers, objects, capacity);
        double[] scores = bound.results().get(0);
        int[] invalid = new int[capacity];
        return new Session() {
            @Override
            public void evaluate(int rows) {
                bound.run(rows);
                Arrays.fill(invalid, 0, rows, ALL_VALID);
                for (int i = checkedInputs.length - 1; i >= 0; i--) {
                    double[] values = bound.results().get(1 + keptTypes.size() + i);
                    for (int row = 0; row < rows; row++) {
                        if (Absent.isFailed(values[row])) {
                            invalid[row] = checkedInputs[i];
                        }
                    }
                }
            }

            @Override
            public int invalidInput(int row) {
                return invalid[row];
            }

            @Override
            public double score(int row) {
                return scores[row];
            }

            @Override
            public @Nullable Object kept(int index, int row) {
                DataType type = keptTypes.get(index);
                return vocabulary.decode(
                        type == DataType.FLOAT ? DataType.DOUBLE : type,
                        bound.results().get(1 + index)[row] + 0.0);
            }
        };
    }
}
