package dev.shortlist.model.compiler;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Precision;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import dev.shortlist.model.pmml.Literals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.dmg.pmml.DataType;
import org.dmg.pmml.MiningFunction;
import org.dmg.pmml.Value.Property;
import org.dmg.pmml.general_regression.GeneralRegressionModel;
import org.dmg.pmml.general_regression.GeneralRegressionModel.ModelType;
import org.dmg.pmml.general_regression.PCell;
import org.dmg.pmml.general_regression.PPCell;
import org.dmg.pmml.general_regression.Predictor;
import org.jspecify.annotations.Nullable;

/** Compiles a GeneralRegressionModel of any type except Cox regression. */
final class GeneralRegressions {
    private final GeneralRegressionModel model;
    private final Scope scope;
    private final Map<String, Predictor> factors = new HashMap<>();
    private final ListMultimap<String, PPCell> cells = ArrayListMultimap.create();
    private final Map<String, Term> parameters = new HashMap<>();

    private GeneralRegressions(GeneralRegressionModel model, Scope scope) {
        this.model = model;
        this.scope = scope;
        if (model.requireModelType() == ModelType.COX_REGRESSION || scope.precision == Precision.FLOAT) {
            throw new Unsupported(
                    "modelType " + model.requireModelType().value() + " in "
                            + model.getMathContext().value() + " precision",
                    model);
        }
        if (model.getFactorList() != null && model.getFactorList().hasPredictors()) {
            model.getFactorList().getPredictors().forEach(factor -> factors.put(factor.requireField(), factor));
        }
        for (PPCell cell :
                model.requirePPMatrix().hasPPCells() ? model.requirePPMatrix().getPPCells() : List.<PPCell>of()) {
            if (cell.getTargetCategory() != null) {
                throw new Unsupported("parameters for one class", cell);
            }
            cells.put(cell.requireParameterName(), cell);
        }
    }

    static Prediction compile(GeneralRegressionModel model, Scope scope) {
        GeneralRegressions regression = new GeneralRegressions(model, scope);
        if (model.requireMiningFunction() == MiningFunction.CLASSIFICATION) {
            return Rescaling.classification(regression.classification(), model, scope);
        }
        Term sum = regression.sum(regression.coefficients(null));
        return Rescaling.regression(
                model.requireModelType() == ModelType.GENERALIZED_LINEAR ? regression.link(sum) : sum, model, scope);
    }

    private Prediction classification() {
        List<Double> labels = new ArrayList<>(Literals.listed(requireNonNull(scope.target()), Property.VALID).stream()
                .map(scope::label)
                .toList());
        ModelType type = model.requireModelType();
        boolean ordinal = type == ModelType.ORDINAL_MULTINOMIAL;
        Optional<Double> reference = model.getTargetReferenceCategory() != null
                ? Optional.of(scope.label(model.getTargetReferenceCategory()))
                : labels.stream()
                        .filter(label -> !ordinal && coefficients(label).isEmpty())
                        .findFirst();
        reference.filter(labels::remove).ifPresent(labels::add);
        List<Term> sums = new ArrayList<>();
        for (Double label : labels.subList(0, labels.size() - 1)) {
            List<PCell> own = coefficients(label);
            sums.add(sum(ordinal || own.isEmpty() ? Iterables.concat(coefficients(null), own) : own));
        }
        List<Term> values = new ArrayList<>();
        if (type == ModelType.MULTINOMIAL_LOGISTIC) {
            sums.forEach(sum -> values.add(Terms.map(sum, Math::exp)));
            values.add(Terms.constant(1));
            return Prediction.of(Links.byLabel(labels, Links.simpleMax(values, Precision.DOUBLE)), scope);
        }
        Term previous = null;
        for (Term sum : sums) {
            Term value = ordinal
                    ? Links.apply(model.requireCumulativeLinkFunction().value(), offset(sum), Precision.DOUBLE, model)
                    : link(sum);
            values.add(
                    ordinal && previous != null ? Terms.map(value, previous, (upTo, before) -> upTo - before) : value);
            previous = value;
        }
        values.add(Links.complement(requireNonNull(previous), Precision.DOUBLE));
        return Prediction.of(Links.byLabel(labels, values), scope).map(term -> Terms.guard(sums, term));
    }

    private List<PCell> coefficients(@Nullable Double label) {
        return model.requireParamMatrix().getPCells().stream()
                .filter(cell -> Objects.equals(
                        label, cell.getTargetCategory() == null ? null : scope.label(cell.getTargetCategory())))
                .toList();
    }

    private Term sum(Iterable<PCell> coefficients) {
        Addends addends = new Addends(Precision.DOUBLE);
        coefficients.forEach(cell -> addends.add(
                parameters.computeIfAbsent(cell.requireParameterName(), this::parameter), cell.requireBeta()));
        return addends.sum();
    }

    /** Returns a parameter's value: the product of its factors' 0/1 indicators and, unless that product is zero, its covariates' powers. */
    private Term parameter(String name) {
        List<Term> indicators = cells.get(name).stream()
                .filter(cell -> factors.containsKey(cell.requireField()))
                .map(this::indicator)
                .toList();
        Optional<Term> gate = indicators.stream().reduce(GeneralRegressions::multiply);
        List<Term> powers = cells.get(name).stream()
                .filter(cell -> !factors.containsKey(cell.requireField()))
                .map(this::power)
                .toList();
        Term product = Stream.concat(gate.stream(), powers.stream())
                .reduce(GeneralRegressions::multiply)
                .orElse(Terms.constant(1));
        return gate.isEmpty() || powers.isEmpty()
                ? product
                : Terms.rowwise(List.of(gate.get(), product), row -> row[0] == 0 ? 0 : row[1]);
    }

    private Term indicator(PPCell cell) {
        Typed field = scope.field(cell.requireField());
        Predictor factor = requireNonNull(factors.get(cell.requireField()));
        if (factor.getMatrix() != null) {
            throw new Unsupported("a contrast matrix", factor);
        }
        return scope.expressions().lookUp(field, List.of(cell.requireValue()), new double[] {1}, 0, Absent.MISSING);
    }

    private Term power(PPCell cell) {
        double exponent = scope.vocabulary.require(DataType.DOUBLE, cell.requireValue());
        Term value = scope.number(cell.requireField());
        return exponent == 1 ? value : Terms.map(value, x -> Math.pow(x, exponent));
    }

    private Term link(Term sum) {
        Term shifted = offset(sum);
        double power =
                model.getLinkParameter() == null ? 0 : model.getLinkParameter().doubleValue();
        Term mean = switch (model.requireLinkFunction()) {
            case NEGBIN -> {
                double dispersion = model.requireDistParameter().doubleValue();
                yield Terms.map(shifted, x -> 1 / (dispersion * (Math.exp(-x) - 1)));
            }
            case POWER -> Terms.map(shifted, x -> power == 0 ? Math.exp(x) : Math.pow(x, 1 / power));
            case ODDSPOWER ->
                Terms.map(shifted, x -> 1 / (1 + (power == 0 ? Math.exp(-x) : Math.pow(1 + power * x, -(1 / power)))));
            default -> Links.apply(model.requireLinkFunction().value(), shifted, Precision.DOUBLE, model);
        };
        return variable(model.getTrialsVariable(), model.getTrialsValue(), DataType.INTEGER)
                .map(trials -> multiply(mean, trials))
                .orElse(mean);
    }

    private Term offset(Term sum) {
        return variable(model.getOffsetVariable(), model.getOffsetValue(), DataType.DOUBLE)
                .map(offset -> Terms.map(sum, offset, Double::sum))
                .orElse(sum);
    }

    private Optional<Term> variable(@Nullable String field, @Nullable Number constant, DataType type) {
        if (field != null) {
            return Optional.of(
                    Terms.orElse(scope.vocabulary.cast(scope.field(field), type).term(), Absent.FAILED));
        }
        return Optional.ofNullable(constant).map(value -> Terms.constant(value.doubleValue()));
    }

    private static Term multiply(Term left, Term right) {
        return Terms.map(left, right, (x, y) -> x * y);
    }
}
