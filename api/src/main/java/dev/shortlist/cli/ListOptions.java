package dev.shortlist.cli;

import dev.shortlist.ShortlistException;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.rank.Portion;
import dev.shortlist.run.store.RunSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How much of a run to select, and where to write it. */
final class ListOptions {
    @Option(names = "--top", paramLabel = "30%|5000", description = "Select only the best: a percentage or a count.")
    private @Nullable String top;

    @Mixin
    private OutOptions out;

    RunOutput output(List<RunSpec> specs, ScoringEngine engine) {
        Destinations destinations = out.destinations(
                engine, OutOptions.Rows.OTHER, specs.get(0).source().places());
        if (specs.size() > 1 && !destinations.isEmpty()) {
            throw ShortlistException.invalid(
                    "--out and --out-table take the list of one model. For one list from several, release a campaign with offers.");
        }
        return new RunOutput(top == null ? null : Portion.parsePositive(top), destinations);
    }
}
