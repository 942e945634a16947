package dev.shortlist.model.compiler;

import dev.shortlist.model.kernel.Precision;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.dmg.pmml.PMMLObject;

/** Link and activation functions, which turn sums into predictions and probabilities. Each step is rounded to the model's precision. */
final class Links {
    private static final NormalDistribution NORMAL = new NormalDistribution(null, 0, 1);

    private Links() {}

    /** Applies the link or activation function that PMML calls {@code name}, such as logit or tanh. */
    static Term apply(String name, Term sum, Precision precision, PMMLObject owner) {
        if (name.equals("none") || name.equals("identity")) {
            return sum;
        }
        DoubleUnaryOperator link = switch (name) {
            case "logit", "logistic" -> x -> 1 / precision.round(1 + precision.exp(-x));
            case "exp", "exponential", "log" -> precision::exp;
            case "cloglog" -> x -> 1 - precision.exp(-precision.exp(x));
            case "loglog" -> x -> precision.exp(-precision.exp(-x));
            case "logc" -> x -> 1 - precision.exp(x);
            case "probit" -> precision == Precision.DOUBLE ? NORMAL::cumulativeProbability : null;
            case "cauchit" -> precision == Precision.DOUBLE ? x -> 0.5 + 1 / Math.PI * Math.atan(x) : null;
            case "arctan" -> precision == Precision.DOUBLE ? x -> 2 * Math.atan(x) / Math.PI : null;
            case "tanh" -> Math::tanh;
            case "rectifier" -> x -> Math.max(x, 0);
            case "reciprocal" -> x -> 1 / x;
            case "square" -> x -> x * x;
            case "Gauss" -> x -> precision.exp(-precision.round(x * x));
            case "sine" -> Math::sin;
            case "cosine" -> Math::cos;
            case "Elliott" -> x -> x / precision.round(1 + Math.abs(x));
            default -> null;
        };
        if (link == null) {
            throw new Unsupported("the function " + name, owner);
        }
        return Terms.map(sum, x -> precision.round(link.applyAsDouble(x)));
    }

    static Term complement(Term probability, Precision precision) {
        return Terms.map(probability, value -> precision.round(1 - value));
    }

    static Term divide(Term dividend, Term divisor, Precision precision) {
        return Terms.map(divisor, dividend, (by, value) -> by == 0 ? Double.NaN : precision.round(value / by));
    }

    static List<Term> simpleMax(List<Term> values, Precision precision) {
        Term total = Terms.sum(values, precision, Terms.Absence.FIRST);
        return values.stream().map(value -> divide(value, total, precision)).toList();
    }

    static List<Term> softMax(List<Term> values, Precision precision) {
        Term largest = values.stream()
                .reduce((left, right) -> Terms.map(left, right, Math::max))
                .orElseThrow();
        return simpleMax(
                values.stream()
                        .map(value -> Terms.map(largest, value, (top, x) -> precision.exp(precision.round(x - top))))
                        .toList(),
                precision);
    }

    static Map<Double, Term> byLabel(List<Double> labels, List<Term> probabilities) {
        Map<Double, Term> map = new LinkedHashMap<>();
        for (int i = 0; i < labels.size(); i++) {
            map.put(labels.get(i), probabilities.get(i));
        }
        return map;
    }
}
