package dev.shortlist.privacy;

import static java.util.Objects.requireNonNull;

import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.ReleaseFiles;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.catalog.Ref;
import dev.shortlist.erasure.Copies;
import dev.shortlist.export.Export;
import dev.shortlist.export.Exports;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunOutcome;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the exports that had erased customers. */
record PastExports(Exports exports, Copies copies) {
    /** The oldest first. */
    List<ErasureReceipt.Export> of(List<Run> runs, List<ReleaseFiles> releases) {
        return Stream.concat(
                        runs.stream()
                                .flatMap(run -> of(
                                        Ref.run(run.id()),
                                        export -> among(run.outcome().orElseThrow(), export))),
                        releases.stream()
                                .flatMap(release ->
                                        of(release.release().ref(), export -> release.erasedIn(export, copies))))
                .filter(export -> export.customers() > 0)
                .sorted(Comparator.comparing(ErasureReceipt.Export::at))
                .toList();
    }

    /** The exported holdouts, and the exported runs and releases of which no copy is left to look in. */
    List<String> unchecked(List<Run> allRuns, Releases releases) {
        Set<Ref> kept = Stream.concat(
                        allRuns.stream().map(run -> Ref.run(run.id())),
                        releases.list(Integer.MAX_VALUE, 0).stream().map(Release::ref))
                .collect(Collectors.toSet());
        return exports.subjects().stream()
                .filter(subject -> !kept.contains(subject))
                .map(Ref::toString)
                .toList();
    }

    private Stream<ErasureReceipt.Export> of(Ref subject, ToLongFunction<Export> customers) {
        return exports.of(subject).stream()
                .filter(Export::hasLeft)
                .map(export -> new ErasureReceipt.Export(
                        subject.toString(),
                        export.at(),
                        export.actor(),
                        export.facts().detail(),
                        customers.applyAsLong(export)));
    }

    /** A download of some rejects is taken to have had them all. */
    private long among(RunOutcome run, Export export) {
        return export.facts().contents() instanceof Export.Ranks ranks
                ? copies.removedFrom(requireNonNull(run.ranking()).scores(), ranks.first(), ranks.last())
                : copies.removedFrom(run.result().rejects());
    }
}
