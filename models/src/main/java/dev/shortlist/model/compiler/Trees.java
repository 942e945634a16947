package dev.shortlist.model.compiler;

import com.google.common.base.Suppliers;
import dev.shortlist.model.kernel.Absent;
import dev.shortlist.model.kernel.Branch;
import dev.shortlist.model.kernel.Precision;
import dev.shortlist.model.kernel.Term;
import dev.shortlist.model.kernel.Tree;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.dmg.pmml.DataType;
import org.dmg.pmml.MiningFunction;
import org.dmg.pmml.Predicate;
import org.dmg.pmml.ScoreDistribution;
import org.dmg.pmml.tree.Node;
import org.dmg.pmml.tree.TreeModel;

/** Compiles a TreeModel. Its strategies for missing values and for no true child become ordinary branches. */
final class Trees {
    private final TreeModel model;
    private final Scope scope;
    private final Decisions decisions;
    private final List<Node> leaves = new ArrayList<>();

    private Trees(TreeModel model, Scope scope) {
        this.model = model;
        this.scope = scope;
        decisions = new Decisions(scope);
    }

    static Prediction compile(TreeModel model, Scope scope) {
        Trees trees = new Trees(model, scope);
        Node root = model.requireNode();
        Tree tree = new Tree(trees.decisions.firstTrue(
                List.of(root.requirePredicate()), List.of(trees.enter(root)), Tree.NONE, null));
        if (model.requireMiningFunction() == MiningFunction.CLASSIFICATION) {
            return Rescaling.classification(trees.classification(tree), model, scope)
                    .endingAt(() -> trees.ids(tree));
        }
        DataType type = scope.precision == Precision.FLOAT ? DataType.FLOAT : DataType.DOUBLE;
        double[] scores = trees.values(node -> scope.vocabulary.require(type, node.getScore()));
        return Rescaling.regression(tree.valued(scores, Absent.MISSING), model, scope)
                .endingAt(() -> trees.ids(tree));
    }

    private Branch enter(Node node) {
        if (node.getEmbeddedModel() != null) {
            throw new Unsupported(node.getEmbeddedModel());
        }
        Supplier<Branch> here = Suppliers.memoize(() -> {
            if (!node.hasScore()) {
                return Tree.FAILED;
            }
            leaves.add(node);
            return new Branch.Leaf(Tree.FIRST_LEAF + leaves.size() - 1);
        });
        if (!node.hasNodes()) {
            return here.get();
        }
        List<Predicate> predicates = new ArrayList<>();
        List<Branch> children = new ArrayList<>();
        Branch defaultChild = Tree.FAILED;
        for (Node child : node.getNodes()) {
            predicates.add(child.requirePredicate());
            children.add(enter(child));
            if (node.getDefaultChild() != null
                    && defaultChild.equals(Tree.FAILED)
                    && (node.getDefaultChild() == child
                            || node.getDefaultChild().equals(child.getId()))) {
                defaultChild = children.get(children.size() - 1);
            }
        }
        TreeModel.MissingValueStrategy strategy = model.getMissingValueStrategy();
        Branch ifUnknown = switch (strategy) {
            case NONE -> null;
            case NULL_PREDICTION -> Tree.NONE;
            case LAST_PREDICTION -> here.get();
            case DEFAULT_CHILD -> defaultChild;
            default -> throw new Unsupported("missingValueStrategy " + strategy.value(), model);
        };
        boolean stays = model.getNoTrueChildStrategy() == TreeModel.NoTrueChildStrategy.RETURN_LAST_PREDICTION
                && node.hasScore();
        return decisions.firstTrue(predicates, children, stays ? here.get() : Tree.NONE, ifUnknown);
    }

    private Prediction classification(Tree tree) {
        Typed label =
                Prediction.label(tree.valued(values(node -> scope.label(node.getScore())), Absent.MISSING), scope);
        if (leaves.stream().noneMatch(Node::hasScoreDistributions)) {
            return Prediction.of(label);
        }
        // A node with no distribution gives a class and no probability.
        Map<Double, double[]> tables = new LinkedHashMap<>();
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
            List<ScoreDistribution> shares =
                    leaves.get(leaf).hasScoreDistributions() ? leaves.get(leaf).getScoreDistributions() : List.of();
            boolean stated = !shares.isEmpty() && shares.get(0).getProbability() != null;
            double[] weights = shares.stream()
                    .map(share -> stated ? share.requireProbability() : share.requireRecordCount())
                    .mapToDouble(weight -> scope.precision.round(weight.doubleValue()))
                    .toArray();
            double total = scope.precision.sum(weights);
            for (int i = 0; i < weights.length; i++) {
                double[] table = tables.computeIfAbsent(
                        scope.label(shares.get(i).requireValue()),
                        unused -> values(node -> node.hasScoreDistributions() ? 0 : Absent.FAILED));
                table[leaf] = total == 0 ? Absent.FAILED : scope.precision.round(weights[i] / total);
            }
        }
        Map<Double, Term> probabilities = new LinkedHashMap<>();
        tables.forEach((category, table) -> probabilities.put(category, tree.valued(table, Absent.MISSING)));
        return new Prediction(label, label.term(), probabilities);
    }

    /** Returns the id of each row's final node. A row that reaches no node fails, because the model's default prediction has no node id. */
    private Typed ids(Tree tree) {
        if (leaves.stream().anyMatch(leaf -> leaf.getId() == null)) {
            throw new Unsupported("the id of a node that has none", model);
        }
        return new Typed(
                tree.valued(values(leaf -> scope.vocabulary.require(DataType.STRING, leaf.getId())), Absent.FAILED),
                DataType.STRING);
    }

    private double[] values(ToDoubleFunction<Node> value) {
        return leaves.stream().mapToDouble(value).toArray();
    }
}
