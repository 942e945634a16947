package dev.shortlist.export;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files that a destination wrote for a list.
 *
 * @param checksum the SHA-256 of the single file, or of a split list's manifest; null for a table or a Parquet folder
 * @param handover how the list is moved to its destination; null for a download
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

    /** Returns where the list was written, or null for a download. */
    public @Nullable String destination() {
        return handover == null ? null : handover.place();
    }
}
