package dev.shortlist.run.incremental;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.shortlist.run.plan.Pass;
import dev.shortlist.run.plan.Plan;
import dev.shortlist.run.store.Lineage;
import dev.shortlist.run.store.Run;
import dev.shortlist.run.store.RunSpec;
import dev.shortlist.run.store.Runs;
import dev.shortlist.source.ChangeFeed;
import dev.shortlist.source.Changes;
import dev.shortlist.source.Origin;
import dev.shortlist.source.SourceDefinition;
import dev.shortlist.source.Watermark;
import dev.shortlist.storage.Folder;
import dev.shortlist.text.Ages;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a run can be incremental, building on the last published run of its segment and model version.
 *
 * @param obstacle why a full run is needed; null if the run can be incremental
 * @param lasting whether later runs could build on this one
 */
@RecordBuilder
public record IncrementalPlan(
        Run run,
        @Nullable Run previous,
        @Nullable String obstacle,
        boolean lasting,
        @Nullable Watermark watermark,
        Map<String, String> types)
        implements IncrementalPlanBuilder.With {
    /** Matches SQL that reads the clock, such as {@code current_date}. A false match, as in a string literal, only causes a full run. */
    private static final Pattern CLOCK = Pattern.compile(
            "(?i)\\b(current_(date|timestamp)|localtime(stamp)?|(clock|statement|transaction|utc|unix)_timestamp|utc_date|sysdate|getdate|curdate|now|today|yesterday|tomorrow|timeofday|sysdatetime|getutcdate|systimestamp)\\b"
                    + "|\\bage\\s*\\(|\\b(date|time|datetime|unixepoch|julianday)\\s*\\(\\s*\\)");

    /** Looking up one row by its key costs about as much as reading 10 rows in sequence. */
    private static final int LOOK_UP_COST = 10;

    private static final long FEW_CHANGES = 100_000;

    /** Returns a plan for each run that shares one scan of the source. Runs over a database share one watermark, so that they can fetch the next changes together. */
    public static List<IncrementalPlan> find(List<Run> all, Pass pass, Runs runs, Folder folder) {
        List<IncrementalPlan> plans = Streams.zip(
                        all.stream(), pass.plans().stream(), (run, plan) -> alone(run, plan, runs, folder))
                .toList();
        ChangeFeed feed = pass.table().changes();
        if (feed == null || plans.stream().noneMatch(IncrementalPlan::lasting)) {
            return plans;
        }
        boolean inStep =
                plans.stream().map(IncrementalPlan::lastWatermark).distinct().count() == 1;
        Watermark watermark = feed.watermark(inStep ? plans.get(0).lastWatermark() : null);
        String shared = plans.stream().anyMatch(plan -> plan.obstacle != null)
                ? "another model that is scored with this one needs a full run"
                : inStep ? null : "the models scored together last read the source at different times";
        return plans.stream()
                .map(plan -> plan.withObstacle(plan.obstacle != null ? plan.obstacle : shared)
                        .withWatermark(watermark))
                .toList();
    }

    private static IncrementalPlan alone(Run run, Plan plan, Runs runs, Folder folder) {
        Map<String, String> types = new TreeMap<>(
                Maps.toMap(plan.columns(), column -> plan.table().type(column).simpleString()));
        String never = lastingObstacle(plan);
        if (never != null) {
            return new IncrementalPlan(run, null, never, false, null, types);
        }
        Run previous = runs.pinPrevious(run).orElse(null);
        String obstacle = previous == null
                ? "this segment and model have no earlier run"
                : obstacle(run, previous, plan, types, folder);
        return new IncrementalPlan(run, previous, obstacle, true, null, types);
    }

    private @Nullable Watermark lastWatermark() {
        return previous != null && previous.spec().source().equals(run.spec().source())
                ? previous.published().lineage().watermark()
                : null;
    }

    /** Returns the earlier run whose scores an incremental run reuses; empty if a full run is needed. */
    Optional<Run> base() {
        return Optional.ofNullable(obstacle == null ? previous : null);
    }

    /** Whether each source partition's unranked scores are kept after publishing, for the next run to reuse. They are never kept for a database. */
    public boolean keepsPieces() {
        return lasting && !(run.spec().source().definition().origin() instanceof Origin.Jdbc);
    }

    Lineage lineage(Lineage.@Nullable Increment increment, List<String> known) {
        long fullAt = base().map(base -> base.published().lineage().fullAt())
                .orElse(run.asOf().toEpochMilli());
        return new Lineage(increment, obstacle, fullAt, watermark, Lineage.VERSION, types, known);
    }

    private static @Nullable String lastingObstacle(Plan plan) {
        RunSpec spec = plan.spec();
        SourceDefinition source = spec.source().definition();
        ChangeFeed feed = plan.table().changes();
        if (spec.trial()) {
            return "it is a trial";
        } else if (source.key() == null) {
            return "the source has no key";
        } else if (source.origin() instanceof Origin.Query) {
            return "the source is a SQL query over other sources";
        } else if (source.origin() instanceof Origin.CatalogTable
                && plan.table().snapshot().ids().isEmpty()) {
            return "the source is a table of Spark's catalog with no snapshot";
        } else if (source.origin() instanceof Origin.Jdbc && feed == null) {
            return "the source does not say how to find its changes";
        } else if (Stream.of(
                        spec.segment().where(),
                        source.origin() instanceof Origin.Jdbc database ? database.query() : null)
                .filter(Objects::nonNull)
                .anyMatch(CLOCK.asPredicate())) {
            return "the filter or query depends on the date";
        }
        return feed == null ? null : feed.keyMismatch(plan.table().format()).orElse(null);
    }

    private static @Nullable String obstacle(
            Run run, Run previous, Plan plan, Map<String, String> types, Folder folder) {
        RunSpec now = run.spec();
        RunSpec then = previous.spec();
        Lineage before = previous.published().lineage();
        String fullEvery = requireNonNullElse(now.source().definition().changes(), Changes.UNSTATED)
                .fullEvery();
        String since = " since run " + previous.id();
        ChangeFeed feed = plan.table().changes();
        if (now.options().full()) {
            return "it was asked for";
        } else if (before.version() != Lineage.VERSION) {
            return "run " + previous.id() + " was made by another version of Shortlist";
        } else if (previous.hasLostRows()) {
            return "customers have been erased from run " + previous.id();
        } else if (feed != null && previous.published().rows().erased() > 0) {
            return "the source still had erased customers in run " + previous.id();
        } else if (!now.sha256().equals(then.sha256())
                || !now.modelTitle().equals(then.modelTitle())
                || !now.rankBy().equals(then.rankBy())) {
            return "the model version has changed" + since;
        } else if (!now.segment().equals(then.segment())) {
            return "the segment's definition has changed" + since;
        } else if (!Objects.equals(now.source().zone(), then.source().zone())) {
            return "the time zone has changed" + since;
        } else if (!now.source().equals(then.source())) {
            return "the source's definition has changed" + since;
        } else if (!types.equals(before.types())
                || !plan.spelling().equals(previous.published().spelling())) {
            return "a column in use has changed its type or name" + since;
        } else if (!plan.scorer().engineName().equals(previous.published().engine())) {
            return "run " + previous.id() + " used the other engine";
        } else if (!Instant.ofEpochMilli(before.fullAt())
                .plus(Ages.parse(fullEvery))
                .isAfter(run.asOf())) {
            return "the last full run is over " + fullEvery + " old";
        } else if (feed == null) {
            return folder.exists(Runs.staged(previous.id()))
                    ? null
                    : "the partition files of run " + previous.id() + " are gone";
        } else if (before.watermark() == null) {
            return "run " + previous.id() + " found no timestamp to start from";
        }
        if (!feed.reachesBackTo(before.watermark())) {
            return "the change log no longer reaches back to run " + previous.id();
        }
        long changes = feed.countSince(before.watermark());
        return changes > Math.max(FEW_CHANGES, previous.published().rows().read() / LOOK_UP_COST)
                ? formatted(
                        "looking up the %,d keys that have changed%s would take longer than reading everything",
                        changes, since)
                : null;
    }
}
