package dev.shortlist.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shortlist.Problems;
import dev.shortlist.campaign.release.Export;
import dev.shortlist.export.Destination;
import dev.shortlist.export.FileDestination;
import dev.shortlist.source.Sources;
import dev.shortlist.source.jdbc.TableDestination;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.RowSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where to write a list. */
final class OutOptions {
    @Option(
            names = "--out",
            paramLabel = "FILE.csv|DIR.parquet",
            order = 41,
            description = "Write the list, best first, with the kept columns.")
    private @Nullable String out;

    @Option(
            names = "--out-table",
            paramLabel = "SOURCE:TABLE",
            order = 42,
            description = "Write the same to a table in that source's database.")
    private @Nullable String outTable;

    @Option(
            names = "--replace-table",
            order = 43,
            description = "Replace the table even if Shortlist did not create it.")
    private boolean replaceTable;

    /**
     * Checks the places now, before the long work starts, and gives them by their keys in the JSON.
     *
     * @param inputs what must not be overwritten, besides the files of every source
     */
    Map<String, Destination> destinations(Sources sources, List<Folder> inputs) {
        Problems problems = new Problems();
        Map<String, Destination> destinations = new LinkedHashMap<>();
        if (out != null) {
            problems.check(() -> destinations.put(
                    "out",
                    FileDestination.at(
                            requireNonNull(out),
                            Stream.concat(inputs.stream(), sources.places().stream())
                                    .toList())));
        }
        if (outTable != null) {
            problems.check(() -> destinations.put(
                    "out_table",
                    TableDestination.at(
                            requireNonNull(outTable),
                            sources,
                            replaceTable ? TableDestination.Foreign.REPLACE : TableDestination.Foreign.KEEP)));
        }
        problems.throwIfAny();
        return destinations;
    }

    /** Writes the rows to each place, notes that in the JSON, and returns the same in words. */
    static String write(Map<String, Destination> destinations, Function<String, RowSource> rows, ObjectNode json) {
        if (destinations.isEmpty()) {
            return "";
        }
        String places = places(destinations);
        RowSource list = rows.apply(places);
        long guarded = 0;
        for (Map.Entry<String, Destination> destination : destinations.entrySet()) {
            guarded += destination.getValue().write(list);
            json.put(destination.getKey(), destination.getValue().toString());
        }
        json.put("guarded_cells", guarded);
        return "The list is in " + places + "\n"
                + (guarded == 0
                        ? ""
                        : TextTable.cell(guarded)
                                + " of its cells got a leading ', so that no spreadsheet runs them as formulas.\n");
    }

    /** Writes a release's list, and adds its own count and checksum to the JSON. */
    static String export(Map<String, Destination> destinations, Function<String, Export> open, ObjectNode json) {
        if (destinations.isEmpty()) {
            return "";
        }
        Export export = open.apply(places(destinations));
        String written = write(destinations, places -> export.rows(), json);
        json.set("export", export.toJson());
        return "Exported " + TextTable.cell(export.count())
                + (export.withheld() == 0
                        ? ""
                        : ", withholding " + TextTable.cell(export.withheld())
                                + " who have opted out or left the source since")
                + ". SHA-256 " + export.checksum() + "\n" + written;
    }

    private static String places(Map<String, Destination> destinations) {
        return destinations.values().stream().map(Object::toString).collect(joining(" and "));
    }
}
