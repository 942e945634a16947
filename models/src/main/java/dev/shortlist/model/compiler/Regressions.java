package dev.shortlist.model.compiler;

import static java.util.Objects.requireNonNull;

import dev.shortlist.model.kernel.Precision;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import org.dmg.pmml.DataField;
import org.dmg.pmml.DataType;
import org.dmg.pmml.FieldRef;
import org.dmg.pmml.MiningFunction;
import org.dmg.pmml.OpType;
import org.dmg.pmml.regression.CategoricalPredictor;
import org.dmg.pmml.regression.NumericPredictor;
import org.dmg.pmml.regression.PredictorTerm;
import org.dmg.pmml.regression.RegressionModel;
import org.dmg.pmml.regression.RegressionTable;

/** Compiles a RegressionModel. */
final class Regressions {
    private Regressions() {}

    static Prediction compile(RegressionModel model, Scope scope) {
        List<RegressionTable> tables = model.requireRegressionTables();
        List<Term> sums = tables.stream().map(table -> sum(table, scope)).toList();
        String link = model.getNormalizationMethod().value();
        if (model.requireMiningFunction() == MiningFunction.REGRESSION) {
            Term value = Links.apply(link.equals("softmax") ? "logit" : link, sums.get(0), scope.precision, model);
            return Rescaling.regression(value, model, scope);
        }
        List<Double> labels = tables.stream()
                .map(table -> scope.label(table.requireTargetCategory()))
                .toList();
        List<Term> whole =
                sums.stream().filter(sum -> Terms.constantValue(sum).isEmpty()).toList();
        Prediction prediction = Prediction.of(Links.byLabel(labels, probabilities(model, link, sums, scope)), scope);
        // If any regression table has no value for a row, no class gets a probability.
        if (whole.size() > 1 || !whole.contains(sums.get(0))) {
            prediction = prediction.map(term -> Terms.guard(whole, term));
        }
        return Rescaling.classification(prediction, model, scope);
    }

    private static List<Term> probabilities(RegressionModel model, String link, List<Term> sums, Scope scope) {
        Precision precision = scope.precision;
        DataField target = scope.target();
        boolean ordinal = target != null && target.getOpType() == OpType.ORDINAL;
        boolean binary = sums.size() == 2;
        if (link.equals("softmax")
                && !(binary && Terms.constantValue(sums.get(1)).equals(OptionalDouble.of(0)))) {
            return Links.softMax(sums, precision);
        }
        if (link.equals("simplemax")) {
            return Links.simpleMax(sums, precision);
        }
        if (link.equals("logit") && !binary && !ordinal) {
            return Links.simpleMax(
                    sums.stream()
                            .map(sum -> Links.apply(link, sum, precision, model))
                            .toList(),
                    precision);
        }
        List<Term> probabilities = new ArrayList<>();
        Term total = null;
        for (Term sum : sums.subList(0, sums.size() - 1)) {
            Term value = Links.apply(link.equals("softmax") ? "logit" : link, sum, precision, model);
            if (link.equals("none") && (binary || ordinal)) {
                value = Terms.map(value, x -> Math.min(Math.max(x, 0), 1));
            }
            if (ordinal && total != null) {
                value = Terms.map(value, total, (upTo, before) -> precision.round(upTo - before));
            }
            probabilities.add(value);
            total = total == null ? value : Terms.map(total, value, (before, next) -> precision.round(before + next));
        }
        probabilities.add(Links.complement(requireNonNull(total), precision));
        return probabilities;
    }

    private static Term sum(RegressionTable table, Scope scope) {
        Precision precision = scope.precision;
        Addends addends = new Addends(precision);
        for (NumericPredictor predictor :
                table.hasNumericPredictors() ? table.getNumericPredictors() : List.<NumericPredictor>of()) {
            Term value = scope.number(predictor.requireField());
            int exponent = predictor.getExponent();
            addends.add(
                    exponent == 1 ? value : Terms.map(value, x -> Math.pow(precision.round(x), exponent)),
                    predictor.requireCoefficient());
        }
        List<CategoricalPredictor> categories =
                table.hasCategoricalPredictors() ? table.getCategoricalPredictors() : List.of();
        for (int from = 0, to; from < categories.size(); from = to) {
            String field = categories.get(from).requireField();
            to = from + 1;
            while (to < categories.size() && categories.get(to).requireField().equals(field)) {
                to++;
            }
            List<CategoricalPredictor> run = categories.subList(from, to);
            Typed category = scope.field(field);
            List<Object> keys =
                    run.stream().map(CategoricalPredictor::requireValue).toList();
            double[] coefficients = run.stream()
                    .mapToDouble(predictor -> predictor.requireCoefficient().doubleValue())
                    .toArray();
            addends.add(scope.expressions().lookUp(category, keys, coefficients, 0, 0), 1);
        }
        for (PredictorTerm interaction :
                table.hasPredictorTerms() ? table.getPredictorTerms() : List.<PredictorTerm>of()) {
            Term product = Terms.constant(
                    precision.round(interaction.requireCoefficient().doubleValue()));
            for (FieldRef factor : interaction.requireFieldRefs()) {
                Term value =
                        scope.expressions().compile(factor, DataType.DOUBLE).term();
                product = Terms.map(product, value, (left, right) -> precision.round(left * precision.round(right)));
            }
            addends.add(product, 1);
        }
        addends.add(Terms.constant(1), table.requireIntercept());
        return addends.sum();
    }
}
