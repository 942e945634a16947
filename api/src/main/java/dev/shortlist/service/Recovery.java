package dev.shortlist.service;

import dev.shortlist.Remedy;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunFailure;
import dev.shortlist.run.store.RunSpec;
import java.util.List;
import java.util.stream.Stream;

/**
 * What can be done about a run that published nothing.
 *
 * @param outdated whether its segment or source has changed since, which a resumed run would not see
 * @param loosenable the options that would let it pass the check that it failed
 */
public record Recovery(boolean resumable, boolean outdated, List<String> loosenable) {
    static Recovery of(ScoringEngine engine, Run run) {
        RunFailure failure = run.failure();
        List<String> loosenable = failure == null
                ? List.of()
                : failure.inParts().parts().stream()
                        .flatMap(part -> Stream.ofNullable(part.remedy()))
                        .map(Remedy::name)
                        .filter(List.of("max_rejects", "allow_shrink")::contains)
                        .toList();
        if (isOutdated(engine, run.spec())) {
            return new Recovery(false, true, loosenable);
        }
        return new Recovery(failure == null || !failure.badInput() || !loosenable.isEmpty(), false, loosenable);
    }

    private static boolean isOutdated(ScoringEngine engine, RunSpec spec) {
        String name = spec.segmentName();
        return name != null
                && !spec.trial()
                && engine.segments()
                        .find(name)
                        .map(Definitions.Entry::definition)
                        .filter(now -> !now.equals(spec.segment())
                                || !engine.sources().resolve(now.source()).equals(spec.source()))
                        .isPresent();
    }
}
