package dev.shortlist.model.pmml;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dmg.pmml.Apply;
import org.dmg.pmml.Constant;
import org.dmg.pmml.DataField;
import org.dmg.pmml.DataType;
import org.dmg.pmml.DefineFunction;
import org.dmg.pmml.DerivedField;
import org.dmg.pmml.FieldRef;
import org.dmg.pmml.Interval;
import org.dmg.pmml.LocalTransformations;
import org.dmg.pmml.MiningField;
import org.dmg.pmml.MiningFunction;
import org.dmg.pmml.Model;
import org.dmg.pmml.OpType;
import org.dmg.pmml.PMML;
import org.dmg.pmml.ParameterField;
import org.dmg.pmml.ResultFeature;
import org.dmg.pmml.VisitorAction;
import org.dmg.pmml.mining.Segment;
import org.dmg.pmml.mining.Segmentation;
import org.dmg.pmml.scorecard.Scorecard;
import org.dmg.pmml.support_vector_machine.SupportVectorMachine;
import org.dmg.pmml.tree.Node;
import org.jpmml.evaluator.support_vector_machine.EnsureClassificationMethodTransformer;
import org.jpmml.model.visitors.AbstractVisitor;
import org.xml.sax.Attributes;
import org.xml.sax.helpers.AttributesImpl;

/** Brings what producers really write into line with what JPMML reads, where the meaning is not in doubt. */
final class Repairs extends AbstractVisitor {
    private Repairs() {}

    /** SAS writes the namespace with https. */
    static String namespace(String uri) {
        return uri.startsWith("https://www.dmg.org/") ? "http" + uri.substring("https".length()) : uri;
    }

    /** An infinite margin is no margin. */
    static Attributes attributes(String element, Attributes attributes) {
        if (!element.equals("Interval")) {
            return attributes;
        }
        AttributesImpl finite = new AttributesImpl(attributes);
        for (int i = finite.getLength() - 1; i >= 0; i--) {
            if (finite.getValue(i)
                    .matches(finite.getLocalName(i).equals("leftMargin") ? "-(INF|Infinity)" : "\\+?(INF|Infinity)")) {
                finite.removeAttribute(i);
            }
        }
        return finite;
    }

    static void apply(PMML pmml, Model model) {
        new Repairs().applyTo(pmml);
        OutputRepairs.apply(pmml);
        SharedTarget.apply(pmml);
        new EnsureClassificationMethodTransformer().apply(pmml);
        retypeTargets(pmml, model);
    }

    private static void retypeTargets(PMML pmml, Model model) {
        boolean rounds = model.getTargets() != null
                && model.getTargets().getTargets().stream().anyMatch(target -> target.getCastInteger() != null);
        Set<String> targets = model.requireMiningSchema().getMiningFields().stream()
                .filter(Literals::isTarget)
                .map(MiningField::requireName)
                .collect(Collectors.toSet());
        for (DataField field : pmml.requireDataDictionary().getDataFields()) {
            if (!targets.contains(field.getName())) {
                continue;
            }
            if (model.requireMiningFunction() == MiningFunction.REGRESSION
                    && !rounds
                    && field.getDataType() == DataType.INTEGER) {
                // A regression trained on whole numbers predicts fractions, and JPMML would refuse each as no integer.
                field.setDataType(DataType.DOUBLE);
            } else if (model.requireMiningFunction() == MiningFunction.CLASSIFICATION
                    && field.getOpType() == OpType.CONTINUOUS) {
                field.setOpType(OpType.CATEGORICAL);
            }
        }
    }

    @Override
    public VisitorAction visit(Node node) {
        return VisitorAction.SKIP;
    }

    /**
     * After a segment that takes its inputs as they are, JPMML keeps their values, and the next segment's own replacements
     * and outlier limits are skipped. It forgets the values of a segment that has a derived field, so each gets one.
     */
    @Override
    public VisitorAction visit(Segmentation segmentation) {
        List<Model> models = segmentation.requireSegments().stream()
                .map(Segment::requireModel)
                .toList();
        boolean treats = models.stream()
                .flatMap(model -> model.requireMiningSchema().getMiningFields().stream())
                .anyMatch(field -> !Literals.isTarget(field) && Literals.changesValues(field));
        for (Model model : treats ? models : List.<Model>of()) {
            if (model.getLocalTransformations() == null
                    || !model.getLocalTransformations().hasDerivedFields()) {
                model.setLocalTransformations(new LocalTransformations()
                        .addDerivedFields(new DerivedField(
                                "shortlist:unused", OpType.CONTINUOUS, DataType.DOUBLE, new Constant("0"))));
            }
        }
        return VisitorAction.CONTINUE;
    }

    /** The type was optional before PMML 3.1. */
    @Override
    public VisitorAction visit(DataField field) {
        if (field.getDataType() == null) {
            field.setDataType(field.getOpType() == OpType.CONTINUOUS ? DataType.DOUBLE : DataType.STRING);
        }
        return VisitorAction.CONTINUE;
    }

    /** Both margins were infinite, and an interval must have one. */
    @Override
    public VisitorAction visit(Interval interval) {
        if (interval.getLeftMargin() == null && interval.getRightMargin() == null) {
            interval.setLeftMargin(Double.NEGATIVE_INFINITY).setClosure(Interval.Closure.CLOSED_OPEN);
        }
        return VisitorAction.SKIP;
    }

    /** Reason codes are on by default, and JPMML then insists on their baselines though no output asks for one. */
    @Override
    public VisitorAction visit(Scorecard scorecard) {
        if (Stream.concat(Stream.of(scorecard), Streams.stream(Iterables.filter(getParents(), Model.class)))
                .flatMap(model -> OutputRepairs.outputsOf(model).stream())
                .noneMatch(field -> field.getResultFeature() == ResultFeature.REASON_CODE)) {
            scorecard.setUseReasonCodes(false);
        }
        return VisitorAction.CONTINUE;
    }

    /** SAS Enterprise Miner writes a parameter such as FMTWIDTH as a constant of that name, and calls text continuous. */
    @Override
    public VisitorAction visit(Apply call) {
        if (Iterables.find(getParents(), DefineFunction.class::isInstance, null) instanceof DefineFunction function
                && function.requireName().startsWith("SAS-")
                && function.hasParameterFields()
                && call.hasExpressions()) {
            List<ParameterField> parameters = function.getParameterFields();
            parameters.stream()
                    .filter(parameter -> parameter.getDataType() == null)
                    .forEach(parameter -> parameter.setOpType(null));
            call.getExpressions()
                    .replaceAll(operand -> operand instanceof Constant constant
                                    && parameters.stream()
                                            .anyMatch(parameter ->
                                                    parameter.requireName().equals(constant.getValue()))
                            ? new FieldRef((String) constant.getValue())
                            : operand);
        }
        return VisitorAction.CONTINUE;
    }

    /**
     * Before PMML 4.1 a pairwise machine could not name its second class, so R put it in an extension. Without that
     * class the machines are read as one against all, and predict wrongly.
     */
    @Override
    public VisitorAction visit(SupportVectorMachine machine) {
        if (machine.getAlternateTargetCategory() == null && machine.hasExtensions()) {
            machine.getExtensions().stream()
                    .filter(extension -> "alternateTargetCategory".equals(extension.getName()))
                    .forEach(extension -> machine.setAlternateTargetCategory(extension.getValue()));
        }
        return VisitorAction.SKIP;
    }
}
