package dev.shortlist.model.compiler;

import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Precision;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.dmg.pmml.DataType;
import org.dmg.pmml.Model;
import org.dmg.pmml.Target;
import org.jspecify.annotations.Nullable;

/** Compiles a model's Targets element: the default for a missing prediction, and the clipping, rescaling and rounding of a predicted number. */
final class Rescaling {
    private Rescaling() {}

    static Prediction regression(Term sum, Model model, Scope scope) {
        Target target = target(model);
        Term value = sum;
        if (target != null) {
            Precision precision = scope.precision;
            if (target.hasTargetValues()) {
                Number fallback = target.getTargetValues().get(0).getDefaultValue();
                value = Terms.orElse(value, fallback == null ? Absent.FAILED : precision.round(fallback.doubleValue()));
            }
            double low = target.getMin() == null
                    ? Double.NEGATIVE_INFINITY
                    : precision.round(target.getMin().doubleValue());
            double high = target.getMax() == null
                    ? Double.POSITIVE_INFINITY
                    : precision.round(target.getMax().doubleValue());
            double factor = precision.round(target.getRescaleFactor().doubleValue());
            double constant = precision.round(target.getRescaleConstant().doubleValue());
            value = Terms.map(
                    value, x -> precision.round(precision.round(Math.min(Math.max(x, low), high) * factor) + constant));
            if (target.getCastInteger() != null) {
                value = Terms.map(
                        value,
                        switch (target.getCastInteger()) {
                            case ROUND ->
                                x -> precision == Precision.FLOAT
                                        ? (float) Math.round((float) x)
                                        : (double) Math.round(x);
                            case CEILING -> Math::ceil;
                            case FLOOR -> Math::floor;
                        });
            }
        }
        DataType type = scope.targetType();
        boolean fits = type == DataType.FLOAT && scope.precision == Precision.FLOAT;
        return Prediction.of(new Typed(fits ? value : Vocabulary.convertNumber(value, type), type));
    }

    /** Applies the target's prior probabilities, which become the prediction for rows that the model gives no prediction. */
    static Prediction classification(Prediction prediction, Model model, Scope scope) {
        Target target = target(model);
        if (target == null || !target.hasTargetValues()) {
            return prediction;
        }
        if (target.getTargetValues().stream().anyMatch(value -> value.getPriorProbability() == null)) {
            return prediction.map(term -> Terms.orElse(term, Absent.FAILED));
        }
        List<Term> weights = target.getTargetValues().stream()
                .map(value -> Terms.constant(
                        scope.precision.round(value.getPriorProbability().doubleValue())))
                .toList();
        double total = weights.stream()
                .mapToDouble(Rescaling::valueOf)
                .reduce(0, (sum, weight) -> scope.precision.round(sum + weight));
        Prediction priors = Prediction.of(
                Links.byLabel(
                        target.getTargetValues().stream()
                                .map(value -> scope.label(value.requireValue()))
                                .toList(),
                        weights.stream()
                                .map(weight -> Links.divide(weight, Terms.constant(total), scope.precision))
                                .toList()),
                scope);
        if (!prediction.probabilities().isEmpty()
                && !prediction
                        .probabilities()
                        .keySet()
                        .containsAll(priors.probabilities().keySet())) {
            throw new Unsupported("a prior for a class that is never predicted", target);
        }
        Map<Double, Term> probabilities = new LinkedHashMap<>();
        prediction
                .probabilities()
                .forEach((label, term) ->
                        probabilities.put(label, Terms.orElse(term, valueOf(priors.probability(label)))));
        Typed value = prediction
                .value()
                .with(Terms.orElse(
                        prediction.value().term(), valueOf(priors.value().term())));
        return new Prediction(value, Terms.orElse(prediction.presence(), 0), probabilities);
    }

    /** Refuses to compile a default prediction on a model chain or selectFirst model. JPMML applies only the defaults of such a model's Targets. */
    static void requireNoFallback(Model model) {
        Target target = target(model);
        if (target != null && target.hasTargetValues()) {
            throw new Unsupported("a fallback prediction", target);
        }
    }

    private static double valueOf(Term constant) {
        return Terms.constantValue(constant).orElseThrow();
    }

    private static @Nullable Target target(Model model) {
        if (model.getTargets() == null || !model.getTargets().hasTargets()) {
            return null;
        }
        if (model.getTargets().getTargets().size() > 1) {
            throw new Unsupported("several targets", model);
        }
        return model.getTargets().getTargets().get(0);
    }
}
