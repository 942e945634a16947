package dev.shortlist.privacy;

import static java.util.Objects.requireNonNullElse;

import dev.shortlist.access.AuditLog;
import dev.shortlist.campaign.history.ReleaseFiles;
import dev.shortlist.catalog.Ref;
import dev.shortlist.erasure.Copies;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunOutcome;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds in the audit log the lists that had erased customers. Its entries on a run have only words for what was taken. */
record PastExports(AuditLog audit, Copies copies) {
    private static final Pattern SCORES =
            Pattern.compile("(\\d+) scores(?: from rank (\\d+))?(?: up to rank (\\d+))?.*", Pattern.DOTALL);

    /** The oldest first. */
    List<ErasureReceipt.Export> of(List<Run> runs, List<ReleaseFiles> releases) {
        return Stream.concat(
                        runs.stream()
                                .flatMap(run -> of(
                                        Ref.run(run.id()),
                                        entry -> among(run.outcome().orElseThrow(), entry.detail()))),
                        releases.stream()
                                .flatMap(release ->
                                        of(release.release().ref(), entry -> release.exportedAt(entry.at(), copies))))
                .filter(export -> export.customers() > 0)
                .sorted(Comparator.comparing(ErasureReceipt.Export::at))
                .toList();
    }

    /** Those of which no copy is left to look in. */
    List<String> unchecked(List<Run> allRuns) {
        Set<String> kept =
                allRuns.stream().map(run -> Ref.run(run.id()).toString()).collect(Collectors.toSet());
        return audit.downloaded().stream()
                .filter(subject ->
                        subject.startsWith("segment ") || (subject.startsWith("run ") && !kept.contains(subject)))
                .toList();
    }

    private Stream<ErasureReceipt.Export> of(Ref subject, ToLongFunction<AuditLog.Entry> customers) {
        return audit.downloadsOf(subject).stream()
                .map(entry -> new ErasureReceipt.Export(
                        entry.subject(), entry.at(), entry.actor(), entry.detail(), customers.applyAsLong(entry)));
    }

    /** A download of some rejects is taken to have had them all. */
    private long among(RunOutcome run, String detail) {
        Matcher scores = SCORES.matcher(detail);
        if (!scores.matches()) {
            return copies.removedFrom(run.result().rejects());
        }
        long first = Long.parseLong(requireNonNullElse(scores.group(2), "1"));
        long last =
                scores.group(3) != null ? Long.parseLong(scores.group(3)) : first + Long.parseLong(scores.group(1)) - 1;
        return run.ranking() == null ? 0 : copies.removedFrom(run.ranking().scores(), first, last);
    }
}
