package dev.shortlist.export;

import dev.shortlist.storage.RowSource;
import java.util.List;

/**
 * A list that is about to leave.
 *
 * @param files at least one, all with the same columns
 * @param csv how to write them as text
 */
public record OutgoingList(List<ListFile> files, Csv csv, Manifest.Subject subject) {

    /** One file of plain CSV. */
    public static OutgoingList of(RowSource rows, long count, Manifest.Subject subject) {
        return new OutgoingList(List.of(new ListFile(null, rows, count, 0)), Csv.PLAIN, subject);
    }

    boolean isSplit() {
        return files.get(0).name() != null;
    }

    /** The rows of all its files in turn, for a destination that has no files. */
    public ListFile joined() {
        return new ListFile(
                null,
                RowSource.concat(files.stream().map(ListFile::rows).toList()),
                files.stream().mapToLong(ListFile::count).sum(),
                files.stream().mapToLong(ListFile::seeds).sum());
    }
}
