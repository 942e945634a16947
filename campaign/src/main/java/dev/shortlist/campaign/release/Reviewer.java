package dev.shortlist.campaign.release;

import com.google.common.collect.Sets;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.history.OfferPlan;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Json;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.spark.Spark;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.StoredRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** Makes the {@link Review} of a release. */
public record Reviewer(ScoringEngine engine, Releases releases) {
    private static final int SAMPLE_ROWS = 10;

    /** @param segment null if the run of either release is gone */
    private record Rules(
            Campaign campaign, Settings settings, @Nullable SegmentDefinition segment, List<String> models) {}

    public Review review(Release release) {
        if (release.pruned()) {
            throw ShortlistException.conflict("Release " + release.id()
                    + " has been pruned down to its contact history, so there is no list to review.");
        }
        try {
            return new Review(
                    release.frozen().settings(),
                    sample(release),
                    releases.clearedBefore(release)
                            .map(before -> changes(before, release))
                            .orElse(null));
        } catch (Exception e) {
            throw Spark.explain(e);
        }
    }

    /** By a hash with the list's checksum, so it is the same each time and nobody can choose who is in it. */
    private Review.Sample sample(Release release) {
        Audience audience = new Audience(release.candidates(engine), release.recipients());
        List<List<@Nullable String>> rows = new ArrayList<>();
        release
                .recipients()
                .dataset(engine.spark().session(), engine.folder())
                .orderBy(functions.xxhash64(functions.lit(release.frozen().checksum()), functions.col("rank")))
                .select("rank")
                .takeAsList(SAMPLE_ROWS)
                .stream()
                .map(row -> row.getLong(0))
                .sorted()
                .forEach(rank -> audience.readRank(
                        rank,
                        row -> rows.add(Arrays.stream(row)
                                .map(cell -> Objects.toString(cell, null))
                                .toList())));
        return new Review.Sample(audience.fields().stream().map(Field::name).toList(), rows);
    }

    private Review.Changes changes(Release before, Release now) {
        Waterfall then = before.frozen().waterfall();
        long stayed = before.entity().equals(now.entity())
                ? keys(before).join(keys(now), StoredRows.KEY).count()
                : 0;
        Map<String, Long> removedThen = removed(then);
        Map<String, Long> removedNow = removed(now.frozen().waterfall());
        return new Review.Changes(
                before.id(),
                before.date(),
                Json.differences(rules(before, before), rules(now, before)),
                Sets.union(removedNow.keySet(), removedThen.keySet()).stream()
                        .map(step -> new Review.Step(step, removedThen.get(step), removedNow.get(step)))
                        .toList(),
                before.count(),
                then.spend(),
                now.frozen().waterfall().selected() - stayed,
                then.selected() - stayed,
                stayed);
    }

    private Dataset<Row> keys(Release release) {
        return release.frozen()
                .selected()
                .dataset(engine.spark().session(), engine.folder())
                .select(StoredRows.keyText().as(StoredRows.KEY));
    }

    private static Map<String, Long> removed(Waterfall waterfall) {
        return waterfall.steps().stream()
                .collect(
                        Collectors.toMap(Waterfall.Step::step, Waterfall.Step::removed, Long::sum, LinkedHashMap::new));
    }

    private Rules rules(Release release, Release older) {
        Release.Frozen frozen = release.frozen();
        OfferPlan plan = frozen.waterfall().plan();
        return new Rules(
                frozen.campaign(),
                frozen.settings(),
                older.pruned() ? null : engine.runs().get(frozen.run()).spec().segment(),
                plan == null
                        ? List.of(release.summary().modelTitle())
                        : plan.offers().values().stream()
                                .map(offer -> offer.model() + "@" + offer.modelVersion())
                                .toList());
    }
}
