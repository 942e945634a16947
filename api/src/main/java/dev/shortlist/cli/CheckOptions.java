package dev.shortlist.cli;

import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.store.RunSpec;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The command-line options that loosen a run's checks: {@code --max-rejects} and {@code --allow-shrink}. */
final class CheckOptions {
    @Option(
            names = "--max-rejects",
            paramLabel = "1%|50",
            description = "Fail if more rows than this get no score. Default: 1%%.")
    private @Nullable String maxRejects;

    @Option(names = "--allow-shrink", description = "Publish even if the segment has lost over a fifth of its rows.")
    private boolean allowShrink;

    RunSpec.Options over(RunSpec.Options options) {
        return options.loosened(maxRejects == null ? null : Portion.parse(maxRejects), allowShrink);
    }
}
