package dev.shortlist.service;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.shortlist.Remedy;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.registry.Models;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunFailure;
import dev.shortlist.run.store.RunSpec;
import java.util.List;
import java.util.stream.Stream;

/**
 * The ways to recover from a run that published nothing.
 *
 * @param outdated whether the segment or source has changed since the run, which a resumed run would not see
 * @param loosenable the options, such as {@code max_rejects}, that would let the run pass the check it failed
 * @param model the model for a new run: this run's version, unless a newer version has been put in use; empty if the model has been removed
 */
public record RecoveryOptions(boolean resumable, boolean outdated, List<String> loosenable, String model) {
    static RecoveryOptions of(ScoringEngine engine, Run run) {
        RunFailure failure = run.failure();
        List<String> loosenable = failure == null
                ? List.of()
                : failure.inParts().parts().stream()
                        .flatMap(part -> Stream.ofNullable(part.remedy()))
                        .map(Remedy::name)
                        .filter(List.of("max_rejects", "allow_shrink")::contains)
                        .toList();
        boolean outdated = isOutdated(engine, run.spec());
        List<Ref> removed = removedParts(engine, run.spec());
        return new RecoveryOptions(
                !outdated && removed.isEmpty() && (failure == null || !failure.badInput() || !loosenable.isEmpty()),
                outdated,
                loosenable,
                removed.contains(Ref.model(run.spec().modelName())) ? "" : modelFor(engine.models(), run.spec()));
    }

    /** Returns those of a run's source, segment and model that have been removed. A model counts as removed if it no longer has the run's version. */
    static List<Ref> removedParts(ScoringEngine engine, RunSpec spec) {
        return spec.parts().stream()
                .filter(part -> switch (part.kind()) {
                    case "source" ->
                        engine.sources().definitions().find(part.name()).isEmpty();
                    case "segment" -> engine.segments().find(part.name()).isEmpty();
                    default -> !engine.models().has(part.name(), requireNonNull(spec.modelVersion()));
                })
                .toList();
    }

    private static String modelFor(Models models, RunSpec spec) {
        boolean superseded = models.names().contains(spec.modelName())
                && models.resolve(spec.modelName()).version() > requireNonNullElse(spec.modelVersion(), 0);
        return superseded ? spec.modelName() : spec.modelTitle();
    }

    private static boolean isOutdated(ScoringEngine engine, RunSpec spec) {
        String name = spec.segmentName();
        return name != null
                && !spec.trial()
                && engine.segments()
                        .findDefinition(name)
                        .filter(now -> !now.equals(spec.segment())
                                || !engine.sources().resolve(now.source()).equals(spec.source()))
                        .isPresent();
    }
}
