package dev.shortlist.model.compiler;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.shortlist.model.kernel.Precision;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.dmg.pmml.DerivedField;
import org.dmg.pmml.GaussianDistribution;
import org.dmg.pmml.naive_bayes.BayesInput;
import org.dmg.pmml.naive_bayes.NaiveBayesModel;
import org.dmg.pmml.naive_bayes.PairCounts;
import org.dmg.pmml.naive_bayes.TargetValueCount;
import org.dmg.pmml.naive_bayes.TargetValueStat;

/** Compiles a NaiveBayesModel. Each class gets a sum of log probabilities, to which a missing or unlisted value adds nothing. */
final class NaiveBayes {
    private final Scope scope;
    private final double threshold;
    private final ListMultimap<Double, Term> logarithms =
            MultimapBuilder.linkedHashKeys().arrayListValues().build();

    private NaiveBayes(NaiveBayesModel model, Scope scope) {
        this.scope = scope;
        threshold = model.requireThreshold().doubleValue();
    }

    static Prediction compile(NaiveBayesModel model, Scope scope) {
        if (scope.precision != Precision.DOUBLE || model.requireBayesInputs().hasExtensions()) {
            throw new Unsupported(model);
        }
        NaiveBayes bayes = new NaiveBayes(model, scope);
        model.requireBayesOutput()
                .requireTargetValueCounts()
                .forEach(prior -> bayes.logarithms.put(
                        scope.label(prior.requireValue()),
                        Terms.constant(Math.log(prior.requireCount().doubleValue()))));
        for (BayesInput input : model.requireBayesInputs().requireBayesInputs()) {
            if (input.getTargetValueStats() != null) {
                input.getTargetValueStats().forEach(stat -> bayes.addDensity(input, stat));
            } else {
                bayes.addCounts(input);
            }
        }
        List<Double> labels = List.copyOf(bayes.logarithms.keySet());
        List<Term> sums = labels.stream()
                .map(label -> Terms.sum(bayes.logarithms.get(label), Precision.DOUBLE, Terms.Absence.FIRST))
                .toList();
        return Prediction.of(Links.byLabel(labels, Links.softMax(sums, Precision.DOUBLE)), scope);
    }

    private void addDensity(BayesInput input, TargetValueStat stat) {
        if (!(stat.requireContinuousDistribution() instanceof GaussianDistribution gaussian)
                || gaussian.requireVariance().doubleValue() <= 0) {
            throw new Unsupported(stat);
        }
        NormalDistribution normal = new NormalDistribution(
                null,
                gaussian.requireMean().doubleValue(),
                Math.sqrt(gaussian.requireVariance().doubleValue()));
        double least = threshold;
        double label = scope.label(stat.requireValue());
        Term number = scope.number(input.requireField());
        Term logarithm = Terms.map(number, value -> Math.log(Math.max(normal.density(value), least)));
        logarithms.put(label, Terms.orElse(logarithm, 0));
    }

    /** Adds a categorical input. The model's threshold replaces the probability of a zero count only, even if other probabilities are smaller. */
    private void addCounts(BayesInput input) {
        Typed field = scope.field(input.requireField());
        DerivedField bins = input.getDerivedField();
        if (bins != null) {
            Typed binned = new Expressions(scope.globals, name -> scope.field(input.requireField()))
                    .typed(bins, bins.requireExpression());
            field = binned.with(Terms.guard(List.of(field.term()), binned.term()));
        }
        List<PairCounts> pairs = input.requirePairCounts();
        double[] unlisted = new double[pairs.size()];
        Arrays.fill(unlisted, Double.NaN);
        Map<Double, double[]> counts = new LinkedHashMap<>();
        for (int pair = 0; pair < pairs.size(); pair++) {
            for (TargetValueCount count : pairs.get(pair).requireTargetValueCounts()) {
                double[] ofClass =
                        counts.computeIfAbsent(scope.label(count.requireValue()), unused -> unlisted.clone());
                ofClass[pair] = count.requireCount().doubleValue();
            }
        }
        for (Map.Entry<Double, double[]> ofClass : counts.entrySet()) {
            double total = Precision.DOUBLE.sum(Arrays.stream(ofClass.getValue())
                    .filter(count -> !Double.isNaN(count))
                    .toArray());
            double[] values = Arrays.stream(ofClass.getValue())
                    .map(count -> Double.isNaN(count) ? 0 : Math.log(count == 0 ? threshold : count / total))
                    .toArray();
            List<Object> keys = pairs.stream().map(PairCounts::requireValue).toList();
            logarithms.put(ofClass.getKey(), scope.expressions().lookUp(field, keys, values, 0, 0));
        }
    }
}
