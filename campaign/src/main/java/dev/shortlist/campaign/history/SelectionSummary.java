package dev.shortlist.campaign.history;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.run.store.RunSpec;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** What a preview and a release both say: which run a campaign selected from, and what its rules did. */
public record SelectionSummary(
        String campaign,
        LocalDate date,
        long run,
        @JsonInclude(ALWAYS) @Nullable String model,
        @JsonInclude(ALWAYS) @Nullable Integer modelVersion,
        @JsonUnwrapped Waterfall totals) {
    public SelectionSummary with(Waterfall other) {
        return new SelectionSummary(campaign, date, run, model, modelVersion, other);
    }

    /** Returns the label of the waterfall's first row, which counts the customers before any rule removes some. */
    public String start() {
        return model == null ? "in the segment" : "scored";
    }

    /** The model with its version, as in {@code bakery@3}. */
    public String modelTitle() {
        return RunSpec.titleOf(model, modelVersion);
    }
}
