package dev.shortlist.run.score;

import dev.shortlist.Names;
import dev.shortlist.model.Input;
import dev.shortlist.run.plan.Plan;
import dev.shortlist.run.rank.CarriedScores;
import dev.shortlist.run.rank.Ranker;
import dev.shortlist.run.store.RejectReason;
import dev.shortlist.run.store.RunResult;
import dev.shortlist.source.AsOf;
import dev.shortlist.storage.Folder;
import dev.shortlist.storage.StoredRows;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A run's results for each piece (partition) of its source, before ranking.
 *
 * @param observed the merged statistics and samples of all the pieces
 */
public record ScoredPieces(Plan plan, List<PieceResult> pieces, Carried carried, Observations observed) {
    /** The rows carried over from an earlier run. Their keys are unique, and are not among the rows that this run scored. */
    public record Carried(CarriedScores scores, List<PieceResult.Rejects> rejects) {
        static final Carried NONE = new Carried(CarriedScores.NONE, List.of());

        public long count() {
            return scores.count()
                    + rejects.stream()
                            .flatMap(some -> some.files().stream())
                            .mapToLong(StoredRows.Part::rows)
                            .sum();
        }
    }

    public RunResult.Rows rows() {
        return new RunResult.Rows(
                pieces.stream().mapToLong(PieceResult::read).sum() + carried.count(),
                staged() + carried.scores.count(),
                rejects().count(),
                pieces.stream().mapToLong(PieceResult::erased).sum());
    }

    private long staged() {
        return pieces.stream().mapToLong(piece -> piece.scores().count()).sum();
    }

    private Stream<PieceResult.Rejects> allRejects() {
        return Stream.concat(pieces.stream().map(PieceResult::rejects), carried.rejects.stream());
    }

    public StoredRows rejects() {
        return new StoredRows(
                RejectWriter.FIELDS,
                allRejects().flatMap(some -> some.files().stream()).toList());
    }

    public List<RejectReason> reasons() {
        return RejectReason.merge(allRejects().flatMap(some -> some.reasons().stream()));
    }

    public StoredRows writeSample(Folder folder, String file) {
        return InputSample.write(observed.sample(), plan.inputs().size(), folder, file);
    }

    /** What the ranking starts from. */
    public Ranker.Input toRank() {
        List<PieceResult.StagedScores> staged =
                pieces.stream().map(PieceResult::scores).toList();

        return new Ranker.Input(
                staged.stream().map(PieceResult.StagedScores::file).toList(),
                staged.stream().mapToLong(PieceResult.StagedScores::bytes).sum(),
                staged(),
                observed.ranks(),
                lowest(),
                highest(),
                plan.fields(),
                plan.spec().ascending(),
                carried.scores);
    }

    private double lowest() {
        return pieces.stream().mapToDouble(piece -> piece.scores().lowest()).reduce(carried.scores.lowest(), Math::min);
    }

    private double highest() {
        return pieces.stream()
                .mapToDouble(piece -> piece.scores().highest())
                .reduce(carried.scores.highest(), Math::max);
    }

    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();

        LocalDate day = plan.spec().asOfDate();
        if (day != null
                && !AsOf.isSetIn(plan.spec().source(), day)
                && !String.valueOf(plan.spec().segment().where())
                        .toLowerCase(Locale.ROOT)
                        .contains("current_date")) {
            warnings.add(
                    "No filter or query uses current_date, so these are today's rows, and not those of " + day + ".");
        }
        neverKnown()
                .forEach((input, example) -> warnings.add("No value of " + Names.quote(input.name())
                        + " is one that the model knows (" + Names.list(input.knownValues()) + ")."));
        if (plan.spec().hasModel() && rows().scored() > 1 && lowest() == highest()) {
            warnings.add("Every customer has the same score, " + lowest()
                    + ", so the order is only the tie-break. Check that the inputs are spelled as the model expects.");
        }
        return warnings;
    }

    /** The inputs whose every category was new to the model. */
    public List<String> unseenInputs() {
        return neverKnown().keySet().stream().map(Input::name).toList();
    }

    /** Returns the inputs whose values never matched a category that the model lists, each with an example of an unknown value. */
    public Map<Input, String> neverKnown() {
        Map<Input, String> found = new LinkedHashMap<>();
        for (Input input : plan.scorer().inputs()) {
            String example = observed.unknown().get(input.name());
            if (example != null
                    && !input.validValues().isEmpty()
                    && !observed.known().contains(input.name())) {
                found.put(input, example);
            }
        }
        return found;
    }
}
