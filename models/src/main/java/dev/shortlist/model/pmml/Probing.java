package dev.shortlist.model.pmml;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Input;
import dev.shortlist.model.Result;
import dev.shortlist.model.Results;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dmg.pmml.DataType;
import org.dmg.pmml.MiningFunction;
import org.dmg.pmml.ResultFeature;
import org.dmg.pmml.support_vector_machine.SupportVectorMachineModel;
import org.jpmml.evaluator.EvaluationException;
import org.jpmml.evaluator.EvaluatorUtil;
import org.jpmml.evaluator.HasAffinity;
import org.jpmml.evaluator.HasEntityAffinity;
import org.jpmml.evaluator.HasProbability;
import org.jpmml.evaluator.TargetField;
import org.jspecify.annotations.Nullable;

/** Scores generated test rows (probes) with JPMML, to learn which results a model gives and to detect faulty markup. */
public final class Probing {
    private final Document document;
    private final List<Map<String, ?>> answers = new ArrayList<>();

    private Probing(Document document) {
        this.document = document;
    }

    public static Results run(Document document, List<Input> inputs, List<@Nullable Object[]> probes) {
        try {
            document.evaluator().verify();
        } catch (EvaluationException e) {
            throw ShortlistException.invalid(
                    Faults.message(
                            document.model().getModelVerification(),
                            "it fails the test rows that the file itself carries (" + e.getMessage() + ")"),
                    e);
        }
        Probing probing = new Probing(document);
        probing.score(inputs, probes);
        return probing.results();
    }

    private void score(List<Input> inputs, List<@Nullable Object[]> probes) {
        RuntimeException firstFailure = null;
        int scored = 0;
        boolean refusedValues = false;
        for (@Nullable Object[] probe : probes) {
            Map<String, @Nullable Object> arguments = new HashMap<>();
            for (int i = 0; i < probe.length; i++) {
                arguments.put(inputs.get(i).name(), probe[i]);
            }
            try {
                Map<String, ?> answer = document.evaluator().evaluate(arguments);
                if (answer.values().stream().anyMatch(Objects::nonNull)) {
                    // Copy the answer, because an ensemble's answer keeps every tree's answer in memory.
                    answers.add(new LinkedHashMap<>(answer));
                    // Count only complete rows, because a missing input can hide a broken formula.
                    scored += arguments.containsValue(null) ? 0 : 1;
                }
            } catch (RuntimeException e) {
                if (!Faults.isRowFault(e, document)) {
                    throw Faults.of(e, document.model());
                }
                firstFailure = firstFailure == null ? e : firstFailure;
                refusedValues |= Faults.isAboutValue(e) && !arguments.containsValue(null);
            }
        }
        // Probe values are invented, so a model that rejects all of them as bad values may still score real rows.
        if (scored == 0 && !refusedValues && firstFailure != null) {
            throw Faults.of(firstFailure, document.model());
        }
    }

    private Results results() {
        List<TargetField> targets = document.evaluator().getTargetFields();
        List<Result> fields = new ArrayList<>();
        targets.forEach(target -> fields.add(
                new Result(Result.Kind.TARGET, requireNonNullElse(target.getName(), Result.UNNAMED_TARGET))));
        if (targets.isEmpty() && (answers.isEmpty() || answers.get(0).containsKey(null))) {
            fields.add(new Result(Result.Kind.TARGET, Result.UNNAMED_TARGET));
        }
        List<Object> predictions = fields.size() == 1
                ? answers.stream()
                        .map(answer -> Answers.target(document, answer))
                        .filter(Objects::nonNull)
                        .toList()
                : List.of();
        document.evaluator().getOutputFields().stream()
                .map(output -> new Result(Result.Kind.OUTPUT, output.getName()))
                .distinct()
                .forEach(fields::add);
        Map<Result, Input.Type> types = Maps.toMap(fields, this::typeOf);
        List<Result> rankable = new ArrayList<>(
                Maps.filterValues(types, type -> type != Input.Type.TEXT).keySet());
        if ((predictions.isEmpty() && !answers.isEmpty())
                || document.model().requireMiningFunction() == MiningFunction.REGRESSION) {
            return new Results(List.of(), rankable, types);
        }
        Set<String> labels = new LinkedHashSet<>();
        if (!targets.isEmpty() && targets.get(0).getCategories() != null) {
            targets.get(0).getCategories().forEach(label -> labels.add(Literals.text(label)));
        }
        if (labels.isEmpty()) {
            predictions.stream()
                    .flatMap(Probing::labels)
                    .map(Literals::text)
                    .sorted()
                    .forEach(labels::add);
        }
        if (labels.isEmpty()) {
            labels.addAll(DeclaredClasses.of(document.model()));
        }
        boolean clusters = document.model().requireMiningFunction() == MiningFunction.CLUSTERING;
        if ((predictions.isEmpty()
                        ? !clusters && DeclaredClasses.haveProbabilities(document.model())
                        : predictions.stream().allMatch(HasProbability.class::isInstance))
                && !isVoteOfMachines()) {
            return new Results(List.copyOf(labels), rankable, types);
        }
        labels.forEach(label -> rankable.add(new Result(Result.Kind.PREDICTED, label)));
        if (predictions.isEmpty() ? clusters : predictions.stream().allMatch(HasEntityAffinity.class::isInstance)) {
            rankable.add(new Result(Result.Kind.AFFINITY, "affinity"));
        }
        return new Results(List.of(), rankable, types);
    }

    /** Whether the model is an SVM that declares no probability output. JPMML reports its share of votes as a probability, which it is not. */
    private boolean isVoteOfMachines() {
        return document.model() instanceof SupportVectorMachineModel
                && document.evaluator().getOutputFields().stream()
                        .noneMatch(output -> output.getField().getResultFeature() == ResultFeature.PROBABILITY);
    }

    private static Stream<Object> labels(Object prediction) {
        if (prediction instanceof HasProbability distribution) {
            return distribution.getCategories().stream().map(Object.class::cast);
        }
        return prediction instanceof HasAffinity clusters
                ? clusters.getCategories().stream().map(Object.class::cast)
                : Stream.ofNullable(EvaluatorUtil.decode(prediction));
    }

    /** Returns a result's type as the file declares it. Used when the model scored none of the generated test rows, so that no type was observed. */
    private Input.Type declaredTypeOf(Result field) {
        DataType type = Stream.<org.jpmml.evaluator.ModelField>concat(
                        document.evaluator().getTargetFields().stream(),
                        document.evaluator().getOutputFields().stream())
                .filter(declared -> field.name().equals(requireNonNullElse(declared.getName(), Result.UNNAMED_TARGET)))
                .map(org.jpmml.evaluator.ModelField::getDataType)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(DataType.DOUBLE);
        boolean label = field.kind() == Result.Kind.TARGET
                && document.model().requireMiningFunction() != MiningFunction.REGRESSION;
        return !label && (type == DataType.DOUBLE || type == DataType.FLOAT || type == DataType.INTEGER)
                ? Input.Type.DOUBLE
                : Input.Type.TEXT;
    }

    private Input.Type typeOf(Result field) {
        if (answers.isEmpty()) {
            return declaredTypeOf(field);
        }
        Set<Class<?>> classes = answers.stream()
                .map(answer -> Answers.value(document, answer, field))
                .filter(Objects::nonNull)
                .map(Object::getClass)
                .collect(Collectors.toSet());
        if (classes.equals(Set.of(Boolean.class))) {
            return Input.Type.BOOLEAN;
        }
        if (classes.isEmpty() || !Set.of(Integer.class, Double.class).containsAll(classes)) {
            return Input.Type.TEXT;
        }
        return classes.contains(Double.class) ? Input.Type.DOUBLE : Input.Type.INTEGER;
    }
}
