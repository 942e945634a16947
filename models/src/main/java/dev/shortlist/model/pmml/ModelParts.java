package dev.shortlist.model.pmml;

import java.util.List;
import java.util.stream.Stream;
import org.dmg.pmml.MiningField;
import org.dmg.pmml.Model;
import org.dmg.pmml.Output;
import org.dmg.pmml.OutputField;
import org.dmg.pmml.mining.MiningModel;
import org.dmg.pmml.mining.Segment;
import org.dmg.pmml.mining.Segmentation.MultipleModelMethod;
import org.jspecify.annotations.Nullable;

/** Finds the parts of a PMML model: its targets, its output fields and the models of its segments. */
public final class ModelParts {
    private ModelParts() {}

    public static boolean isTarget(MiningField field) {
        return field.getUsageType() == MiningField.UsageType.TARGET
                || field.getUsageType() == MiningField.UsageType.PREDICTED;
    }

    static Stream<String> targetNames(Model model) {
        return model.requireMiningSchema().getMiningFields().stream()
                .filter(ModelParts::isTarget)
                .map(MiningField::requireName);
    }

    public static List<OutputField> outputsOf(Model model) {
        Output output = model.getOutput();
        return output != null && output.hasOutputFields() ? output.getOutputFields() : List.of();
    }

    /** Returns the models in the segments of a MiningModel, or an empty list for any other model. */
    public static List<Model> membersOf(Model model) {
        List<Segment> segments = model instanceof MiningModel ensemble
                ? ensemble.requireSegmentation().requireSegments()
                : List.of();
        return segments.stream().map(Segment::requireModel).toList();
    }

    /** Returns the last model of a model chain, or null if {@code model} is not a chain. */
    static @Nullable Model lastOfChain(Model model) {
        if (!(model instanceof MiningModel chain)
                || chain.requireSegmentation().requireMultipleModelMethod() != MultipleModelMethod.MODEL_CHAIN) {
            return null;
        }
        List<Segment> segments = chain.requireSegmentation().requireSegments();
        return segments.get(segments.size() - 1).requireModel();
    }
}
