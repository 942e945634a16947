package dev.shortlist.model.pmml;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dmg.pmml.DataField;
import org.dmg.pmml.DataType;
import org.dmg.pmml.MiningField;
import org.dmg.pmml.MiningFunction;
import org.dmg.pmml.Model;
import org.dmg.pmml.PMML;
import org.dmg.pmml.VisitorAction;
import org.dmg.pmml.mining.MiningModel;
import org.dmg.pmml.mining.Segment;
import org.dmg.pmml.mining.Segmentation;
import org.dmg.pmml.tree.Node;
import org.jpmml.model.visitors.AbstractVisitor;

/**
 * Declares the same target field on an ensemble and on the member classifiers that decide its class.
 *
 * <p>JPMML gives a class label the type of its own model's target, or the type text if that model names no target.
 * JPMML would then look for the integer class 1 among the texts "0" and "1", and return a probability of zero.
 */
final class SharedTarget extends AbstractVisitor {
    private final Set<String> typedFields;

    private SharedTarget(Set<String> typedFields) {
        this.typedFields = typedFields;
    }

    static void apply(PMML pmml) {
        new SharedTarget(pmml.requireDataDictionary().getDataFields().stream()
                        .filter(field -> field.getDataType() != DataType.STRING)
                        .map(DataField::requireName)
                        .collect(Collectors.toSet()))
                .applyTo(pmml);
    }

    @Override
    public VisitorAction visit(Node node) {
        return VisitorAction.SKIP;
    }

    @Override
    public VisitorAction visit(MiningModel ensemble) {
        List<Model> classifiers = withDecidingMembers(ensemble).toList();
        List<String> targets =
                classifiers.stream().flatMap(ModelParts::targetNames).distinct().toList();
        if (targets.size() == 1 && typedFields.contains(targets.get(0))) {
            for (Model classifier : classifiers) {
                if (ModelParts.targetNames(classifier).findAny().isEmpty()) {
                    MiningField target = new MiningField(targets.get(0)).setUsageType(MiningField.UsageType.TARGET);
                    classifier.requireMiningSchema().addMiningFields(target);
                }
            }
        }
        return VisitorAction.CONTINUE;
    }

    /** Returns a classifier and the members that decide its class. In a chain only the last member decides; the others may have other classes. */
    private static Stream<Model> withDecidingMembers(Model model) {
        if (model.getMiningFunction() != MiningFunction.CLASSIFICATION) {
            return Stream.empty();
        }
        if (!(model instanceof MiningModel ensemble)) {
            return Stream.of(model);
        }
        Segmentation segmentation = ensemble.requireSegmentation();
        List<Segment> segments = segmentation.requireSegments();
        int skipped = switch (segmentation.requireMultipleModelMethod()) {
            case MODEL_CHAIN -> segments.size() - 1;
            case MULTI_MODEL_CHAIN -> segments.size();
            default -> 0;
        };
        return Stream.concat(
                Stream.of(model),
                segments.stream().skip(skipped).flatMap(segment -> withDecidingMembers(segment.requireModel())));
    }
}
