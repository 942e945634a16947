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

/** Corrects the quirks of PMML exporters so that JPMML can read their files, where the intended meaning is clear. */
final class Repairs extends AbstractVisitor {
    private Repairs() {}

    /** Changes an https PMML namespace, as SAS writes it, to the standard http form. */
    static String namespace(String uri) {
        return uri.startsWith("https://www.dmg.org/") ? "http" + uri.substring("https".length()) : uri;
    }

    /** Removes an Interval's leftMargin or rightMargin if it is infinite, because an absent bound means the same. */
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
        Set<String> targets = ModelParts.targetNames(model).collect(Collectors.toSet());
        for (DataField field : pmml.requireDataDictionary().getDataFields()) {
            if (!targets.contains(field.getName())) {
                continue;
            }
            if (model.requireMiningFunction() == MiningFunction.REGRESSION
                    && !rounds
                    && field.getDataType() == DataType.INTEGER) {
                // A regression on an integer target predicts fractions, which JPMML would reject as non-integers.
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
     * Works around JPMML's cache of input values. After a segment that takes its inputs unchanged, JPMML reuses the
     * values, and skips the next segment's replacements and outlier limits. JPMML does not reuse the values of a
     * segment that has a derived field, so each segment gets a dummy one.
     */
    @Override
    public VisitorAction visit(Segmentation segmentation) {
        List<Model> models = segmentation.requireSegments().stream()
                .map(Segment::requireModel)
                .toList();
        boolean treats = models.stream()
                .flatMap(model -> model.requireMiningSchema().getMiningFields().stream())
                .anyMatch(field -> !ModelParts.isTarget(field) && Literals.changesValues(field));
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

    /** Supplies a missing dataType attribute, which was optional before PMML 3.1. */
    @Override
    public VisitorAction visit(DataField field) {
        if (field.getDataType() == null) {
            field.setDataType(field.getOpType() == OpType.CONTINUOUS ? DataType.DOUBLE : DataType.STRING);
        }
        return VisitorAction.CONTINUE;
    }

    /** Gives an interval a lower bound of negative infinity if both its bounds were removed as infinite. JPMML requires at least one bound. */
    @Override
    public VisitorAction visit(Interval interval) {
        if (interval.getLeftMargin() == null && interval.getRightMargin() == null) {
            interval.setLeftMargin(Double.NEGATIVE_INFINITY).setClosure(Interval.Closure.CLOSED_OPEN);
        }
        return VisitorAction.SKIP;
    }

    /** Turns reason codes off unless an output asks for one. They are on by default, and JPMML would then require baseline scores. */
    @Override
    public VisitorAction visit(Scorecard scorecard) {
        if (Stream.concat(Stream.of(scorecard), Streams.stream(Iterables.filter(getParents(), Model.class)))
                .flatMap(model -> ModelParts.outputsOf(model).stream())
                .noneMatch(field -> field.getResultFeature() == ResultFeature.REASON_CODE)) {
            scorecard.setUseReasonCodes(false);
        }
        return VisitorAction.CONTINUE;
    }

    /** Repairs SAS Enterprise Miner functions, which write a parameter reference such as FMTWIDTH as a constant, and mark text as continuous. */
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
     * Reads an SVM's second class from an Extension, where R put it because PMML before 4.1 had no attribute for it.
     * Without that class, one-against-one machines are read as one-against-all, and predict wrongly.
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
