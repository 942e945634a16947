package dev.shortlist.run.store;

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
        @JsonProperty("version") @Nullable String version) {}
