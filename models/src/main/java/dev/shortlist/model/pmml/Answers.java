package dev.shortlist.model.pmml;

import dev.shortlist.model.Result;
import java.util.List;
import java.util.Map;
import org.jpmml.evaluator.EvaluatorUtil;
import org.jpmml.evaluator.HasEntityAffinity;
import org.jpmml.evaluator.HasProbability;
import org.jpmml.evaluator.TargetField;
import org.jspecify.annotations.Nullable;

/** Extracts one result from the map of values that JPMML returns for a row. */
final class Answers {
    private Answers() {}

    /** Returns the result's value as a String, Integer, Double or Boolean, or null if the row has no such value. */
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

    /** Finds a class's probability by the text of its label. JPMML's keys are typed, and a key of the wrong type would silently give 0. */
    private static double probability(HasProbability distribution, String label) {
        for (Object category : distribution.getCategories()) {
            if (Literals.text(category).equals(label)) {
                return distribution.getProbability(category);
            }
        }
        return 0;
    }
}
