package dev.shortlist.export;

import dev.shortlist.storage.RowSource;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one file of a list.
 *
 * @param name distinguishes this file from the list's other files; null if the list is not split
 * @param csv the separator and encoding for CSV output
 * @param count the number of rows, of which {@code seeds} are seed addresses (the sender's own staff)
 */
public record ListFile(@Nullable String name, RowSource rows, Csv csv, long count, long seeds) {}
