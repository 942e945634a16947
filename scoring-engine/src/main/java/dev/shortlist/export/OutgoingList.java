package dev.shortlist.export;

import dev.shortlist.ShortlistException;
import dev.shortlist.storage.RowSource;
import java.util.List;

/**
 * A list that is about to be exported.
 *
 * @param files one or more files, whose columns and formats may differ
 * @param keptApart whether the files are for different receivers, and so must not be joined into one table
 */
public record OutgoingList(List<ListFile> files, Manifest.Subject subject, boolean keptApart) {
    /** One file of plain CSV. */
    public static OutgoingList of(RowSource rows, long count, Manifest.Subject subject) {
        return new OutgoingList(List.of(new ListFile(null, rows, Csv.PLAIN, count, 0)), subject, false);
    }

    boolean isSplit() {
        return files.get(0).name() != null;
    }

    /** Concatenates the rows of all the list's files, for a destination such as a table that cannot be split into files. Throws if the files are kept apart. */
    public ListFile joined() {
        if (keptApart) {
            throw ShortlistException.invalid(
                    "Each offer has a file of its own, so the list cannot be one table or one Parquet folder. Export it as CSV or Excel files.");
        }
        return new ListFile(
                null,
                RowSource.concat(files.stream().map(ListFile::rows).toList()),
                files.get(0).csv(),
                files.stream().mapToLong(ListFile::count).sum(),
                files.stream().mapToLong(ListFile::seeds).sum());
    }
}
