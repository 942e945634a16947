package dev.shortlist.model.pmml;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.dmg.pmml.Model;
import org.dmg.pmml.Output;
import org.dmg.pmml.OutputField;
import org.dmg.pmml.PMML;
import org.dmg.pmml.ResultFeature;
import org.dmg.pmml.tree.Node;
import org.dmg.pmml.tree.TreeModel;

/** Drops the output fields that cannot be worked out, or that a file declares twice. */
final class OutputRepairs {
    private OutputRepairs() {}

    static void apply(PMML pmml) {
        pmml.getModels().forEach(OutputRepairs::repair);
    }

    /** Repairs a model and its segments, and returns the names of the output fields that no longer exist. */
    private static Set<String> repair(Model model) {
        List<Model> members = ModelParts.membersOf(model);
        Set<String> gone = new HashSet<>();
        members.forEach(member -> gone.addAll(repair(member)));
        members.forEach(member -> ModelParts.outputsOf(member).forEach(field -> gone.remove(field.getName())));
        List<OutputField> kept = new ArrayList<>();
        for (OutputField field : ModelParts.outputsOf(model)) {
            if (isUnknowable(field, model)
                    || (field.getExpression() != null
                            && !Collections.disjoint(Usage.fieldsIn(field.getExpression()), gone))) {
                gone.add(field.getName());
            } else if (Stream.concat(kept.stream(), passedOn(model)).noneMatch(other -> repeats(field, other))) {
                kept.add(field);
                gone.remove(field.getName());
            }
        }
        if (kept.size() < ModelParts.outputsOf(model).size()) {
            model.setOutput(kept.isEmpty() ? null : new Output().addOutputFields(kept.toArray(OutputField[]::new)));
        }
        return gone;
    }

    /** Whether an output cannot be computed: a residual, which needs the actual outcome, or the probability of a tree without score distributions. */
    private static boolean isUnknowable(OutputField field, Model model) {
        return field.getResultFeature() == ResultFeature.RESIDUAL
                || (field.getResultFeature() == ResultFeature.PROBABILITY
                        && model instanceof TreeModel tree
                        && !hasDistributions(tree.requireNode()));
    }

    static boolean hasDistributions(Node node) {
        return node.hasScoreDistributions()
                || (node.hasNodes() && node.getNodes().stream().anyMatch(OutputRepairs::hasDistributions));
    }

    /** Returns the outputs that a chain inherits from its last model. The Nyoka exporter declares those outputs on the chain as well. */
    private static Stream<OutputField> passedOn(Model model) {
        Model last = ModelParts.lastOfChain(model);
        return last == null ? Stream.empty() : ModelParts.outputsOf(last).stream();
    }

    private static boolean repeats(OutputField field, OutputField other) {
        return field.getExpression() == null
                && field.requireName().equals(other.getName())
                && field.getResultFeature() == other.getResultFeature()
                && Objects.equals(field.getValue(), other.getValue())
                && field.getRank().equals(other.getRank())
                && Objects.equals(field.getSegmentId(), other.getSegmentId());
    }
}
