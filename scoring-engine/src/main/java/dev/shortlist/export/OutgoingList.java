package dev.shortlist.export;

import dev.shortlist.storage.RowSource;
import java.util.List;

/**
 * A list that is about to be exported.
 *
 * @param files one or more files, all with the same columns
 * @param csv the separator and encoding for CSV output
 */
public record OutgoingList(List<ListFile> files, Csv csv, Manifest.Subject subject) {

    /** One file of plain CSV. */
    public static OutgoingList of(RowSource rows, long count, Manifest.Subject subject) {
        return new OutgoingList(List.of(new ListFile(null, rows, count, 0)), Csv.PLAIN, subject);
    }

    boolean isSplit() {
        return files.get(0).name() != null;
    }

    /** Concatenates the rows of all the list's files, for a destination such as a table that cannot be split into files. */
    public ListFile joined() {
        return new ListFile(
                null,
                RowSource.concat(files.stream().map(ListFile::rows).toList()),
                files.stream().mapToLong(ListFile::count).sum(),
                files.stream().mapToLong(ListFile::seeds).sum());
    }
}
