package dev.shortlist.privacy;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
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
import org.roaringbitmap.RoaringBitmap;

/** Finds the exports that had erased customers. */
record PastExports(Exports exports, Copies copies) {
    /** Returns the exports of these runs and releases, and of their contact history, that contained erased customers, oldest first. */
    List<ErasureReceipt.Export> of(List<Run> runs, List<ReleaseFiles> releases) {
        return Streams.concat(
                        runs.stream()
                                .flatMap(run -> of(
                                        Ref.run(run.id()),
                                        export -> among(run.outcome().orElseThrow(), export))),
                        releases.stream()
                                .flatMap(release ->
                                        of(release.release().ref(), export -> release.erasedIn(export, copies))),
                        periods().flatMap(period -> of(period, export -> amongContacts(releases, export))))
                .filter(export -> export.customers() > 0)
                .sorted(Comparator.comparing(ErasureReceipt.Export::at))
                .toList();
    }

    /** Lists the exports that cannot be searched for an erased customer: those of holdouts and training sets, and those with a run or release that has since been removed. */
    List<String> unchecked(List<Run> allRuns, Releases releases) {
        Set<Ref> kept = Stream.concat(
                        allRuns.stream().map(run -> Ref.run(run.id())),
                        releases.list(Integer.MAX_VALUE, 0).stream().map(Release::ref))
                .collect(Collectors.toSet());
        return exports.subjects().stream()
                .filter(subject -> !partsOf(subject).allMatch(kept::contains))
                .map(Ref::toString)
                .toList();
    }

    /** Returns the releases that the exports of a period's contact history had. For any other subject, such as a run, returns just that subject. */
    private Stream<Ref> partsOf(Ref subject) {
        return !subject.kind().equals(Export.Contacts.KIND)
                ? Stream.of(subject)
                : exports.of(subject).stream()
                        .flatMap(export -> contactsOf(export).withholdings().keySet().stream())
                        .map(Release::ref);
    }

    private Stream<Ref> periods() {
        return exports.subjects().stream().filter(subject -> subject.kind().equals(Export.Contacts.KIND));
    }

    private long amongContacts(List<ReleaseFiles> releases, Export export) {
        return RoaringBitmap.or(releases.stream()
                        .map(release -> release.erasedIn(contactsOf(export), copies))
                        .iterator())
                .getLongCardinality();
    }

    private static Export.Contacts contactsOf(Export export) {
        return (Export.Contacts) export.facts().contents();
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

    /** Counts the erased customers in an export of a run. A download of any rejects is assumed to have included all of them. */
    private long among(RunOutcome run, Export export) {
        return export.facts().contents() instanceof Export.Ranks ranks
                ? copies.removedFrom(requireNonNull(run.ranking()).scores(), ranks.first(), ranks.last())
                : copies.removedFrom(run.result().rejects());
    }
}
