package dev.shortlist.registry;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.Names;
import dev.shortlist.model.Conversion;
import dev.shortlist.model.RankBy;
import dev.shortlist.model.Result;
import dev.shortlist.model.Results;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.ScoringModel;
import dev.shortlist.model.load.PmmlModel;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What was learned of a model file or a formula when it was added.
 *
 * @param engine the engine that scores the model; null if the model gives no number to rank by
 * @param ranksBy the result to rank by; null if no result is the obvious choice and the user has not chosen one
 * @param canKeep the results that a segment can keep beside the scores
 * @param parts the versions that a formula is pinned to; null for a file
 * @param columns the names in a formula that are columns of the source; null if there are none
 * @param conversion how the file was converted to PMML; null for a PMML file or a formula
 */
public record ModelDescription(
        @JsonProperty("engine") @Nullable String engine,
        @JsonProperty("engine_reason") @Nullable String engineReason,

        @JsonProperty("ranks_by") @JsonInclude(ALWAYS) @Nullable
        String ranksBy,

        @JsonProperty("verified") boolean verified,
        @JsonProperty("classes") List<String> classes,
        @JsonProperty("outputs") List<String> outputs,
        @JsonProperty("can_keep") List<String> canKeep,
        @JsonProperty("inputs") List<InputField> inputs,
        @JsonProperty("formula") @Nullable String formula,
        @JsonProperty("parts") @Nullable List<String> parts,
        @JsonProperty("columns") @Nullable List<String> columns,
        @JsonProperty("conversion") @Nullable Conversion conversion) {
    /** One input of the model. */
    public record InputField(
            @JsonProperty("name") String name,
            @JsonProperty("type") String type,
            @JsonProperty("valid_values") @Nullable List<String> validValues,
            @JsonProperty("valid_range") @Nullable String validRange) {}

    /** Returns what a user should know about the model beyond its inputs and results, as sentences. */
    public List<String> notes() {
        return conversion != null
                ? conversion.notes()
                : columns != null
                        ? List.of("The formula needs these columns: " + Names.list(columns) + ".")
                        : List.of();
    }

    static ModelDescription of(ScoringModel model, RankBy rankBy) {
        Results results = model.results();
        boolean stated = rankBy.classLabel() != null || rankBy.output() != null;
        Optional<Result> score = stated ? Optional.of(results.resolve(rankBy)) : results.obvious();
        Optional<Scorer> scorer =
                score.or(results::any).map(result -> model.scorer(new Scorer.Request(result, List.of())));
        FormulaModel.Definition formula = model instanceof FormulaModel combined ? combined.definition() : null;
        return new ModelDescription(
                scorer.map(Scorer::engineName).orElse(null),
                scorer.map(Scorer::reason).orElse(null),
                score.map(Result::toString).orElse(null),
                model.isVerified(),
                results.classes(),
                names(results.rankable()),
                names(results.fields().keySet()),
                model.inputs().stream()
                        .map(input -> new InputField(
                                input.name(),
                                input.type().toString(),
                                input.validValues().isEmpty() ? null : input.validValues(),
                                input.validRange()))
                        .distinct()
                        .toList(),
                formula == null ? null : formula.formula(),
                formula == null
                        ? null
                        : formula.parts().stream().map(Object::toString).toList(),
                formula == null ? null : formula.columns(),
                model instanceof PmmlModel file ? file.conversion().orElse(null) : null);
    }

    private static List<String> names(Collection<Result> results) {
        return results.stream().map(Result::toString).distinct().toList();
    }
}
