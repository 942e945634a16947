package dev.shortlist.run;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * What a run found its source to be.
 *
 * @param entity what its keys stand for
 * @param version the same while the source holds the same rows; null if that cannot be told
 */
public record SourceState(
        @JsonProperty("entity") String entity,
        @JsonProperty("version") @Nullable String version) {
    static SourceState of(Plan plan) {
        return new SourceState(
                plan.table().entity(plan.spec().source().definition()),
                plan.table().reading().version().orElse(null));
    }
}
