package dev.shortlist.export;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a destination made of a list.
 *
 * @param checksum the SHA-256 of its one file, or of the manifest of several; null for a table or a Parquet folder
 * @param handover null for a download
 */
public record Written(
        @JsonProperty("files") List<WrittenFile> files,
        @JsonProperty("checksum") @Nullable String checksum,
        @JsonProperty("handover") @Nullable Handover handover) {
    /** Rows that went to a table or a Parquet folder. */
    public static Written ofRows(String place, ListFile rows, Handover handover) {
        return new Written(List.of(new WrittenFile(place, rows.count(), rows.seeds(), null, 0)), null, handover);
    }

    public long guardedCells() {
        return files.stream().mapToLong(WrittenFile::guardedCells).sum();
    }

    /** Null for a download. */
    public @Nullable String destination() {
        return handover == null ? null : handover.place();
    }
}
