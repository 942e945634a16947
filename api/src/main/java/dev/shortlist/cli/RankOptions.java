package dev.shortlist.cli;

import dev.shortlist.registry.RankOverrides;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The command-line options that choose which model result to rank by, and in which direction. */
final class RankOptions {
    @Option(
            names = "--class",
            paramLabel = "LABEL",
            description = "Rank by this class's probability. Default: the positive class (1, true or yes).")
    private @Nullable String classLabel;

    @Option(names = "--output", paramLabel = "FIELD", description = "Rank by this output of the model.")
    private @Nullable String output;

    @Option(names = "--ascending", negatable = true, description = "The lowest score is the best, as for risk.")
    private @Nullable Boolean ascending;

    RankOverrides toOverrides() {
        return new RankOverrides(classLabel, output, ascending);
    }
}
