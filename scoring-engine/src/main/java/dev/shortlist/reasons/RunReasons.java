package dev.shortlist.reasons;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.ShortlistException;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.model.Result;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.ScoringModel;
import dev.shortlist.model.Shapley;
import dev.shortlist.run.score.InputSample;
import dev.shortlist.run.store.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Explains scores against the sample of customers that a run stored as a baseline. This class is not thread-safe. */
public final class RunReasons {
    /** Input importance is estimated from 50 sampled customers, each explained against 20 others. */
    private static final int PROFILED = 50;

    private static final int PROFILED_AGAINST = 20;

    /**
     * Why a customer scored as they did.
     *
     * @param score the score of the customer's current row, which the reasons add up to
     * @param matchesStored whether {@code score} still equals the run's {@code storedScore}
     */
    public record Why(
            long run,
            String key,
            String model,
            long rank,
            double score,
            double storedScore,
            boolean matchesStored,
            @JsonUnwrapped Reasons reasons,
            List<String> warnings) {}

    /**
     * How far an input moves a model's scores.
     *
     * @param importance the input's mean absolute contribution; {@code share} is its fraction of the total over all
     *     inputs
     */
    public record Driver(String model, String input, double importance, double share) {}

    private final ScoringEngine engine;
    private final Run run;
    private final Scorer scorer;
    private final List<List<@Nullable String>> sample;
    private final Shapley shapley;

    public RunReasons(ScoringEngine engine, Run run) {
        this.engine = engine;
        this.run = run;
        sample = InputSample.of(run, engine.folder()).stream()
                .map(InputSample.Customer::inputs)
                .toList();
        if (sample.isEmpty()) {
            throw ShortlistException.conflict(
                    "Run " + run.id()
                            + " has no sample to explain scores against: it was made before samples were kept, or its sample has been erased. Score the segment again.");
        }
        ScoringModel model = engine.models().files().load(run.spec().sha256());
        Scorer.Request request =
                new Scorer.Request(model.results().resolve(run.spec().rankBy()), List.of());
        scorer = run.published().engine().equals("compiled")
                ? model.scorer(request)
                : model.referenceScorer(request, "the run used it");
        shapley = new Shapley(scorer, sample);
    }

    /** What the run ranked by. */
    public Result score() {
        return scorer.score();
    }

    /** @param inputs the inputs of a row that has a score, as {@link Batch#inputsOf} returns them */
    public Optional<Reasons> of(List<@Nullable String> inputs) {
        return shapley.explain(inputs).map(Reasons::of);
    }

    /** Explains a customer's score, using the customer's current row in the source. */
    public Why why(String key, double storedScore, long rank) {
        Shapley.Attribution found = shapley.explain(new CurrentRow(engine, run, scorer).inputsOf(key))
                .orElseThrow(
                        () -> ShortlistException.conflict(
                                "The model gives no score for some mixes of this customer's inputs with those of each baseline customer, so the score cannot be attributed to the inputs."));
        List<String> warnings = new ArrayList<>();
        if (found.score() != storedScore) {
            warnings.add("The customer's row has changed since run " + run.id() + ": it now gives " + found.score()
                    + ", and the run has " + storedScore + ". These are the reasons for the score that it gives now.");
        }
        if (found.sample() < sample.size()) {
            warnings.add(
                    (sample.size() - found.sample())
                            + " customers of the baseline sample are left out, since the model gives no score for some mixes of their inputs with this customer's.");
        }
        return new Why(
                run.id(),
                key,
                run.spec().modelTitle(),
                rank,
                found.score(),
                storedScore,
                found.score() == storedScore,
                Reasons.of(found),
                warnings);
    }

    /** Returns the importance of each input, highest first. */
    public List<Driver> drivers() {
        Map<String, Double> sums = new LinkedHashMap<>();
        int explained = 0;
        for (int row = 0; row < Math.min(PROFILED, sample.size()); row++) {
            // Each customer is explained against different rows, so that a few rows cannot dominate the result.
            int first = row + 1;
            List<List<@Nullable String>> others = IntStream.range(
                            first, first + Math.min(PROFILED_AGAINST, sample.size()))
                    .mapToObj(other -> sample.get(other % sample.size()))
                    .toList();
            Optional<Shapley.Attribution> found = new Shapley(scorer, others).explainRoughly(sample.get(row));
            found.ifPresent(attribution -> attribution
                    .contributions()
                    .forEach(each -> sums.merge(each.input(), Math.abs(each.contribution()), Double::sum)));
            explained += found.isPresent() ? 1 : 0;
        }
        int count = explained;
        double total = sums.values().stream().mapToDouble(sum -> sum).sum();
        return sums.entrySet().stream()
                .map(input -> new Driver(
                        run.spec().modelTitle(),
                        input.getKey(),
                        input.getValue() / count,
                        total == 0 ? 0 : input.getValue() / total))
                .sorted(Comparator.comparingDouble(driver -> -driver.importance))
                .toList();
    }
}
