package dev.shortlist.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.ShortlistException;
import dev.shortlist.json.Fields;
import dev.shortlist.json.Json;
import dev.shortlist.source.SourceDefinition;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The command-line options for a file's format, such as its separator or date format, for when detection is not enough. */
final class CsvOptions {
    @Option(
            names = "--separator",
            paramLabel = "CHAR",
            description = "The delimiter of a CSV file. Default: detected from the file.")
    private @Nullable String separator;

    @Option(
            names = "--decimal",
            paramLabel = "MARK",
            description = "The decimal mark (. or ,), for when numbers such as 1,234 are ambiguous.")
    private @Nullable String decimal;

    @Option(
            names = "--date-format",
            paramLabel = "PATTERN",
            description = "Such as d/M/yyyy, for when dates such as 01/02/2024 are ambiguous.")
    private @Nullable String dateFormat;

    @Option(names = "--encoding", paramLabel = "NAME", description = "Such as windows-1252. Default: UTF-8.")
    private @Nullable String encoding;

    @Option(
            names = "--missing",
            paramLabel = "TEXT",
            split = ",",
            description = "The text that marks a missing value. Default: NA, N/A, NULL and the like.")
    private @Nullable List<String> missing;

    @Option(
            names = "--header-row",
            paramLabel = "LINE",
            description = "The line number of the header. Default: the first line after any titles.")
    private @Nullable String headerRow;

    @Option(names = "--sheet", paramLabel = "NAME", description = "The sheet to read in an .xlsx file.")
    private @Nullable String sheet;

    boolean isAnyGiven() {
        return Stream.of(separator, decimal, dateFormat, encoding, missing, headerRow, sheet)
                .anyMatch(Objects::nonNull);
    }

    SourceDefinition source(String location, @Nullable String key) {
        if (location.startsWith("jdbc:")) {
            throw ShortlistException.invalid(
                    "--data takes a path. Define a database as a source, with shortlist apply.");
        }
        ObjectNode document = Json.object()
                .put("location", location)
                .put("key", key)
                .put("separator", separator)
                .put("decimal", decimal)
                .put("date_format", dateFormat)
                .put("encoding", encoding)
                .put("header_row", headerRow)
                .put("sheet", sheet);
        return Fields.read(
                document.set("missing", Json.tree(missing)),
                "The data",
                fields -> SourceDefinition.read(fields, Path.of("")));
    }
}
