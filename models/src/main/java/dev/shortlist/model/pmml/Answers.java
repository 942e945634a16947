package dev.shortlist.model.pmml;

import dev.shortlist.model.Result;
import java.util.List;
import java.util.Map;
import org.jpmml.evaluator.EvaluatorUtil;
import org.jpmml.evaluator.HasEntityAffinity;
import org.jpmml.evaluator.HasProbability;
import org.jpmml.evaluator.TargetField;
import org.jspecify.annotations.Nullable;

/** Picks one result out of all that JPMML says about a row. */
final class Answers {
    private Answers() {}

    /** A String, Integer, Double or Boolean; or null. */
    static @Nullable Object value(Document document, Map<String, ?> answer, Result result) {
        Object target = target(document, answer);
        Object value = switch (result.kind()) {
            case OUTPUT -> answer.get(result.name());
            case TARGET -> EvaluatorUtil.decode(answer.containsKey(result.name()) ? answer.get(result.name()) : target);
            case PROBABILITY ->
                target instanceof HasProbability distribution ? probability(distribution, result.name()) : null;
            case PREDICTED ->
                target == null
                        ? null
                        : Literals.text(EvaluatorUtil.decode(target)).equals(result.name()) ? 1.0 : 0.0;
            case AFFINITY -> target instanceof HasEntityAffinity cluster ? cluster.getEntityAffinity() : null;
        };
        if (value instanceof Float || value instanceof Double) {
            return ((Number) value).doubleValue() + 0.0;
        }
        return value == null || value instanceof Integer || value instanceof Boolean ? value : Literals.text(value);
    }

    static @Nullable Object target(Document document, Map<String, ?> answer) {
        List<TargetField> targets = document.evaluator().getTargetFields();
        String name = targets.isEmpty() ? null : targets.get(0).getName();
        return answer.get(answer.containsKey(name) ? name : null);
    }

    /** JPMML's keys are typed, and it gives 0 for one of the wrong type; so the class is found by its text. */
    private static double probability(HasProbability distribution, String label) {
        for (Object category : distribution.getCategories()) {
            if (Literals.text(category).equals(label)) {
                return distribution.getProbability(category);
            }
        }
        return 0;
    }
}
