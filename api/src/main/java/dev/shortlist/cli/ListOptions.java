package dev.shortlist.cli;

import dev.shortlist.run.rank.Portion;
import dev.shortlist.source.Source;
import dev.shortlist.source.Sources;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How much of a run to select, and where to write it. */
final class ListOptions {
    @Option(
            names = "--top",
            paramLabel = "30%|5000",
            order = 40,
            description = "Select only the best: a percentage or a count.")
    private @Nullable String top;

    @Mixin
    private OutOptions out;

    Delivery delivery(Source source, Sources sources) {
        return new Delivery(
                top == null ? null : Portion.parsePositive(top), out.destinations(sources, source.places()));
    }
}
