package dev.shortlist.model.compiler;

import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Precision;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Terms;
import dev.shortlist.model.pmml.ModelParts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.dmg.pmml.MiningFunction;
import org.dmg.pmml.Model;
import org.dmg.pmml.mining.MiningModel;
import org.dmg.pmml.mining.Segmentation;
import org.dmg.pmml.mining.Segmentation.MissingPredictionTreatment;
import org.dmg.pmml.mining.Segmentation.MultipleModelMethod;

/** Compiles the MiningModels that combine their segments: sums, averages, medians and votes. */
final class Ensembles {
    private final MiningModel model;
    private final Scope scope;
    private final Precision precision;
    private final MultipleModelMethod method;
    private final MissingPredictionTreatment treatment;
    private final List<Prediction> members;
    private final double[] declaredWeights;
    private final double[] weights;

    private Ensembles(MiningModel model, Scope scope, List<Prediction> members) {
        this.model = model;
        this.scope = scope;
        this.members = members;
        precision = scope.precision;
        Segmentation segmentation = model.requireSegmentation();
        method = segmentation.requireMultipleModelMethod();
        treatment = segmentation.getMissingPredictionTreatment();
        declaredWeights = segmentation.requireSegments().stream()
                .mapToDouble(segment -> precision.round(segment.getWeight().doubleValue()))
                .toArray();
        weights = Arrays.stream(declaredWeights)
                .map(weight -> method.value().startsWith("weighted") ? weight : 1)
                .toArray();
    }

    static Prediction combine(MiningModel model, Scope scope, List<Prediction> members) {
        Ensembles ensemble = new Ensembles(model, scope, members);
        if (model.requireMiningFunction() == MiningFunction.REGRESSION) {
            return Rescaling.regression(ensemble.number(), model, scope);
        }
        Prediction prediction = switch (ensemble.method) {
            case MAJORITY_VOTE, WEIGHTED_MAJORITY_VOTE -> ensemble.vote();
            case AVERAGE, WEIGHTED_AVERAGE -> ensemble.averageProbabilities();
            default -> throw ensemble.unsupported();
        };
        return Rescaling.classification(prediction, model, scope);
    }

    private Term number() {
        List<Term> values =
                members.stream().map(member -> member.value().term()).toList();
        return switch (method) {
            case SUM, WEIGHTED_SUM -> total(values);
            case AVERAGE, WEIGHTED_AVERAGE -> Links.divide(total(values), totalWeight(), precision);
            case MEDIAN, WEIGHTED_MEDIAN -> median(values);
            default -> throw unsupported();
        };
    }

    private Prediction averageProbabilities() {
        Term totalWeight = totalWeight();
        Map<Double, Term> probabilities =
                Prediction.mergeProbabilities(members, shares -> Links.divide(total(shares), totalWeight, precision));
        // JPMML breaks a tie by the first member's order of classes, which in a vote differs from row to row.
        if (probabilities.isEmpty() || holdsVote(model)) {
            throw unsupported();
        }
        return Prediction.of(probabilities, scope);
    }

    private static boolean holdsVote(Model model) {
        boolean votes = model instanceof MiningModel ensemble
                && ensemble.requireSegmentation()
                        .requireMultipleModelMethod()
                        .value()
                        .endsWith("Vote");
        return votes || ModelParts.membersOf(model).stream().anyMatch(Ensembles::holdsVote);
    }

    private Prediction vote() {
        List<Double> labels = members.stream()
                .flatMapToDouble(member -> member.probabilities().isEmpty()
                        ? Terms.possibleValues(member.value().term()).orElseThrow(this::unsupported)
                        : DoubleStream.concat(
                                member.probabilities().keySet().stream().mapToDouble(label -> label),
                                Terms.possibleValues(member.value().term()).orElse(DoubleStream.empty())))
                .distinct()
                .boxed()
                .toList();
        // JPMML adds up the classes in the order of their first votes, which changes the total if the sum is inexact.
        if (labels.isEmpty()
                || (labels.size() > 2
                        && Arrays.stream(weights).anyMatch(weight -> weight * 1024 != Math.rint(weight * 1024)))) {
            throw unsupported();
        }
        boolean strict = treatment == MissingPredictionTreatment.RETURN_MISSING;
        List<Term> votes = labels.stream()
                .map(label ->
                        sum(index -> ballot(index, label, weights[index], strict ? Absent.MISSING : 0), precision))
                .toList();
        List<Term> conditions = new ArrayList<>(strict ? List.of() : List.of(enoughPresent()));
        if (treatment == MissingPredictionTreatment.CONTINUE) {
            Term mostVotes = votes.stream()
                    .reduce((left, right) -> Terms.map(left, right, Math::max))
                    .orElseThrow();
            conditions.add(Terms.rowwise(
                    List.of(mostVotes, absentWeight(weights)),
                    row -> row[0] > 0 && row[1] > row[0] ? Absent.MISSING : row[0]));
        }
        List<Term> shares = Links.simpleMax(votes, precision).stream()
                .map(share -> Terms.guard(conditions, share))
                .toList();
        // A tie goes to the class that got a vote first. To find that class, sum ballots whose worth falls with each
        // member: 1, 1/4, 1/16 and so on.
        List<Term> ranks = new ArrayList<>(shares);
        labels.forEach(label ->
                ranks.add(sum(index -> ballot(index, label, Math.scalb(1.0, 1000 - 2 * index), 0), Precision.DOUBLE)));
        int count = labels.size();
        Term winner = Terms.rowwise(ranks, row -> {
            int best = 0;
            for (int i = 1; i < count; i++) {
                best = row[i] > row[best] || (row[i] == row[best] && row[count + i] > row[count + best]) ? i : best;
            }
            return Double.isNaN(row[best]) ? row[best] : labels.get(best);
        });
        return new Prediction(Prediction.label(winner, scope), shares.get(0), Links.byLabel(labels, shares));
    }

    private Term ballot(int member, double label, double worth, double ifMissing) {
        if (members.get(member).value().type() != scope.targetType()) {
            throw unsupported();
        }
        return Terms.orElse(
                Terms.map(members.get(member).value().term(), voted -> voted == label ? worth : 0), ifMissing);
    }

    private Term median(List<Term> values) {
        if (treatment == MissingPredictionTreatment.SKIP_SEGMENT) {
            throw unsupported();
        }
        double half = 0.5 * precision.sum(weights);
        Term present = sum(index -> Terms.map(values.get(index), value -> 0), precision);
        return Terms.guard(List.of(present), Terms.rowwise(values, row -> {
            int[] order = IntStream.range(0, row.length)
                    .boxed()
                    .sorted(Comparator.comparingDouble(index -> precision.round(row[index])))
                    .mapToInt(index -> index)
                    .toArray();
            if (method == MultipleModelMethod.MEDIAN) {
                double lower = precision.round(row[order[(row.length - 1) / 2]]);
                return precision.round(lower + 0.5 * (precision.round(row[order[row.length / 2]]) - lower));
            }
            double passed = 0;
            for (int index : order) {
                passed += weights[index];
                if (passed >= half) {
                    return precision.round(row[index]);
                }
            }
            return Absent.FAILED;
        }));
    }

    /** Returns the weighted sum of the members' values. Under skipSegment, members without a value are left out. */
    private Term total(List<Term> values) {
        boolean skips = treatment == MissingPredictionTreatment.SKIP_SEGMENT;
        IntFunction<Term> weighted = index -> weights[index] == 1
                ? values.get(index)
                : Terms.map(values.get(index), value -> precision.round(weights[index] * precision.round(value)));
        Term total = sum(index -> skips ? Terms.orElse(weighted.apply(index), 0) : weighted.apply(index), precision);
        return skips ? Terms.guard(List.of(enoughPresent()), total) : total;
    }

    private Term totalWeight() {
        if (treatment == MissingPredictionTreatment.SKIP_SEGMENT) {
            return sum(
                    index -> Terms.orElse(Terms.map(members.get(index).presence(), unused -> weights[index]), 0),
                    precision);
        }
        return Terms.constant(precision.sum(weights));
    }

    /** Returns a computed column that is missing for rows where members without a prediction hold more than missingThreshold of the total weight. */
    private Term enoughPresent() {
        double all = precision.sum(declaredWeights);
        double threshold = model.requireSegmentation().getMissingThreshold().doubleValue();
        return Terms.rowwise(
                List.of(absentWeight(declaredWeights)), row -> row[0] / all > threshold ? Absent.MISSING : row[0]);
    }

    private Term absentWeight(double[] worth) {
        return sum(
                index -> Terms.orElse(Terms.map(members.get(index).presence(), unused -> 0), worth[index]), precision);
    }

    private Term sum(IntFunction<Term> part, Precision arithmetic) {
        boolean strict = treatment == MissingPredictionTreatment.RETURN_MISSING;
        List<Term> parts = IntStream.range(0, members.size()).mapToObj(part).toList();
        return Terms.sum(parts, arithmetic, strict ? Terms.Absence.FIRST : Terms.Absence.FAILURE_FIRST);
    }

    private Unsupported unsupported() {
        return new Unsupported(
                "multipleModelMethod " + method.value() + " over these segments", model.requireSegmentation());
    }
}
