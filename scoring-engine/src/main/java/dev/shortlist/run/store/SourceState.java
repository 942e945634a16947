package dev.shortlist.run.store;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * What a run found its source to be.
 *
 * @param entity what its keys stand for
 * @param version the same while the source holds the same rows; null if that cannot be told
 * @param readAt when the pass that finished the run began, in milliseconds; null in older runs
 */
public record SourceState(
        @JsonProperty("entity") String entity,
        @JsonProperty("version") @Nullable String version,
        @JsonProperty("read_at") @Nullable Long readAt) {}
