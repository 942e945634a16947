package dev.shortlist.model.pmml;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.dmg.pmml.DataType;
import org.dmg.pmml.Model;
import org.dmg.pmml.PMML;
import org.dmg.pmml.ResultFeature;
import org.dmg.pmml.ScoreDistribution;
import org.dmg.pmml.ScoreFrequency;
import org.dmg.pmml.tree.Node;
import org.dmg.pmml.tree.TreeModel;
import org.jpmml.evaluator.EvaluationContext;
import org.jpmml.evaluator.HasConfidence;
import org.jpmml.evaluator.ModelEvaluator;
import org.jpmml.evaluator.ModelEvaluatorFactory;
import org.jpmml.evaluator.PredicateUtil;
import org.jpmml.evaluator.ProbabilityDistribution;
import org.jpmml.evaluator.Report;
import org.jpmml.evaluator.TargetUtil;
import org.jpmml.evaluator.TypeUtil;
import org.jpmml.evaluator.ValueFactory;
import org.jpmml.evaluator.ValueMap;
import org.jpmml.model.MissingAttributeException;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a tree whose missing-value strategy is weightedConfidence or aggregateNodes, which JPMML lacks. Where a
 * predicate is UNKNOWN, the row follows several children, and their predictions are combined as the PMML specification
 * says. A regression gets the mean of the children's scores, weighted by record count.
 */
final class BranchingTree extends ModelEvaluator<TreeModel> {

    /** Builds a BranchingTree for a tree that needs one, and JPMML's own evaluator for every other model. */
    static final class Factory extends ModelEvaluatorFactory {

        @Override
        public ModelEvaluator<?> newModelEvaluator(PMML pmml, Model model, Set<ResultFeature> extra) {
            return model instanceof TreeModel tree && branches(tree)
                    ? new BranchingTree(pmml, tree)
                    : super.newModelEvaluator(pmml, model, extra);
        }
    }

    /** A node that a row ends at, and that node's weight in the prediction. */
    private record End(Node node, double weight) {}

    private BranchingTree(PMML pmml, TreeModel model) {
        super(pmml, model);
    }

    static boolean branches(TreeModel tree) {
        return tree.getMissingValueStrategy() == TreeModel.MissingValueStrategy.WEIGHTED_CONFIDENCE
                || tree.getMissingValueStrategy() == TreeModel.MissingValueStrategy.AGGREGATE_NODES;
    }

    @Override
    public String getSummary() {
        return "Tree model";
    }

    @Override
    protected <V extends Number> Map<String, ?> evaluateRegression(ValueFactory<V> numbers, EvaluationContext row) {
        List<End> ends = ends(row);
        return ends.isEmpty()
                ? TargetUtil.evaluateRegressionDefault(numbers, getTargetField())
                : TargetUtil.evaluateRegression(
                        getTargetField(),
                        numbers.newValue(ends.stream()
                                .mapToDouble(end -> end.weight
                                        * (Double) TypeUtil.parseOrCast(DataType.DOUBLE, end.node.requireScore()))
                                .sum()));
    }

    @Override
    protected <V extends Number> Map<String, ?> evaluateClassification(ValueFactory<V> numbers, EvaluationContext row) {
        List<End> ends = ends(row);
        if (ends.isEmpty()) {
            return TargetUtil.evaluateClassificationDefault(numbers, getTargetField());
        }
        boolean byCount = ends.size() > 1 && aggregates();
        Map<Object, Double> probabilities = new LinkedHashMap<>();
        Map<Object, Double> confidences = new LinkedHashMap<>();
        for (End end : ends) {
            List<ScoreDistribution> shares = sumOf(end.node, byCount) > 0
                    ? end.node.getScoreDistributions()
                    : List.of(new ScoreFrequency(end.node.requireScore(), 1));
            double total = shares.stream()
                    .mapToDouble(share -> amountOf(share, byCount))
                    .sum();
            for (ScoreDistribution share : shares) {
                double probability = amountOf(share, byCount) / total;
                probabilities.merge(share.requireValue(), end.weight * probability, Double::sum);
                Number stated = share.getConfidence();
                double confidence = byCount || stated == null ? probability : stated.doubleValue();
                confidences.merge(share.requireValue(), end.weight * confidence, Double::sum);
            }
        }
        ValueMap<Object, V> values = new ValueMap<>();
        probabilities.forEach((label, probability) -> values.put(label, numbers.newValue(probability)));
        Object winner = ends.size() == 1
                ? ends.get(0).node.requireScore()
                : Collections.max(confidences.entrySet(), Map.Entry.comparingByValue())
                        .getKey();
        return TargetUtil.evaluateClassification(getTargetField(), new Merged<>(values, confidences, winner));
    }

    private static double amountOf(ScoreDistribution share, boolean byCount) {
        return (byCount || share.getProbability() == null ? share.requireRecordCount() : share.getProbability())
                .doubleValue();
    }

    /** Returns the sum of the node's ScoreDistribution counts or probabilities, or zero if the node has no distributions. */
    private static double sumOf(Node node, boolean byCount) {
        return node.hasScoreDistributions()
                ? node.getScoreDistributions().stream()
                        .mapToDouble(share -> amountOf(share, byCount))
                        .sum()
                : 0;
    }

    private boolean aggregates() {
        return getModel().getMissingValueStrategy() == TreeModel.MissingValueStrategy.AGGREGATE_NODES;
    }

    /**
     * Returns the nodes that a row ends at, with weights that add up to 1. With aggregateNodes, each node is weighted
     * by its own record count. Otherwise a parent's weight is divided among its children by their record counts.
     */
    private List<End> ends(EvaluationContext row) {
        Node root = getModel().requireNode();
        List<End> ends = Boolean.TRUE.equals(PredicateUtil.evaluate(root.requirePredicate(), row))
                ? descend(root, 1, row).toList()
                : List.of();
        List<End> weighed = ends.size() > 1 && aggregates()
                ? ends.stream()
                        .map(end -> new End(
                                end.node,
                                end.node.hasScoreDistributions() ? sumOf(end.node, true) : recordsOf(end.node)))
                        .toList()
                : ends;
        double total = weighed.stream().mapToDouble(End::weight).sum();
        return total == 0
                ? List.of()
                : weighed.stream()
                        .filter(end -> end.weight > 0)
                        .map(end -> new End(end.node, end.weight / total))
                        .toList();
    }

    private Stream<End> descend(Node node, double weight, EvaluationContext row) {
        List<Node> followed = new ArrayList<>();
        for (Node child : node.hasNodes() ? node.getNodes() : List.<Node>of()) {
            Boolean holds = PredicateUtil.evaluate(child.requirePredicate(), row);
            if (!Boolean.FALSE.equals(holds)) {
                followed.add(child);
            }
            if (Boolean.TRUE.equals(holds) && (followed.size() == 1 || aggregates())) {
                break;
            }
        }
        if (followed.isEmpty()) {
            boolean stays = !node.hasNodes()
                    || (node.hasScore()
                            && getModel().getNoTrueChildStrategy()
                                    == TreeModel.NoTrueChildStrategy.RETURN_LAST_PREDICTION);
            return stays ? Stream.of(new End(node, weight)) : Stream.empty();
        } else if (followed.size() == 1 || aggregates()) {
            return followed.stream().flatMap(child -> descend(child, weight, row));
        }
        double records = followed.stream().mapToDouble(BranchingTree::recordsOf).sum();
        return followed.stream()
                .filter(child -> records > 0)
                .flatMap(child -> descend(child, weight * recordsOf(child) / records, row));
    }

    private static double recordsOf(Node node) {
        if (node.getRecordCount() == null && !node.hasScoreDistributions()) {
            throw new MissingAttributeException(MissingAttributeException.formatMessage("Node@recordCount"), node);
        }
        return node.getRecordCount() != null ? node.getRecordCount().doubleValue() : sumOf(node, true);
    }

    private static final class Merged<V extends Number> extends ProbabilityDistribution<V> implements HasConfidence {
        private final Map<Object, Double> confidences;
        private final Object winner;

        Merged(ValueMap<Object, V> probabilities, Map<Object, Double> confidences, Object winner) {
            super(probabilities);
            this.confidences = confidences;
            this.winner = winner;
        }

        @Override
        protected void computeResult(DataType type) {
            setResult(TypeUtil.parseOrCast(type, winner));
        }

        @Override
        public Double getConfidence(Object label) {
            return confidences.getOrDefault(label, 0.0);
        }

        @Override
        public @Nullable Report getConfidenceReport(Object label) {
            return null;
        }
    }
}
