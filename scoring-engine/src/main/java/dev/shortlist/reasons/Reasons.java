package dev.shortlist.reasons;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.shortlist.model.Shapley;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why one row has its score: the baseline and the contributions add up to it.
 *
 * @param baseline the mean score of the run's sample, which has {@code sample} customers
 * @param method "exact" or "sampled"
 */
public record Reasons(double baseline, List<Contribution> contributions, String method, int sample) {

    /** @param standardError the sampling error of the contribution; null if the contribution is exact */
    public record Contribution(
            String input,
            @JsonInclude(ALWAYS) @Nullable Object value,
            double contribution,
            @Nullable Double standardError) {}

    static Reasons of(Shapley.Attribution found) {
        return new Reasons(
                found.baseline(),
                found.contributions().stream()
                        .map(each -> new Contribution(
                                each.input(),
                                each.value(),
                                each.contribution(),
                                found.exact() ? null : each.standardError()))
                        .toList(),
                found.exact() ? "exact" : "sampled",
                found.sample());
    }
}
