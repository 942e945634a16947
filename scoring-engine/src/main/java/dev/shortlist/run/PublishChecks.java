package dev.shortlist.run;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Input;
import dev.shortlist.run.rank.DuplicateKeys;
import dev.shortlist.run.score.PieceResult;
import dev.shortlist.run.score.ScoredPieces;
import dev.shortlist.run.store.RejectReason;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunResult;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.run.store.Runs;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.Folder;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The checks that a run's scored rows must pass before they are ranked and published. */
record PublishChecks(ScoredPieces pieces) {
    private static final int EXAMPLES = 5;

    void checkCounts(Runs runs) {
        RunSpec spec = pieces.plan().spec();
        RunResult.Rows rows = pieces.rows();
        String where = spec.segment().where();
        if (rows.read() == 0) {
            String why = where == null
                    ? "There are no rows in " + spec.source().title() + "."
                    : "No row of " + spec.source().title() + " passes the filter " + Names.quote(where) + "."
                            + (where.matches("(?s).*['\"].*") ? " Text matches only in its exact letter case." : "");
            throw ShortlistException.invalid("There is nobody to score: the segment is empty. " + why);
        }
        if (rows.read() == rows.erased()) {
            throw ShortlistException.invalid(
                    "There is nobody to score: everyone in " + spec.rowsTitle() + " has been erased.");
        }
        if (rows.scored() == 0 || spec.options().maxRejects().isExceededBy(rows.rejected(), rows.read())) {
            RejectReason commonest = pieces.reasons().get(0);
            Message cause = Message.of(formatted(
                    "%,d of %,d rows were rejected%s, so nothing was published. Most often (%,d rows), %s %s. Fix the data or the model",
                    rows.rejected(),
                    rows.read(),
                    rows.scored() == 0
                            ? ""
                            : ", more than the " + spec.options().maxRejects() + " allowed",
                    commonest.count(),
                    commonest.field(),
                    commonest.reason()));
            throw ShortlistException.invalid((rows.scored() == 0
                            ? cause
                            : cause.then(", or allow more: ").then(Remedy.option("max_rejects")))
                    .then("."));
        }
        pieces.neverKnown().forEach(Input::requireKindOf);
        String segment = spec.segmentName();
        if (segment != null && !spec.options().allowShrink()) {
            // A preview can make a run with no model, which must not lower the size that a scored run expects.
            Predicate<Run> sameFilter = run -> (run.spec().hasModel() || !spec.hasModel())
                    && Objects.equals(run.spec().segment().where(), where)
                    && Objects.equals(run.spec().asOfDate(), spec.asOfDate());
            runs.latest(segment, sameFilter.and(run -> !run.spec().trial()))
                    .or(() -> runs.latest(segment, sameFilter))
                    .ifPresent(last -> {
                        long before = last.published().rows().read();
                        if (5 * rows.read() < 4 * before) {
                            throw ShortlistException.invalid(Message.of(
                                    formatted(
                                            "Segment %s has %,d rows, and had %,d in run %d: it has lost over a fifth, so nothing was published."
                                                    + " Check that the warehouse is fully loaded. If the drop is real, ",
                                            spec.segmentName(), rows.read(), before, last.id()),
                                    Remedy.flag("allow_shrink")));
                        }
                    });
        }
    }

    /** Throws if a key is duplicated. Skips the search if integer keys ascend within each partition of the source and the partitions' key ranges do not overlap. */
    void checkKeys(Spark spark, Folder folder) {
        if (pieces.pieces().stream().allMatch(piece -> piece.keyRange() != null)) {
            List<long[]> ranges = pieces.pieces().stream()
                    .map(piece -> requireNonNull(piece.keyRange()))
                    .filter(range -> range[0] <= range[1])
                    .sorted(Comparator.comparingLong(range -> range[0]))
                    .toList();
            if (IntStream.range(1, ranges.size()).allMatch(i -> ranges.get(i - 1)[1] < ranges.get(i)[0])) {
                return;
            }
        }
        Field key = pieces.plan().fields().get(0);
        List<String> files =
                pieces.pieces().stream().map(piece -> piece.scores().file()).toList();
        long rows = pieces.pieces().stream().mapToLong(PieceResult::read).sum();
        SortedMap<String, Long> repeated = DuplicateKeys.find(spark, folder, files, rows, key);
        if (!repeated.isEmpty()) {
            throw ShortlistException.invalid(Message.of("The key "
                            + Names.quote(key.name()) + " is duplicated in "
                            + pieces.plan().spec().rowsTitle() + ", so nothing was published: ")
                    .then(
                            repeated.entrySet().stream()
                                    .limit(EXAMPLES)
                                    .map(each -> Names.quote(each.getKey()) + " occurs " + each.getValue() + " times")
                                    .collect(joining(", ")),
                            Message.Clearance.CUSTOMER_DATA)
                    .then((repeated.size() > EXAMPLES ? ", and there are more" : "")
                            + ". Remove the repeats, or use a column that is unique."));
        }
    }
}
