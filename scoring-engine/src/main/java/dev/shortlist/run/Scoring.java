package dev.shortlist.run;

import com.google.common.base.Throwables;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Disagreement;
import dev.shortlist.registry.ModelFiles;
import dev.shortlist.spark.Spark;
import dev.shortlist.workspace.Folder;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The scoring stage of one run: all of its source, or only what has changed since the run that it builds on. */
record Scoring(Folder folder, Spark spark, ModelFiles models, Lease lease, Watch watch) {
    /** The pieces of the whole result, and where they came from. */
    record Scored(Checks checks, Reuse reuse, Lineage lineage, SourceState source) {
        Scored(Checks checks, Reuse reuse, Lineage lineage) {
            this(checks, reuse, lineage, SourceState.of(checks.plan()));
        }
    }

    Scored run(Plan plan, Reuse reuse) {
        Run base = reuse.base().orElse(null);
        if (base == null) {
            Checks checks = score(plan, null);
            return new Scored(checks, reuse, reuse.lineage(null, checks.pieces()));
        }
        return plan.table().changes() == null ? changedFiles(plan, reuse, base) : changedRows(plan, reuse, base);
    }

    /** A piece that is taken over keeps the name of its staged file. */
    private Scored changedFiles(Plan plan, Reuse reuse, Run base) {
        Checks checks = score(plan, base.id());
        Set<String> before = folder.names(Runs.staged(base.id())).stream()
                .filter(name -> name.endsWith(".rows"))
                .collect(Collectors.toCollection(HashSet::new));
        List<PieceResult> fresh = new ArrayList<>();
        for (PieceResult piece : checks.pieces()) {
            if (!before.remove(folder.resolve(piece.staged()).name())) {
                fresh.add(piece);
            }
        }
        return incremental(
                checks,
                reuse,
                before.stream().map(name -> Runs.staged(base.id()) + "/" + name).toList(),
                fresh,
                OptionalLong.empty());
    }

    private Scored changedRows(Plan plan, Reuse reuse, Run base) {
        LocalDate today = reuse.run().today();
        Delta delta = watch.stage(
                        "scoring",
                        meter -> 0,
                        counter -> Delta.fetch(
                                plan, base, today, folder, Runs.staged(lease.run()) + "/" + UUID.randomUUID()))
                .orElse(null);
        if (delta == null) {
            return run(plan, reuse.refused("the table has new keys that its timestamps do not report"));
        }
        plan.close();
        Checks fresh = score(Plan.of(plan.spec(), today, delta::table, models), null);
        if (!fresh.plan().scorer().engineName().equals(base.published().engine())) {
            throw new ShortlistException(
                    ShortlistException.Code.FAILED,
                    "The compiled model and JPMML disagree on a changed row, so the scores of run " + base.id()
                            + " cannot be built on. Score again with --full.");
        }
        List<Carry.Carried> carried =
                watch.stage("scoring", meter -> 1, counter -> Carry.run(base, delta, plan, lease.run(), folder));
        return incremental(
                new Checks(
                        fresh.plan(),
                        fresh.scored(),
                        carried.stream().map(Carry.Carried::piece).toList()),
                reuse,
                carried.stream().map(Carry.Carried::dropped).toList(),
                fresh.scored(),
                OptionalLong.of(delta.fetched()));
    }

    private Scored incremental(
            Checks checks, Reuse reuse, List<String> dropped, List<PieceResult> fresh, OptionalLong fetched) {
        return new Scored(
                checks,
                reuse,
                reuse.lineage(
                        watch.stage(
                                "checking",
                                meter -> 0,
                                counter -> Lineage.Increment.between(
                                        reuse.base().orElseThrow(), dropped, fresh, fetched, spark, folder)),
                        checks.pieces()));
    }

    /** @param base the run whose pieces may be taken over */
    private Checks score(Plan plan, @Nullable Long base) {
        AtomicInteger pieces = new AtomicInteger(1);
        try {
            return new Checks(
                    plan,
                    watch.stage(
                            "scoring",
                            meter -> (double) meter.tasks() / Math.max(1, pieces.get()),
                            counter -> ScoringJob.run(
                                    spark,
                                    folder,
                                    plan,
                                    lease.run(),
                                    base,
                                    models.bytes(plan.spec().sha256()),
                                    counter,
                                    pieces::set)),
                    List.of());
        } catch (Exception e) {
            Optional<Throwable> disagreement = Throwables.getCausalChain(e).stream()
                    .filter(Disagreement.class::isInstance)
                    .findFirst();
            if (disagreement.isEmpty()) {
                throw e;
            }
            return score(
                    plan.onReference(
                            "on a row of this run " + disagreement.get().getMessage()),
                    base);
        }
    }
}
