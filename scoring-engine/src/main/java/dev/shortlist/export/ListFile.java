package dev.shortlist.export;

import dev.shortlist.storage.RowSource;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one file of a list.
 *
 * @param name tells it from the list's other files; null if it is the only one
 * @param count how many rows it has, and {@code seeds} how many of those are seeds
 */
public record ListFile(@Nullable String name, RowSource rows, long count, long seeds) {}
