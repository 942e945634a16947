package dev.shortlist.model.pmml;

import static java.util.Objects.requireNonNullElse;

import dev.shortlist.model.Result;
import java.util.List;
import java.util.stream.Stream;
import org.dmg.pmml.Apply;
import org.dmg.pmml.Constant;
import org.dmg.pmml.DataType;
import org.dmg.pmml.Expression;
import org.dmg.pmml.FieldRef;
import org.dmg.pmml.InvalidValueTreatmentMethod;
import org.dmg.pmml.MiningField;
import org.dmg.pmml.MiningFunction;
import org.dmg.pmml.MiningSchema;
import org.dmg.pmml.Model;
import org.dmg.pmml.OpType;
import org.dmg.pmml.Output;
import org.dmg.pmml.OutputField;
import org.dmg.pmml.PMML;
import org.dmg.pmml.ResultFeature;
import org.dmg.pmml.SimplePredicate;
import org.dmg.pmml.True;
import org.dmg.pmml.mining.MiningModel;
import org.dmg.pmml.mining.Segment;
import org.dmg.pmml.mining.Segmentation;
import org.dmg.pmml.regression.NumericPredictor;
import org.dmg.pmml.regression.RegressionModel;
import org.dmg.pmml.regression.RegressionTable;
import org.dmg.pmml.tree.Node;
import org.dmg.pmml.tree.TreeModel;

/**
 * Exposes a classifier's margin (its raw score) as an output, where the classifier's own results would tie all the best
 * customers. For a linear classifier without a link function, such as Spark MLlib's SVM, PMML clips the margin to
 * between 0 and 1. A CatBoost classifier gives only the class.
 */
final class Margins {
    private static final String SUM = "shortlist:margin";

    private Margins() {}

    /** Returns the model to evaluate. A linear classifier becomes a model chain, a CatBoost chain gains margin outputs, and any other model is unchanged. */
    static Model expose(PMML pmml, Model model) {
        if (ModelParts.lastOfChain(model) instanceof TreeModel last) {
            exposeThreshold(last);
        }
        if (!(model instanceof RegressionModel linear)
                || linear.getMiningFunction() != MiningFunction.CLASSIFICATION
                || linear.getNormalizationMethod() != RegressionModel.NormalizationMethod.NONE
                || linear.requireRegressionTables().size() != 2
                || linear.getTargets() != null) {
            return model;
        }
        RegressionTable first = linear.getRegressionTables().get(0);
        RegressionTable second = linear.getRegressionTables().get(1);
        Object firstClass = first.requireTargetCategory();
        List<MiningField> fields = linear.requireMiningSchema().getMiningFields();
        Model sum = new RegressionModel(
                        MiningFunction.REGRESSION,
                        schema(fields.stream().filter(field -> !ModelParts.isTarget(field))),
                        List.of(first.setTargetCategory(null)))
                .setMathContext(linear.getMathContext())
                .setOutput(new Output().addOutputFields(number(SUM).setFinalResult(false)));
        Apply complement = new Apply("-").addExpressions(new Constant("1"), new FieldRef(SUM));
        Model classifier = new RegressionModel(
                        MiningFunction.CLASSIFICATION,
                        schema(fields.stream().filter(ModelParts::isTarget)).addMiningFields(new MiningField(SUM)),
                        List.of(
                                new RegressionTable(0)
                                        .setTargetCategory(firstClass)
                                        .addNumericPredictors(new NumericPredictor(SUM, 1)),
                                new RegressionTable(0).setTargetCategory(second.requireTargetCategory())))
                .setMathContext(linear.getMathContext())
                .setOutput(requireNonNullElse(linear.getOutput(), new Output())
                        .addOutputFields(
                                margin(firstClass, new FieldRef(SUM)),
                                margin(second.requireTargetCategory(), complement)));
        Model chain = new MiningModel(MiningFunction.CLASSIFICATION, linear.getMiningSchema())
                .setSegmentation(new Segmentation(
                                Segmentation.MultipleModelMethod.MODEL_CHAIN,
                                List.of(new Segment(True.INSTANCE, sum), new Segment(True.INSTANCE, classifier)))
                        .setMissingPredictionTreatment(Segmentation.MissingPredictionTreatment.RETURN_MISSING))
                .setMathContext(linear.getMathContext())
                .setLocalTransformations(linear.getLocalTransformations())
                .setModelVerification(linear.getModelVerification());
        chain.setLocator(linear.getLocator());
        pmml.getModels().set(pmml.getModels().indexOf(model), chain);
        return chain;
    }

    /** Adds margin outputs to the last model of a CatBoost chain, a one-split tree that picks the class by comparing the margin with a threshold. */
    private static void exposeThreshold(TreeModel tree) {
        List<Node> classes = tree.requireNode().hasNodes() ? tree.requireNode().getNodes() : List.of();
        if (tree.getMiningFunction() == MiningFunction.CLASSIFICATION
                && classes.size() == 2
                && classes.stream()
                        .allMatch(node -> node.hasScore() && !node.hasNodes() && !node.hasScoreDistributions())
                && classes.get(0).requirePredicate() instanceof SimplePredicate test
                && test.requireOperator() == SimplePredicate.Operator.GREATER_THAN
                && classes.get(1).requirePredicate() instanceof True) {
            FieldRef margin = new FieldRef(test.requireField());
            Apply negated = new Apply("-").addExpressions(new Constant("0"), margin);
            tree.setOutput(requireNonNullElse(tree.getOutput(), new Output())
                    .addOutputFields(
                            margin(classes.get(0).getScore(), margin),
                            margin(classes.get(1).getScore(), negated)));
        }
    }

    /** Builds the schema of a chain member. The chain has already treated missing and invalid values, so the member takes values as they are. */
    private static MiningSchema schema(Stream<MiningField> fields) {
        MiningSchema schema = new MiningSchema();
        fields.forEach(field -> schema.addMiningFields(new MiningField(field.requireName())
                .setUsageType(field.getUsageType())
                .setOpType(field.getOpType())
                .setInvalidValueTreatment(InvalidValueTreatmentMethod.AS_IS)));
        return schema;
    }

    private static OutputField margin(Object label, Expression value) {
        return number(Result.marginOf(Literals.text(label)).name())
                .setResultFeature(ResultFeature.TRANSFORMED_VALUE)
                .setExpression(value);
    }

    private static OutputField number(String name) {
        return new OutputField(name, OpType.CONTINUOUS, DataType.DOUBLE);
    }
}
