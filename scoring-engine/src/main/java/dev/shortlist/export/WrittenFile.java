package dev.shortlist.export;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * A file or a table that holds rows of a list.
 *
 * @param count the number of rows without the header, of which {@code seeds} are seed addresses (the sender's own
 *     staff)
 * @param sha256 the file's checksum; null for a table or a Parquet folder
 * @param guardedCells how many cells got a leading apostrophe to prevent formula injection
 */
public record WrittenFile(
        @JsonProperty("file") String file,
        @JsonProperty("count") long count,
        @JsonProperty("seeds") long seeds,
        @JsonProperty("sha256") @Nullable String sha256,
        @JsonProperty("guarded_cells") long guardedCells) {}
