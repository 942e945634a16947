package dev.shortlist.model.compiler;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import dev.shortlist.model.pmml.ModelParts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.dmg.pmml.DataType;
import org.dmg.pmml.DerivedField;
import org.dmg.pmml.MiningFunction;
import org.dmg.pmml.Model;
import org.dmg.pmml.OutputField;
import org.dmg.pmml.ResultFeature;
import org.dmg.pmml.True;
import org.dmg.pmml.clustering.ClusteringModel;
import org.dmg.pmml.general_regression.GeneralRegressionModel;
import org.dmg.pmml.mining.MiningModel;
import org.dmg.pmml.mining.Segment;
import org.dmg.pmml.mining.Segmentation;
import org.dmg.pmml.mining.Segmentation.MissingPredictionTreatment;
import org.dmg.pmml.naive_bayes.NaiveBayesModel;
import org.dmg.pmml.neural_network.NeuralNetwork;
import org.dmg.pmml.regression.RegressionModel;
import org.dmg.pmml.scorecard.Scorecard;
import org.dmg.pmml.tree.TreeModel;

/** Compiles a model of any kind with its output fields, and the MiningModels that chain or choose other models. */
final class Models {
    /**
     * @param outputs the output fields by name, each compiled on demand; an output is absent in rows without a
     *     prediction
     * @param members the prediction of each segment by its id, if the model is an ensemble that combines all its
     *     segments
     */
    record Compiled(Prediction prediction, Map<String, Supplier<Typed>> outputs, Map<String, Prediction> members) {
        Compiled(Prediction prediction, Map<String, Supplier<Typed>> outputs) {
            this(prediction, outputs, Map.of());
        }
    }

    private Models() {}

    static Compiled compile(Model model, Scope scope) {
        MiningFunction function = model.requireMiningFunction();
        if (function != MiningFunction.REGRESSION
                && function != MiningFunction.CLASSIFICATION
                && !(model instanceof ClusteringModel)) {
            throw new Unsupported(model);
        }
        Compiled inner = model instanceof MiningModel ensemble
                ? segments(ensemble, scope)
                : new Compiled(single(model, scope), Map.of());
        return withOutputs(inner, model, scope);
    }

    private static Prediction single(Model model, Scope scope) {
        if (model instanceof TreeModel tree) {
            return Trees.compile(tree, scope);
        } else if (model instanceof RegressionModel regression) {
            return Regressions.compile(regression, scope);
        } else if (model instanceof GeneralRegressionModel regression) {
            return GeneralRegressions.compile(regression, scope);
        } else if (model instanceof Scorecard scorecard) {
            return Scorecards.compile(scorecard, scope);
        } else if (model instanceof NeuralNetwork network) {
            return Networks.compile(network, scope);
        } else if (model instanceof ClusteringModel clustering) {
            return Clusters.compile(clustering, scope);
        } else if (model instanceof NaiveBayesModel bayes) {
            return NaiveBayes.compile(bayes, scope);
        }
        throw new Unsupported(model);
    }

    private static Compiled segments(MiningModel model, Scope scope) {
        Segmentation segmentation = model.requireSegmentation();
        List<Segment> segments = segmentation.requireSegments();
        if (segmentation.requireMultipleModelMethod() == Segmentation.MultipleModelMethod.SELECT_FIRST) {
            return selectFirst(model, scope);
        }
        for (Segment segment : segments) {
            if (!(segment.requirePredicate() instanceof True)) {
                throw new Unsupported("a predicate", segment);
            }
        }
        if (segmentation.requireMultipleModelMethod() == Segmentation.MultipleModelMethod.MODEL_CHAIN) {
            return chain(model, scope);
        }
        List<Prediction> members = segments.stream()
                .map(segment -> compile(segment.requireModel(), scope.inner(segment.requireModel())).prediction)
                .toList();
        Map<String, Prediction> byId = new HashMap<>();
        Streams.forEachPair(
                segments.stream(), members.stream(), (segment, member) -> byId.put(segment.getId(), member));
        return new Compiled(Ensembles.combine(model, scope, members), Map.of(), byId);
    }

    private static Compiled chain(MiningModel model, Scope scope) {
        Rescaling.requireNoFallback(model);
        boolean stopsAtMissing = model.requireSegmentation().getMissingPredictionTreatment()
                == MissingPredictionTreatment.RETURN_MISSING;
        List<Term> conditions = new ArrayList<>();
        Compiled last = null;
        for (Segment segment : model.requireSegmentation().requireSegments()) {
            Model link = segment.requireModel();
            Compiled compiled = compile(link, scope.inner(link));
            // If the chain continues after a missing prediction, that segment's outputs are undefined and the row
            // fails.
            boolean needed = ModelParts.outputsOf(link).stream().anyMatch(field -> !isFormula(field));
            conditions.add(
                    stopsAtMissing
                            ? compiled.prediction.presence()
                            : Terms.orElse(compiled.prediction.presence(), needed ? Absent.FAILED : 0));
            ModelParts.outputsOf(link)
                    .forEach(field -> scope.declare(field, requireNonNull(compiled.outputs.get(field.requireName()))));
            last = compiled;
        }
        return guarded(requireNonNull(last), conditions);
    }

    private static Compiled selectFirst(MiningModel model, Scope scope) {
        Rescaling.requireNoFallback(model);
        if (model.requireSegmentation().getMissingPredictionTreatment() == MissingPredictionTreatment.SKIP_SEGMENT) {
            throw new Unsupported("skipSegment", model.requireSegmentation());
        }
        List<Segment> segments = model.requireSegmentation().requireSegments();
        Term position = new Decisions(scope)
                .positionOfFirstTrue(
                        segments.stream().map(Segment::requirePredicate).toList(), Absent.MISSING);
        List<Compiled> options = segments.stream()
                .map(segment -> compile(segment.requireModel(), scope.inner(segment.requireModel())))
                .toList();
        Function<Function<Compiled, Typed>, Typed> choose = part -> {
            List<Typed> parts = options.stream().map(part).toList();
            if (parts.stream().anyMatch(value -> value.type() != parts.get(0).type())) {
                throw new Unsupported("segments of different types", model.requireSegmentation());
            }
            return parts.stream()
                    .reduce((left, right) -> left.alsoOf(right.traits()))
                    .orElseThrow()
                    .with(Terms.choose(position, parts.stream().map(Typed::term).toList()));
        };
        List<Prediction> predictions =
                options.stream().map(Compiled::prediction).toList();
        Map<Double, Term> probabilities =
                Prediction.mergeProbabilities(predictions, shares -> Terms.choose(position, shares));
        Map<String, Supplier<Typed>> outputs = new HashMap<>();
        for (String name : options.get(0).outputs.keySet()) {
            if (options.stream().allMatch(option -> option.outputs.containsKey(name))) {
                outputs.put(
                        name,
                        () -> choose.apply(option ->
                                requireNonNull(option.outputs.get(name)).get()));
            }
        }
        Term presence = Terms.choose(
                position, predictions.stream().map(Prediction::presence).toList());
        return new Compiled(
                new Prediction(choose.apply(option -> option.prediction.value()), presence, probabilities), outputs);
    }

    private static Compiled withOutputs(Compiled inner, Model model, Scope scope) {
        Map<String, Supplier<Typed>> outputs = new HashMap<>(inner.outputs);
        List<Term> formulas = new ArrayList<>();
        for (OutputField field : ModelParts.outputsOf(model)) {
            Supplier<Typed> value = Suppliers.memoize(() -> output(field, inner, scope));
            if (isFormula(field)) {
                formulas.add(value.get().term());
            }
            outputs.put(field.requireName(), value);
            Supplier<Typed> required =
                    () -> value.get().with(Terms.orElse(value.get().term(), Absent.FAILED));
            scope.declare(field, isFormula(field) ? value : required);
        }
        if (!formulas.isEmpty()) {
            formulas.add(inner.prediction.presence());
        }
        return guarded(new Compiled(inner.prediction, outputs), Failures.of(formulas));
    }

    private static Typed output(OutputField field, Compiled model, Scope scope) {
        Prediction prediction =
                field.getSegmentId() == null ? model.prediction : model.members.get(field.getSegmentId());
        if (prediction == null || (field.getSegmentId() != null && isFormula(field))) {
            throw new Unsupported("segmentId", field);
        }
        if (isFormula(field)) {
            return scope.derive(new DerivedField()
                    .setName(field.requireName())
                    .setOpType(field.getOpType())
                    .setDataType(field.getDataType())
                    .setExpression(field.requireExpression()));
        }
        Typed value = switch (scope.isClustering() ? Clusters.meaning(field) : field.getResultFeature()) {
            case PREDICTED_VALUE -> prediction.value();
            case ENTITY_ID ->
                Optional.ofNullable(prediction.node())
                        .filter(node -> field.getRank() == 1)
                        .orElseThrow(() -> new Unsupported("the feature entityId", field))
                        .get();
            case PROBABILITY ->
                new Typed(
                        field.getValue() != null
                                ? prediction.probability(scope.vocabulary.require(
                                        prediction.value().type(), field.getValue()))
                                : prediction.ofWinner(),
                        DataType.DOUBLE);
            default ->
                throw new Unsupported("the feature " + field.getResultFeature().value(), field);
        };
        Typed cast = scope.vocabulary.cast(value, field.getDataType());
        return new Typed(cast.term(), cast.type()).as(field.getOpType());
    }

    private static Compiled guarded(Compiled compiled, List<Term> conditions) {
        Map<String, Supplier<Typed>> outputs = new HashMap<>();
        compiled.outputs.forEach((name, value) -> outputs.put(
                name,
                Suppliers.memoize(() ->
                        value.get().with(Terms.guard(conditions, value.get().term())))));
        return new Compiled(compiled.prediction.map(term -> Terms.guard(conditions, term)), outputs);
    }

    private static boolean isFormula(OutputField field) {
        return field.getResultFeature() == ResultFeature.TRANSFORMED_VALUE
                || field.getResultFeature() == ResultFeature.DECISION;
    }
}
