package dev.shortlist.model.compiler;

import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.dmg.pmml.OpType;
import org.jspecify.annotations.Nullable;

/**
 * What a model predicts.
 *
 * @param value the predicted number or class
 * @param presence a computed column that has no value in the same rows as the prediction, and cheaper to compute than
 *     the winning class
 * @param probabilities the probability of each encoded class, in tie-breaking order; empty if the model has none. For a
 *     clustering, these are the distances to each cluster.
 * @param node the id of the node that a row ends at; null unless the model is a single tree
 */
record Prediction(
        Typed value,
        Term presence,
        Map<Double, Term> probabilities,
        @Nullable Supplier<Typed> node) {
    Prediction(Typed value, Term presence, Map<Double, Term> probabilities) {
        this(value, presence, probabilities, null);
    }

    Prediction endingAt(Supplier<Typed> id) {
        return new Prediction(value, presence, probabilities, id);
    }

    static Prediction of(Typed value) {
        return new Prediction(value, value.term(), Map.of());
    }

    /** Predicts the class with the highest probability. A tie goes to the first class. */
    static Prediction of(Map<Double, Term> probabilities, Scope scope) {
        double[] labels = Doubles.toArray(probabilities.keySet());
        Term winner = Terms.rowwise(List.copyOf(probabilities.values()), row -> {
            int best = 0;
            for (int i = 1; i < row.length; i++) {
                best = row[i] > row[best] ? i : best;
            }
            return Double.isNaN(row[best]) ? row[best] : labels[best];
        });
        return new Prediction(
                label(winner, scope), probabilities.values().iterator().next(), probabilities);
    }

    /** Merges the members' probabilities of each class into one. Classes keep the order in which they first appear. */
    static Map<Double, Term> mergeProbabilities(List<Prediction> members, Function<List<Term>, Term> merge) {
        Set<Double> labels = new LinkedHashSet<>();
        members.forEach(member -> labels.addAll(member.probabilities.keySet()));
        return Maps.toMap(
                labels,
                label -> merge.apply(members.stream()
                        .map(member -> member.probability(label))
                        .toList()));
    }

    static Typed label(Term term, Scope scope) {
        return new Typed(term, scope.targetType()).as(OpType.CATEGORICAL);
    }

    /** Returns the probability of the encoded class, which is zero for a class that the model never predicts. */
    Term probability(double label) {
        if (probabilities.isEmpty()) {
            throw new Unsupported("a probability from a model that has none");
        }
        Term known = probabilities.get(label);
        return known != null ? known : Terms.map(presence, unused -> 0);
    }

    /** The probability of the class that is predicted, or the distance to the nearest cluster. */
    Term ofWinner() {
        List<Double> labels = List.copyOf(probabilities.keySet());
        List<Term> options =
                new ArrayList<>(labels.stream().map(this::probability).toList());
        options.add(0, probability(Double.NaN));
        return Terms.choose(Terms.map(value.term(), label -> labels.indexOf(label) + 1), options);
    }

    Prediction map(UnaryOperator<Term> change) {
        Map<Term, Term> changed = new HashMap<>();
        UnaryOperator<Term> once = term -> changed.computeIfAbsent(term, change);
        return new Prediction(
                value.with(once.apply(value.term())),
                once.apply(presence),
                new LinkedHashMap<>(Maps.transformValues(probabilities, once::apply)),
                node);
    }
}
