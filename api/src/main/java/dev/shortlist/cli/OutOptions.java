package dev.shortlist.cli;

import static java.util.Objects.requireNonNull;

import dev.shortlist.Problems;
import dev.shortlist.ShortlistException;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.export.Destination;
import dev.shortlist.export.FileDestination;
import dev.shortlist.source.Sources;
import dev.shortlist.source.jdbc.TableDestination;
import dev.shortlist.storage.Folder;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where to write a list. */
final class OutOptions {
    /** Whether the rows are a release's list, or rows to which no campaign's rules have been applied, such as scores or the holdout. */
    enum Rows {
        RELEASE,
        OTHER
    }

    @Option(
            names = "--out",
            paramLabel = "PATH",
            description =
                    "Where to write: FILE.csv, FILE.xlsx, DIR.parquet, DIR.delta, or a folder of CSV with a manifest.")
    private @Nullable String out;

    @Option(
            names = "--out-table",
            paramLabel = "SOURCE:TABLE",
            description = "Write to a table in that source's database.")
    private @Nullable String outTable;

    @Option(names = "--replace-table", description = "Replace the table even if Shortlist did not create it.")
    private boolean replaceTable;

    /**
     * Validates the destinations up front, so that a bad path fails before the scoring or export starts.
     *
     * @param inputs the input paths that must not be overwritten, in addition to the files of every source
     */
    Destinations destinations(ScoringEngine engine, Rows rows, List<Folder> inputs) {
        Sources sources = engine.sources();
        Problems problems = new Problems();
        Destination file = out == null
                ? null
                : problems.attempt(() -> FileDestination.at(
                        requireNonNull(out),
                        engine.folder(),
                        Stream.concat(inputs.stream(), sources.places().stream())
                                .toList()));
        TableDestination table = outTable == null
                ? null
                : problems.attempt(() -> TableDestination.at(
                        requireNonNull(outTable), sources, TableDestination.Foreign.of(replaceTable)));
        problems.throwIfAny();
        if (table != null && rows == Rows.OTHER) {
            table.requireHeldNoList(engine.exports().releaseDestinations());
        }
        return new Destinations(file, table);
    }

    /** Like {@link #destinations}, for a command that has nothing to do without one. */
    Destinations required(ScoringEngine engine, Rows rows) {
        Destinations destinations = destinations(engine, rows, List.of());
        if (destinations.isEmpty()) {
            throw ShortlistException.invalid("Say where the list goes, with --out or --out-table.");
        }
        return destinations;
    }
}
