package dev.shortlist.model.pmml;

import dev.shortlist.ShortlistException;
import java.util.EnumSet;
import org.dmg.pmml.MiningFunction;
import org.dmg.pmml.Model;
import org.dmg.pmml.PMML;
import org.dmg.pmml.ResultFeature;
import org.jpmml.evaluator.ModelEvaluator;
import org.jpmml.evaluator.ModelEvaluatorBuilder;
import org.jpmml.evaluator.visitors.ModelEvaluatorVisitorBattery;
import org.jpmml.model.visitors.MiningFieldInterner;

/** A PMML file with JPMML's evaluator for it. */
public record Document(PMML pmml, Model model, ModelEvaluator<?> evaluator) {
    private static final int MAX_INPUTS = 10_000;

    /** Builds the evaluator. JPMML optimises the file in place and merges equal elements, so run the markup checks before this. */
    public static Document of(PmmlFile file) {
        new BoundedPatterns().applyTo(file.pmml());
        ModelEvaluatorVisitorBattery optimisations = new ModelEvaluatorVisitorBattery(false);
        // MiningFieldInterner saves little memory, and takes seconds for a model with thousands of inputs.
        optimisations.remove(MiningFieldInterner.class);
        optimisations.applyTo(file.pmml());
        ModelEvaluatorBuilder builder = new ModelEvaluatorBuilder(file.pmml(), file.model())
                .setModelEvaluatorFactory(new BranchingTree.Factory())
                .setCheckSchema(false);
        if (file.model().requireMiningFunction() == MiningFunction.CLASSIFICATION && !file.declaresProbability()) {
            // JPMML works out probabilities only when something asks for them.
            builder.setExtraResultFeatures(EnumSet.of(ResultFeature.PROBABILITY));
        }
        ModelEvaluator<?> evaluator = builder.build();
        if (evaluator.getInputFields().size() > MAX_INPUTS) {
            throw ShortlistException.tooLarge(
                    "The model has " + evaluator.getInputFields().size() + " inputs, and the limit is " + MAX_INPUTS
                            + ". Train it on fewer.");
        }
        return new Document(file.pmml(), file.model(), evaluator);
    }
}
