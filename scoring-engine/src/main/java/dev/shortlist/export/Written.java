package dev.shortlist.export;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a destination made of a list.
 *
 * @param checksum the SHA-256 of its one file, or of the manifest of several; null for a table or a Parquet folder
 */
public record Written(List<WrittenFile> files, @Nullable String checksum) {

    /** Rows that went to a table or a Parquet folder. */
    public static Written ofRows(String place, ListFile rows) {
        return new Written(List.of(new WrittenFile(place, rows.count(), rows.seeds(), null, 0)), null);
    }

    public long guardedCells() {
        return files.stream().mapToLong(WrittenFile::guardedCells).sum();
    }
}
