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
import org.dmg.pmml.True;
import org.dmg.pmml.mining.MiningModel;
import org.dmg.pmml.mining.Segment;
import org.dmg.pmml.mining.Segmentation;
import org.dmg.pmml.regression.NumericPredictor;
import org.dmg.pmml.regression.RegressionModel;
import org.dmg.pmml.regression.RegressionTable;

/**
 * Gives a linear classifier without a link function, such as Spark MLlib's SVM, its margin as an output. PMML clips
 * that number to 0 and 1 to call it a probability, which would tie all the best customers.
 */
final class Margins {
    private static final String SUM = "shortlist:margin";

    private Margins() {}

    /** The model as a chain that also gives each class's margin; or as it is, if it is of another kind. */
    static Model expose(PMML pmml, Model model) {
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
                        schema(fields.stream().filter(field -> !Literals.isTarget(field))),
                        List.of(first.setTargetCategory(null)))
                .setMathContext(linear.getMathContext())
                .setOutput(new Output().addOutputFields(number(SUM).setFinalResult(false)));
        Model classifier = new RegressionModel(
                        MiningFunction.CLASSIFICATION,
                        schema(fields.stream().filter(Literals::isTarget)).addMiningFields(new MiningField(SUM)),
                        List.of(
                                new RegressionTable(0)
                                        .setTargetCategory(firstClass)
                                        .addNumericPredictors(new NumericPredictor(SUM, 1)),
                                new RegressionTable(0).setTargetCategory(second.requireTargetCategory())))
                .setMathContext(linear.getMathContext())
                .setOutput(requireNonNullElse(linear.getOutput(), new Output())
                        .addOutputFields(
                                margin(firstClass, new FieldRef(SUM)),
                                margin(
                                        second.requireTargetCategory(),
                                        new Apply("-").addExpressions(new Constant("1"), new FieldRef(SUM)))));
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

    /** The chain has treated the values already, so its members take them as they are. */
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
