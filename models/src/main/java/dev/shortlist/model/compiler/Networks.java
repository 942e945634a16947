package dev.shortlist.model.compiler;

import static java.util.Objects.requireNonNullElse;

import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Precision;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.dmg.pmml.DataType;
import org.dmg.pmml.DerivedField;
import org.dmg.pmml.Expression;
import org.dmg.pmml.FieldRef;
import org.dmg.pmml.LinearNorm;
import org.dmg.pmml.MiningFunction;
import org.dmg.pmml.NormContinuous;
import org.dmg.pmml.NormDiscrete;
import org.dmg.pmml.neural_network.NeuralInput;
import org.dmg.pmml.neural_network.NeuralLayer;
import org.dmg.pmml.neural_network.NeuralNetwork;
import org.dmg.pmml.neural_network.NeuralOutput;
import org.dmg.pmml.neural_network.Neuron;

/** Compiles a NeuralNetwork into one computed column for each neuron. */
final class Networks {
    private final NeuralNetwork model;
    private final Scope scope;
    private final Precision precision;
    private final Map<String, Term> neurons = new HashMap<>();

    private Networks(NeuralNetwork model, Scope scope) {
        this.model = model;
        this.scope = scope;
        precision = scope.precision;
    }

    static Prediction compile(NeuralNetwork model, Scope scope) {
        Networks network = new Networks(model, scope);
        List<Term> inputs = new ArrayList<>();
        for (NeuralInput input : model.requireNeuralInputs()) {
            DerivedField field = input.requireDerivedField();
            // An input declared as text would be parsed straight back to a number, so compile it as a double.
            DataType type = field.getDataType() == DataType.STRING ? DataType.DOUBLE : field.getDataType();
            inputs.add(scope.vocabulary.number(scope.expressions().compile(field.requireExpression(), type)));
            network.neurons.put(input.requireId(), inputs.get(inputs.size() - 1));
        }
        model.requireNeuralLayers().forEach(network::add);
        // A missing or failed input leaves the network without a prediction, even if no neuron reads that input.
        List<Term> present = List.of(Terms.guard(inputs, Terms.constant(0)));
        List<NeuralOutput> outputs = model.requireNeuralOutputs().requireNeuralOutputs();
        if (model.requireMiningFunction() == MiningFunction.REGRESSION) {
            return Rescaling.regression(Terms.guard(present, network.number(outputs.get(0))), model, scope);
        }
        Map<Double, Term> probabilities = new LinkedHashMap<>();
        for (NeuralOutput output : outputs) {
            if (!(network.meaning(output) instanceof NormDiscrete category)) {
                throw new Unsupported(output);
            }
            probabilities.put(
                    scope.label(category.requireValue()),
                    Terms.guard(present, network.neuron(output.requireOutputNeuron())));
        }
        return Rescaling.classification(Prediction.of(probabilities, scope), model, scope);
    }

    private Term number(NeuralOutput output) {
        Term value = neuron(output.requireOutputNeuron());
        if (meaning(output) instanceof NormContinuous norm) {
            Polyline line = new Polyline(norm, LinearNorm::requireNorm, LinearNorm::requireOrig, precision);
            return Terms.map(value, x -> line.covers(x) ? line.at(x) : Double.NaN);
        }
        return value;
    }

    private Expression meaning(NeuralOutput output) {
        Expression expression = output.requireDerivedField().requireExpression();
        DerivedField derived =
                expression instanceof FieldRef reference ? scope.derivedField(reference.requireField()) : null;
        return derived == null ? expression : derived.requireExpression();
    }

    private void add(NeuralLayer layer) {
        List<Term> values = layer.getNeurons().stream()
                .map(neuron -> activate(neuron, layer))
                .toList();
        List<Term> normalized =
                switch (requireNonNullElse(layer.getNormalizationMethod(), model.getNormalizationMethod())) {
                    case NONE -> values;
                    case SIMPLEMAX -> Links.simpleMax(values, precision);
                    case SOFTMAX -> Links.softMax(values, precision);
                };
        for (int i = 0; i < values.size(); i++) {
            neurons.put(layer.getNeurons().get(i).requireId(), normalized.get(i));
        }
    }

    private Term activate(Neuron neuron, NeuralLayer layer) {
        NeuralNetwork.ActivationFunction function = layer.getActivationFunction() != null
                ? layer.getActivationFunction()
                : model.requireActivationFunction();
        if (function == NeuralNetwork.ActivationFunction.RADIAL_BASIS) {
            return radial(neuron, layer);
        }
        Addends addends = new Addends(precision);
        neuron.requireConnections()
                .forEach(connection -> addends.add(neuron(connection.requireFrom()), connection.requireWeight()));
        addends.add(Terms.constant(1), requireNonNullElse(neuron.getBias(), 0));
        if (function == NeuralNetwork.ActivationFunction.THRESHOLD) {
            double threshold = precision.round(requireNonNullElse(layer.getThreshold(), model.getThreshold())
                    .doubleValue());
            return Terms.map(addends.sum(), x -> x > threshold ? 1 : 0);
        }
        Number leakage = layer.getLeakage() != null ? layer.getLeakage() : model.getLeakage();
        if (function == NeuralNetwork.ActivationFunction.RECTIFIER && leakage != null) {
            double slope = precision.round(leakage.doubleValue());
            return Terms.map(addends.sum(), x -> x > 0 ? x : precision.round(x * slope));
        }
        return Links.apply(function.value(), addends.sum(), precision, layer);
    }

    private Term radial(Neuron neuron, NeuralLayer layer) {
        Number width = Stream.of(neuron.getWidth(), layer.getWidth(), model.getWidth())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (width == null || precision == Precision.FLOAT) {
            throw new Unsupported(neuron);
        }
        double[] centre = neuron.requireConnections().stream()
                .mapToDouble(connection -> connection.requireWeight().doubleValue())
                .toArray();
        double spread = width.doubleValue() * width.doubleValue() * -2;
        Number altitude = requireNonNullElse(layer.getAltitude(), model.getAltitude());
        double lift = Math.log(altitude.doubleValue()) * centre.length;
        List<Term> inputs = neuron.requireConnections().stream()
                .map(connection -> neuron(connection.requireFrom()))
                .toList();
        return Terms.rowwise(inputs, row -> {
            double distance = 0;
            for (int i = 0; i < centre.length; i++) {
                distance += (row[i] - centre[i]) * (row[i] - centre[i]);
            }
            return Absent.checked(Math.exp(distance / spread + lift));
        });
    }

    private Term neuron(String id) {
        return Optional.ofNullable(neurons.get(id))
                .orElseThrow(() -> new Unsupported("a connection within a layer", model));
    }
}
