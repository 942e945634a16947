package dev.shortlist.cli;

import static java.util.Objects.requireNonNull;

import dev.shortlist.Problems;
import dev.shortlist.export.OutFile;
import dev.shortlist.ranking.Portion;
import dev.shortlist.source.Source;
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

    /** Checks the options now, before the long work starts. */
    Delivery delivery(Source source) {
        Problems problems = new Problems();
        Portion portion = top == null ? null : problems.attempt(() -> Portion.parsePositive(requireNonNull(top)));
        OutFile file = out == null ? null : problems.attempt(() -> OutFile.at(requireNonNull(out), source.places()));
        problems.throwIfAny();
        return new Delivery(portion, file);
    }
}
