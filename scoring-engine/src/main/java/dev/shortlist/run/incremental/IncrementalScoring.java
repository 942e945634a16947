package dev.shortlist.run.incremental;

import dev.shortlist.Message;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.run.plan.Plan;
import dev.shortlist.run.rank.DuplicateKeys;
import dev.shortlist.run.score.PieceResult;
import dev.shortlist.run.score.ScoredPieces;
import dev.shortlist.run.score.Scoring;
import dev.shortlist.run.store.Lineage;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.Runs;
import dev.shortlist.run.store.SourceState;
import dev.shortlist.storage.Folder;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The scoring step of a run: only what has changed since the run that it builds on, or else all of its source. */
public record IncrementalScoring(Scoring scoring) {
    /** The pieces of the whole result, and where they came from. */
    public record Scored(ScoredPieces pieces, IncrementalPlan incremental, Lineage lineage, SourceState source) {
        Scored(ScoredPieces pieces, IncrementalPlan incremental, Lineage.@Nullable Increment increment) {
            this(
                    pieces,
                    incremental,
                    incremental.lineage(increment, pieces.pieces()),
                    pieces.plan().sourceState());
        }
    }

    public Scored run(Plan plan, IncrementalPlan incremental) {
        Run base = incremental.base().orElse(null);
        if (base == null) {
            return new Scored(scoring.score(plan, List.of()), incremental, null);
        }
        return plan.table().changes() == null
                ? changedFiles(plan, incremental, base)
                : changedRows(plan, incremental, base);
    }

    /** A piece that is taken over keeps the name of its staged file. */
    private Scored changedFiles(Plan plan, IncrementalPlan incremental, Run base) {
        Folder folder = scoring.folder();
        ScoredPieces pieces = scoring.score(plan, List.of(base.id()));
        Set<String> before = folder.names(Runs.staged(base.id())).stream()
                .filter(name -> name.endsWith(".rows"))
                .collect(Collectors.toCollection(HashSet::new));
        List<PieceResult> fresh = new ArrayList<>();
        for (PieceResult piece : pieces.pieces()) {
            if (!before.remove(folder.resolve(piece.scores().file()).name())) {
                fresh.add(piece);
            }
        }
        List<String> dropped =
                before.stream().map(name -> Runs.staged(base.id()) + "/" + name).toList();
        return new Scored(pieces, incremental, increment(base, dropped, fresh, OptionalLong.empty()));
    }

    private Scored changedRows(Plan plan, IncrementalPlan incremental, Run base) {
        Folder folder = scoring.folder();
        LocalDate today = incremental.run().today();
        String directory = Runs.staged(scoring.run()) + "/" + UUID.randomUUID();
        ChangedRows changed = scoring.heartbeat()
                .stage("scoring", meter -> 0, counter -> ChangedRows.fetch(plan, base, today, folder, directory))
                .orElse(null);
        if (changed == null) {
            return run(plan, incremental.refused("the table has new keys that its timestamps do not report"));
        }
        plan.close();
        ScoredPieces fresh = scoring.score(Plan.of(plan.spec(), today, changed::table, scoring.models()), List.of());
        if (!fresh.plan().scorer().engineName().equals(base.published().engine())) {
            throw ShortlistException.failed(
                    Message.of("The compiled model and JPMML disagree on a changed row, so the scores of run "
                                    + base.id() + " cannot be built on. Score again, and ")
                            .then(Remedy.flag("full"))
                            .then("."),
                    null);
        }
        List<UnchangedRows.Carried> carried = scoring.heartbeat()
                .stage("scoring", meter -> 1, counter -> UnchangedRows.run(base, changed, plan, scoring.run(), folder));
        return new Scored(
                new ScoredPieces(
                        fresh.plan(),
                        fresh.scored(),
                        carried.stream().map(UnchangedRows.Carried::piece).toList()),
                incremental,
                increment(
                        base,
                        carried.stream().map(UnchangedRows.Carried::dropped).toList(),
                        fresh.scored(),
                        OptionalLong.of(changed.fetched())));
    }

    /** @param dropped the staged files of the base's rows that were not kept as they were */
    private Lineage.Increment increment(Run base, List<String> dropped, List<PieceResult> fresh, OptionalLong fetched) {
        List<String> added = fresh.stream().map(piece -> piece.scores().file()).toList();
        long rescored = fresh.stream().mapToLong(PieceResult::read).sum();
        ToLongFunction<List<String>> keysIn =
                files -> DuplicateKeys.countKeys(scoring.spark(), scoring.folder(), files);
        return scoring.heartbeat().stage("checking", meter -> 0, counter -> {
            long both = keysIn.applyAsLong(
                    Stream.concat(dropped.stream(), added.stream()).toList());
            return new Lineage.Increment(
                    base.id(),
                    both - keysIn.applyAsLong(dropped),
                    both - keysIn.applyAsLong(added),
                    rescored,
                    fetched.orElse(rescored));
        });
    }
}
