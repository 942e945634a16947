package dev.shortlist.run.store;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * The state of a source when a run read it.
 *
 * @param entity the entity that the source's keys identify
 * @param version a value that stays the same while the source holds the same rows; null if the source has no such value
 * @param readAt when the scan that finished the run began, in milliseconds; null in older runs
 */
public record SourceState(
        @JsonProperty("entity") String entity,
        @JsonProperty("version") @Nullable String version,
        @JsonProperty("read_at") @Nullable Long readAt) {}
