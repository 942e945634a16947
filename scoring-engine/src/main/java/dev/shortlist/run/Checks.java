package dev.shortlist.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Doubles;
import dev.shortlist.Message;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Input;
import dev.shortlist.ranking.Duplicates;
import dev.shortlist.rows.StoredRows;
import dev.shortlist.spark.Spark;
import dev.shortlist.text.Names;
import dev.shortlist.workspace.Folder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What must hold of the pieces before they may be ranked and published.
 *
 * @param carried rows of an earlier run, whose keys are unique and none of which is among the scored
 */
record Checks(Plan plan, List<PieceResult> scored, List<PieceResult> carried) {
    private static final int EXAMPLES = 5;

    List<PieceResult> pieces() {
        return Stream.concat(scored.stream(), carried.stream()).toList();
    }

    Outcome.Rows rows() {
        return new Outcome.Rows(
                pieces().stream().mapToLong(PieceResult::read).sum(),
                pieces().stream().mapToLong(PieceResult::scored).sum(),
                rejects().count());
    }

    StoredRows rejects() {
        return new StoredRows(
                RejectWriter.FIELDS,
                pieces().stream()
                        .map(PieceResult::rejects)
                        .filter(Objects::nonNull)
                        .toList());
    }

    List<RejectReason> reasons() {
        return RejectReason.merge(pieces().stream().flatMap(piece -> piece.reasons().stream()));
    }

    double lowest() {
        return pieces().stream().mapToDouble(PieceResult::lowest).min().orElse(0);
    }

    double highest() {
        return pieces().stream().mapToDouble(PieceResult::highest).max().orElse(0);
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        plan.table().reading().caveat().ifPresent(warnings::add);
        neverKnown()
                .forEach((input, example) -> warnings.add("No value of " + Names.quote(input.name())
                        + " is one that the model knows (" + Names.list(input.knownValues()) + ")."));
        if (rows().scored() > 1 && lowest() == highest()) {
            warnings.add("Every customer has the same score, " + lowest()
                    + ", so the order is only the tie-break. Check that the inputs are spelled as the model expects.");
        }
        return warnings;
    }

    /** The inputs whose every category was new to the model. */
    List<String> unseenInputs() {
        return neverKnown().keySet().stream().map(Input::name).toList();
    }

    void checkCounts(Runs runs) {
        RunSpec spec = plan.spec();
        Outcome.Rows rows = rows();
        if (rows.read() == 0) {
            throw ShortlistException.invalid("There is nobody to score: the segment is empty. "
                    + (spec.segment().where() == null
                            ? "There are no rows in " + spec.source().title() + "."
                            : "No row of " + spec.source().title() + " passes the filter "
                                    + Names.quote(spec.segment().where()) + "."));
        }
        if (rows.scored() == 0 || spec.options().maxRejects().isExceededBy(rows.rejected(), rows.read())) {
            RejectReason commonest = reasons().get(0);
            throw ShortlistException.invalid(String.format(
                    Locale.ROOT,
                    "%,d of %,d rows were rejected%s, so nothing was published. Most often (%,d rows), %s %s. Mend the data or the model%s.",
                    rows.rejected(),
                    rows.read(),
                    rows.scored() == 0
                            ? ""
                            : ", more than the " + spec.options().maxRejects() + " allowed",
                    commonest.count(),
                    commonest.field(),
                    commonest.reason(),
                    rows.scored() == 0 ? "" : ", or allow more with --max-rejects (max_rejects)"));
        }
        neverKnown().forEach((input, example) -> {
            boolean codes = input.knownValues().stream().allMatch(value -> Doubles.tryParse(value) != null);
            if (codes != (Doubles.tryParse(example) != null)) {
                throw ShortlistException.invalid(
                        "The model knows " + Names.quote(input.name()) + " as " + (codes ? "codes" : "labels") + " ("
                                + Names.list(input.knownValues()) + "), and the column holds "
                                + (codes ? "labels" : "codes")
                                + ", so every row would count as unseen. Map the right column, or export the model with its encoding.");
            }
        });
        String segment = spec.segmentName();
        if (segment != null && !spec.options().allowShrink()) {
            Predicate<Run> sameFilter = run ->
                    Objects.equals(run.spec().segment().where(), spec.segment().where());
            runs.latest(segment, sameFilter.and(run -> !run.spec().trial()))
                    .or(() -> runs.latest(segment, sameFilter))
                    .ifPresent(last -> {
                        long before = last.published().rows().read();
                        if (5 * rows.read() < 4 * before) {
                            throw ShortlistException.invalid(String.format(
                                    Locale.ROOT,
                                    "Segment %s has %,d rows, and had %,d in run %d: it has lost over a fifth, so nothing was published."
                                            + " Check that the warehouse is fully loaded. If the drop is real, pass --allow-shrink (allow_shrink).",
                                    spec.segmentName(),
                                    rows.read(),
                                    before,
                                    last.id()));
                        }
                    });
        }
    }

    /** Keys that rise within each piece, in pieces that do not overlap, are unique without a further look. */
    void checkKeys(Spark spark, Folder folder) {
        if (scored.stream().allMatch(piece -> piece.keyRange() != null)) {
            List<long[]> ranges = scored.stream()
                    .map(piece -> requireNonNull(piece.keyRange()))
                    .filter(range -> range[0] <= range[1])
                    .sorted(Comparator.comparingLong(range -> range[0]))
                    .toList();
            if (IntStream.range(1, ranges.size()).allMatch(i -> ranges.get(i - 1)[1] < ranges.get(i)[0])) {
                return;
            }
        }
        SortedMap<String, Long> repeated = Duplicates.find(
                spark,
                folder,
                scored.stream().map(PieceResult::staged).toList(),
                scored.stream().mapToLong(PieceResult::read).sum(),
                plan.fields().get(0));
        if (!repeated.isEmpty()) {
            throw ShortlistException.invalid(Message.of(
                            "The key " + Names.quote(plan.fields().get(0).name()) + " is duplicated in "
                                    + plan.spec().rowsTitle() + ", so nothing was published: ")
                    .then(
                            repeated.entrySet().stream()
                                    .limit(EXAMPLES)
                                    .map(key -> Names.quote(key.getKey()) + " occurs " + key.getValue() + " times")
                                    .collect(joining(", ")),
                            Message.Clearance.CUSTOMER_DATA)
                    .then((repeated.size() > EXAMPLES ? ", and there are more" : "")
                            + ". Remove the repeats, or use a column that is unique."));
        }
    }

    /** The inputs for which the model lists categories and met none of them, each with a text that it did meet. */
    private Map<Input, String> neverKnown() {
        Map<Input, String> found = new LinkedHashMap<>();
        for (Input input : plan.scorer().inputs()) {
            if (!input.validValues().isEmpty()
                    && pieces().stream().noneMatch(piece -> piece.known().contains(input.name()))) {
                pieces().stream()
                        .map(piece -> piece.unknown().get(input.name()))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .ifPresent(example -> found.put(input, example));
            }
        }
        return found;
    }
}
