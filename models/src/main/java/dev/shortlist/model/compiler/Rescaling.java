package dev.shortlist.model.compiler;

import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Precision;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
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
                DoubleUnaryOperator cast = switch (target.getCastInteger()) {
                    case ROUND ->
                        x -> precision == Precision.FLOAT ? (float) Math.round((float) x) : (double) Math.round(x);
                    case CEILING -> Math::ceil;
                    case FLOOR -> Math::floor;
                };
                value = Terms.map(value, cast);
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
        double[] weights = target.getTargetValues().stream()
                .mapToDouble(value ->
                        scope.precision.round(value.getPriorProbability().doubleValue()))
                .toArray();
        Term total = Terms.constant(scope.precision.sum(weights));
        List<Double> labels = target.getTargetValues().stream()
                .map(value -> scope.label(value.requireValue()))
                .toList();
        List<Term> shares = Arrays.stream(weights)
                .mapToObj(weight -> Links.divide(Terms.constant(weight), total, scope.precision))
                .toList();
        Prediction priors = Prediction.of(Links.byLabel(labels, shares), scope);
        Map<Double, Term> predicted = prediction.probabilities();
        if (!predicted.isEmpty() && !predicted.keySet().containsAll(labels)) {
            throw new Unsupported("a prior for a class that is never predicted", target);
        }
        Map<Double, Term> probabilities = new LinkedHashMap<>();
        predicted.forEach(
                (label, term) -> probabilities.put(label, Terms.orElse(term, valueOf(priors.probability(label)))));
        Term winner =
                Terms.orElse(prediction.value().term(), valueOf(priors.value().term()));
        return new Prediction(prediction.value().with(winner), Terms.orElse(prediction.presence(), 0), probabilities);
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
