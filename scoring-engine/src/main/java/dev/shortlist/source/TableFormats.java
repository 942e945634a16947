package dev.shortlist.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Json;
import dev.shortlist.storage.Folder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * Finds the logs that decide which files count. The files of a lakehouse table are refused as plain ones, since only its
 * log knows which of their rows have been deleted. Of a streaming sink's files, only those that its log has committed are read.
 */
final class TableFormats {
    private static final Pattern ICEBERG_METADATA =
            Pattern.compile("(v\\d+|\\d+-.*)(\\.gz)?\\.metadata\\.json(\\.gz)?");

    private static final String SINK = "streaming sink";
    private static final String SINK_LOG = "_spark_metadata";

    @JsonIgnoreProperties(ignoreUnknown = true)
    private record SinkEntry(@JsonProperty("path") String path) {}

    private TableFormats() {}

    /** Returns the committed files, after looking for a table log at the source's location and in every folder above and below it. */
    static SourceFiles committed(SourceFiles source) {
        List<SourceFiles.DataFile> files = new ArrayList<>(source.files());
        Set<String> seen = new HashSet<>();
        Stream<Folder> starts = Stream.concat(
                Stream.of(source.place(), source.place().real()),
                source.files().stream().map(file -> file.location().parent()));
        starts.forEach(start -> {
            for (Folder folder = start; seen.add(folder.toString()); folder = folder.parent()) {
                String format = formatAt(folder);
                if (SINK.equals(format)) {
                    Set<String> committed = committedNames(folder.resolve(SINK_LOG));
                    String below = folder.toString().startsWith(source.place() + "/") ? folder + "/" : "";
                    files.removeIf(file -> file.location().toString().startsWith(below)
                            && !committed.contains(file.location().name()));
                } else if (format != null) {
                    String advice = format.equals("Delta")
                            ? "Give that folder as the location, and choose partitions with a filter."
                            : "Name it as a table of Spark's catalog, or export it to plain Parquet.";
                    throw ShortlistException.invalid(
                            Message.of("The files of " + source.title() + " belong to the " + format + " table at ")
                                    .thenServerDetail(folder)
                                    .then(". Read as plain files, they would include deleted rows. " + advice));
                }
            }
        });
        return new SourceFiles(source.title(), source.place(), files);
    }

    /** Returns the names of the committed files. Names are unique and, unlike the paths in the log, stay valid if the folder is moved. */
    private static Set<String> committedNames(Folder log) {
        return log.names("").stream()
                .filter(name -> name.matches("\\d+(\\.compact)?"))
                .flatMap(batch -> new String(log.read(batch), UTF_8).lines().skip(1))
                .map(entry ->
                        FilenameUtils.getName(Json.read(entry, SinkEntry.class).path()))
                .collect(Collectors.toSet());
    }

    private static @Nullable String formatAt(Folder folder) {
        try {
            if (folder.exists("_delta_log")) {
                return "Delta";
            } else if (folder.exists(".hoodie")) {
                return "Hudi";
            } else if (folder.exists(SINK_LOG)) {
                return SINK;
            }
            return folder.names("metadata").stream().anyMatch(ICEBERG_METADATA.asMatchPredicate()) ? "Iceberg" : null;
        } catch (ShortlistException e) {
            // A user may have no permission to read the folders above their own.
            return null;
        }
    }
}
