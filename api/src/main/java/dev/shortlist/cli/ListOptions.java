package dev.shortlist.cli;

import static java.util.Objects.requireNonNull;

import dev.shortlist.Problems;
import dev.shortlist.export.Destination;
import dev.shortlist.export.OutFile;
import dev.shortlist.jdbc.OutTable;
import dev.shortlist.ranking.Portion;
import dev.shortlist.source.Source;
import dev.shortlist.source.Sources;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How much of a run to select, and where to write it. */
final class ListOptions {
    @Option(
            names = "--top",
            paramLabel = "30%|5000",
            order = 40,
            description = "Select only the best: a percentage or a count.")
    private @Nullable String top;

    @Option(
            names = "--out",
            paramLabel = "FILE.csv|DIR.parquet",
            order = 41,
            description = "Write the key, score, rank and kept columns, best first.")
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

    /** Checks the options now, before the long work starts. */
    Delivery delivery(Source source, Sources sources) {
        Problems problems = new Problems();
        Portion portion = top == null ? null : problems.attempt(() -> Portion.parsePositive(requireNonNull(top)));
        Map<String, Destination> destinations = new LinkedHashMap<>();
        if (out != null) {
            problems.check(() -> destinations.put("out", OutFile.at(requireNonNull(out), source.places())));
        }
        if (outTable != null) {
            problems.check(() -> destinations.put(
                    "out_table",
                    OutTable.at(
                            requireNonNull(outTable),
                            sources,
                            replaceTable ? OutTable.Foreign.REPLACE : OutTable.Foreign.KEEP)));
        }
        problems.throwIfAny();
        return new Delivery(portion, destinations);
    }
}
