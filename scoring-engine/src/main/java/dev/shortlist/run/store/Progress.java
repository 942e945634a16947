package dev.shortlist.run.store;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * How far a run has come.
 *
 * @param stage {@code scoring}, {@code checking} or {@code ranking}
 * @param fraction the completed share of this stage, from 0 to 1
 */
public record Progress(
        @JsonProperty("stage") String stage,
        @JsonProperty("rows") long rows,
        @JsonProperty("fraction") double fraction,
        @JsonProperty("rows_per_second") long rowsPerSecond) {}
