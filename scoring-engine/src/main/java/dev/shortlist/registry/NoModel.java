package dev.shortlist.registry;

import dev.shortlist.model.Input;
import dev.shortlist.model.Result;
import dev.shortlist.model.Results;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.ScoringModel;
import java.util.List;
import java.util.Map;

/**
 * Stands in for the model of a run that only reads its segment, as a campaign with no model needs. It has no inputs, and gives
 * every row the same placeholder in place of a score. The placeholder is never shown or exported.
 */
public final class NoModel implements ScoringModel {
    /** What a run with no model has in place of a model file's SHA-256. */
    public static final String SHA256 = "none";

    /** What messages say in place of a model's name, as in "segment lapsed with no model". */
    public static final String TITLE = "no model";

    @Override
    public String sha256() {
        return SHA256;
    }

    @Override
    public List<Input> inputs() {
        return List.of();
    }

    @Override
    public Results results() {
        return new Results(List.of(), List.of(new Result(Result.Kind.TARGET, "nothing")), Map.of());
    }

    @Override
    public boolean isVerified() {
        return false;
    }

    @Override
    public Scorer scorer(Scorer.Request request) {
        return referenceScorer(request, "there is no model");
    }

    @Override
    public Scorer referenceScorer(Scorer.Request request, String why) {
        return Scorer.combining(List.of(), List.of(), request, values -> 0).onReference(why);
    }
}
