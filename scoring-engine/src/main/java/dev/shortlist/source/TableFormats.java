package dev.shortlist.source;

import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.storage.Folder;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Refuses to read the files of a lakehouse table as plain ones. Only its log knows which of their rows have been
 * deleted or replaced.
 */
final class TableFormats {
    private static final Pattern ICEBERG_METADATA =
            Pattern.compile("(v\\d+|\\d+-.*)(\\.gz)?\\.metadata\\.json(\\.gz)?");

    private TableFormats() {}

    /** Looks at the source's location, and at every folder above and below it. */
    static void refuse(SourceFiles source) {
        Set<String> seen = new HashSet<>();
        Stream<Folder> starts = Stream.concat(
                Stream.of(source.place(), source.place().real()),
                source.files().stream().map(file -> file.location().parent()));
        starts.forEach(start -> {
            for (Folder folder = start; seen.add(folder.toString()); folder = folder.parent()) {
                Optional<String> format = formatAt(folder);
                if (format.isPresent()) {
                    throw ShortlistException.invalid(
                            Message.of("The files of " + source.title() + " belong to the " + format.get()
                                            + " table at ")
                                    .thenServerDetail(folder)
                                    .then(
                                            ", and they alone still hold deleted rows. "
                                                    + (format.get().equals("Delta")
                                                            ? "Give that folder as the location, and choose partitions with a filter."
                                                            : "Name it as a table of Spark's catalog, or export it to plain Parquet.")));
                }
            }
        });
    }

    private static Optional<String> formatAt(Folder folder) {
        try {
            if (folder.exists("_delta_log")) {
                return Optional.of("Delta");
            } else if (folder.exists(".hoodie")) {
                return Optional.of("Hudi");
            }
            return Optional.of("Iceberg")
                    .filter(unused -> folder.names("metadata").stream().anyMatch(ICEBERG_METADATA.asMatchPredicate()));
        } catch (ShortlistException e) {
            // A user may have no right to the folders above their own.
            return Optional.empty();
        }
    }
}
