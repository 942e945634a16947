package dev.shortlist.model.pmml;

import java.util.Set;
import java.util.TreeSet;
import org.dmg.pmml.MiningFunction;
import org.dmg.pmml.Model;
import org.dmg.pmml.OutputField;
import org.dmg.pmml.ResultFeature;
import org.dmg.pmml.ScoreDistribution;
import org.dmg.pmml.VisitorAction;
import org.dmg.pmml.regression.RegressionTable;
import org.dmg.pmml.tree.Node;
import org.dmg.pmml.tree.TreeModel;
import org.jpmml.model.visitors.AbstractVisitor;
import org.jspecify.annotations.Nullable;

/** Collects the class labels in a model's markup. Used when the target lists no classes and the generated test rows revealed none. */
final class DeclaredClasses extends AbstractVisitor {
    private final Set<String> labels = new TreeSet<>();

    private DeclaredClasses() {}

    static Set<String> of(Model model) {
        DeclaredClasses found = new DeclaredClasses();
        found.applyTo(model);
        return found.labels;
    }

    static boolean haveProbabilities(Model model) {
        return !(model instanceof TreeModel tree) || OutputRepairs.hasDistributions(tree.requireNode());
    }

    @Override
    public VisitorAction visit(RegressionTable table) {
        return add(table.getTargetCategory());
    }

    @Override
    public VisitorAction visit(OutputField output) {
        return add(output.getResultFeature() == ResultFeature.PROBABILITY ? output.getValue() : null);
    }

    @Override
    public VisitorAction visit(TreeModel tree) {
        return tree.requireMiningFunction() == MiningFunction.CLASSIFICATION
                ? VisitorAction.CONTINUE
                : VisitorAction.SKIP;
    }

    @Override
    public VisitorAction visit(Node node) {
        return add(node.getScore());
    }

    @Override
    public VisitorAction visit(ScoreDistribution share) {
        return add(share.getValue());
    }

    private VisitorAction add(@Nullable Object label) {
        if (label != null) {
            labels.add(Literals.text(label));
        }
        return VisitorAction.CONTINUE;
    }
}
