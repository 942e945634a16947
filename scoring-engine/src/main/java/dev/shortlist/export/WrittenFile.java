package dev.shortlist.export;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * A file or a table that holds rows of a list.
 *
 * @param count its rows without the header, and {@code seeds} how many of those are seeds
 * @param sha256 of its bytes; null for a table or a Parquet folder
 * @param guardedCells how many of its cells got a guard against being run as a formula
 */
public record WrittenFile(
        @JsonProperty("file") String file,
        @JsonProperty("count") long count,
        @JsonProperty("seeds") long seeds,
        @JsonProperty("sha256") @Nullable String sha256,
        @JsonProperty("guarded_cells") long guardedCells) {}
