package dev.shortlist.run.incremental;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.shortlist.Message;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.registry.Models;
import dev.shortlist.run.plan.Pass;
import dev.shortlist.run.plan.Plan;
import dev.shortlist.run.rank.DuplicateKeys;
import dev.shortlist.run.score.Observations;
import dev.shortlist.run.score.PieceResult;
import dev.shortlist.run.score.ScoredPieces;
import dev.shortlist.run.score.Scoring;
import dev.shortlist.run.store.Lineage;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.Runs;
import dev.shortlist.run.store.SourceState;
import dev.shortlist.source.Watermark;
import dev.shortlist.storage.Folder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Scores one scan of a source: only the rows that changed since the earlier runs that it builds on, or else all the rows. */
public record IncrementalScoring(Scoring scoring, Models registry, Instant readAt) {
    /** A run's scored rows before ranking, both new and reused, with a record of the earlier run and the source state that they came from. */
    public record Scored(ScoredPieces pieces, IncrementalPlan incremental, Lineage lineage, SourceState source) {}

    /** @param plans one plan for each run; for a database, either every plan builds on an earlier run or none does */
    public List<Scored> run(Pass pass, List<IncrementalPlan> plans) {
        if (pass.table().changes() != null && plans.get(0).base().isPresent()) {
            return changedRows(pass, plans);
        }
        List<ScoredPieces> scored = scoring.score(
                pass, run -> plans.get(run).base().map(Run::id).stream().toList());
        return Streams.zip(scored.stream(), plans.stream(), this::withChangedFiles)
                .toList();
    }

    private Scored withChangedFiles(ScoredPieces pieces, IncrementalPlan plan) {
        Optional<Lineage.Increment> increment = plan.base().map(base -> changedFiles(pieces, base));
        return scored(pieces, plan, increment.orElse(null));
    }

    /** Counts the changes since the earlier run {@code base} by comparing the names of score files, since a reused partition keeps its file's name. */
    private Lineage.Increment changedFiles(ScoredPieces pieces, Run base) {
        Folder folder = scoring.folder();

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
        return increment(base, dropped, fresh, OptionalLong.empty());
    }

    private List<Scored> changedRows(Pass pass, List<IncrementalPlan> plans) {
        Folder folder = scoring.folder();
        List<Run> bases = plans.stream().map(plan -> plan.base().orElseThrow()).toList();
        Watermark watermark = requireNonNull(bases.get(0).published().lineage().watermark());
        Folder scratch = folder.resolve(Runs.staged(plans.get(0).run().id()) + "/" + UUID.randomUUID());
        ChangedRows changed = scoring.heartbeat()
                .stage(
                        "scoring",
                        meter -> 0,
                        counter -> ChangedRows.fetch(pass, watermark, scratch)
                                .filter(rows -> bases.stream().noneMatch(base -> rows.missesNewKeys(base, folder))))
                .orElse(null);
        if (changed == null) {
            String why =
                    "the table has new keys that its timestamps do not report, or its keys changed while they were read";
            return run(pass, plans.stream().map(plan -> plan.withObstacle(why)).toList());
        }
        pass.close();
        List<ScoredPieces> fresh = scoring.score(
                Pass.of(pass.plans().stream().map(Plan::spec).toList(), pass.today(), changed::table, registry),
                run -> List.of());
        return Streams.zip(fresh.stream(), plans.stream(), (pieces, plan) -> withUnchanged(pieces, plan, changed))
                .toList();
    }

    private Scored withUnchanged(ScoredPieces fresh, IncrementalPlan incremental, ChangedRows changed) {
        Folder folder = scoring.folder();
        Run base = incremental.base().orElseThrow();
        if (!fresh.plan().scorer().engineName().equals(base.published().engine())) {
            throw ShortlistException.failed(
                    Message.of(
                            "The compiled model and JPMML disagree on a changed row, so the scores of run " + base.id()
                                    + " cannot be reused. Score again, and ",
                            Remedy.flag("full")),
                    null);
        }
        long run = incremental.run().id();
        UnchangedRows unchanged = scoring.heartbeat()
                .stage(
                        "scoring",
                        meter -> 1,
                        counter -> UnchangedRows.of(base, changed.staleIn(base, folder), run, scoring.spark(), folder));
        Observations earlier = Observations.ofEarlierRows(
                unchanged.carried().scores().count() == 0
                        ? List.of()
                        : base.published().lineage().known(),
                unchanged.sample());
        int inputCount = fresh.plan().inputs().size();
        Observations observed =
                Observations.sum(List.of(fresh.observed(), earlier).iterator(), inputCount);
        return scored(
                new ScoredPieces(fresh.plan(), fresh.pieces(), unchanged.carried(), observed),
                incremental,
                increment(base, unchanged.dropped(), fresh.pieces(), OptionalLong.of(changed.fetched())));
    }

    /** @param dropped the intermediate files that list the earlier run's rows which were changed or removed */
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

    private Scored scored(ScoredPieces pieces, IncrementalPlan incremental, Lineage.@Nullable Increment increment) {
        return new Scored(
                pieces,
                incremental,
                incremental.lineage(increment, pieces.observed().known()),
                pieces.plan().sourceState(readAt));
    }
}
