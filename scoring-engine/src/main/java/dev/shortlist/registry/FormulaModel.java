package dev.shortlist.registry;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Input;
import dev.shortlist.model.RankBy;
import dev.shortlist.model.Result;
import dev.shortlist.model.Results;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.ScoringModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link Formula}, with the model versions and columns that its names meant when it was added. */
public final class FormulaModel implements ScoringModel {
    /** The most PMML models that one row may need, through any depth of formulas. */
    private static final int MAX_MODELS = 50;

    /**
     * What is stored in place of a PMML file.
     *
     * @param parts the model versions, in the order in which the formula names them
     * @param columns the other names, in that order too; null if there are none
     */
    record Definition(
            @JsonProperty("formula") String formula,
            @JsonProperty("parts") List<Part> parts,
            @JsonProperty("columns") @Nullable List<String> columns) {}

    /** One model version, and what it ranks by. */
    record Part(
            @JsonProperty("model") String model,
            @JsonProperty("version") int version,
            @JsonProperty("sha256") String sha256,
            @JsonProperty("class") @Nullable String classLabel,
            @JsonProperty("output") @Nullable String output) {
        static Part of(ModelVersion version) {
            return new Part(
                    version.name(), version.version(), version.sha256(), version.classLabel(), version.output());
        }

        @Override
        public String toString() {
            return model + "@" + version;
        }
    }

    private final String sha256;
    private final Definition definition;
    private final Formula formula;
    private final List<ScoringModel> models;
    private final List<Input> columns;
    private final List<Scorer.Request> requests = new ArrayList<>();
    private final Map<Scorer.Request, Scorer> scorers = new ConcurrentHashMap<>();

    FormulaModel(String sha256, Definition definition, Function<String, ScoringModel> load) {
        this.sha256 = sha256;
        this.definition = definition;
        formula = Formula.parse(definition.formula);
        models = definition.parts.stream().map(part -> load.apply(part.sha256)).toList();
        columns = requireNonNullElse(definition.columns, List.<String>of()).stream()
                .map(name -> new Input(name, Input.Type.DOUBLE, List.of(), null, List.of(), List.of()))
                .toList();
        Streams.forEachPair(definition.parts.stream(), models.stream(), (part, model) -> {
            try {
                requests.add(new Scorer.Request(
                        model.results().resolve(new RankBy(part.classLabel, part.output, false)), List.of()));
            } catch (ShortlistException e) {
                throw e.prefixed("Model " + part + " has no score for the formula to use. Add that model again. ");
            }
        });
        if (size() > MAX_MODELS) {
            throw ShortlistException.invalid(
                    "The formula needs " + size() + " models for each row, and the limit is " + MAX_MODELS + ".");
        }
    }

    Definition definition() {
        return definition;
    }

    /** Returns the names of all models that this formula uses, including those in nested formulas. */
    Stream<String> modelNames() {
        return Stream.concat(
                definition.parts.stream().map(Part::model),
                models.stream()
                        .flatMap(model -> model instanceof FormulaModel inner ? inner.modelNames() : Stream.empty()));
    }

    @Override
    public String sha256() {
        return sha256;
    }

    @Override
    public List<Input> inputs() {
        return Stream.concat(models.stream().flatMap(model -> model.inputs().stream()), columns.stream())
                .toList();
    }

    @Override
    public Results results() {
        Result score = new Result(Result.Kind.TARGET, formula.text());
        return new Results(List.of(), List.of(score), Map.of(score, Input.Type.DOUBLE));
    }

    @Override
    public boolean isVerified() {
        return columns.isEmpty() && models.stream().allMatch(ScoringModel::isVerified);
    }

    @Override
    public Scorer scorer(Scorer.Request request) {
        return scorers.computeIfAbsent(request, unused -> combined(request, ScoringModel::scorer));
    }

    @Override
    public Scorer referenceScorer(Scorer.Request request, String why) {
        return combined(request, (model, own) -> model.referenceScorer(own, why))
                .onReference(why);
    }

    private Scorer combined(Scorer.Request request, BiFunction<ScoringModel, Scorer.Request, Scorer> scorer) {
        List<Scorer> parts =
                Streams.zip(models.stream(), requests.stream(), scorer).toList();
        return Scorer.combining(
                parts, columns, request, formula.function(Set.copyOf(Lists.transform(columns, Input::name))));
    }

    private int size() {
        return models.stream()
                .mapToInt(model -> model instanceof FormulaModel inner ? Math.max(1, inner.size()) : 1)
                .sum();
    }
}
