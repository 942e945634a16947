package dev.shortlist.cli;

import dev.shortlist.registry.Models;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What to rank by. */
final class RankOptions {
    @Option(
            names = "--class",
            paramLabel = "LABEL",
            order = 20,
            description = "Rank by this class's probability. Default: 1, true or yes.")
    private @Nullable String classLabel;

    @Option(names = "--output", paramLabel = "FIELD", order = 21, description = "Rank by this output of the model.")
    private @Nullable String output;

    @Option(
            names = "--ascending",
            negatable = true,
            order = 22,
            description = "The lowest score is the best, as for risk.")
    private @Nullable Boolean ascending;

    Models.Settings settings() {
        return new Models.Settings(classLabel, output, ascending);
    }
}
