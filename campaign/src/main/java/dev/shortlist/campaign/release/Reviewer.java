package dev.shortlist.campaign.release;

import com.google.common.collect.Sets;
import dev.shortlist.Message;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.FileGroup;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.OfferPlan;
import dev.shortlist.campaign.history.Recipients;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.campaign.join.KeyJoin;
import dev.shortlist.campaign.layout.Audience;
import dev.shortlist.campaign.layout.LaidOutList;
import dev.shortlist.campaign.layout.Lookup;
import dev.shortlist.campaign.layout.Seeds;
import dev.shortlist.commit.Attempt;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.export.Csv;
import dev.shortlist.export.ListFile;
import dev.shortlist.export.Manifest;
import dev.shortlist.export.OutgoingList;
import dev.shortlist.json.Json;
import dev.shortlist.json.Streamed;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.storage.Field;
import dev.shortlist.storage.RowSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** Makes the {@link Review} of a release. */
public record Reviewer(ScoringEngine engine, Releases releases, Attempt attempt) {
    private static final int SAMPLE_ROWS = 10;

    /** @param segment null if the run of either release is gone */
    private record Rules(
            Campaign campaign, Settings settings, @Nullable SegmentDefinition segment, List<String> models) {}

    public Review review(Release release) {
        if (release.pruned()) {
            throw ShortlistException.conflict("Release " + release.id()
                    + " has been pruned down to its contact history, so there is no list to review.");
        }

        return new Review(
                release.frozen().settings(),
                sample(release),
                sampleFiles(release),
                releases.clearedBefore(release)
                        .map(before -> changes(before, release))
                        .orElse(null));
    }

    /** Returns sample rows in the format of each of the campaign's layouts. */
    Review.Files sampleFiles(Release release) {
        Review.LaidOut shared = null;
        Map<String, Review.LaidOut> byOffer = new LinkedHashMap<>();
        for (FileGroup group : release.frozen().campaign().fileGroups()) {
            if (group.owner() == null) {
                shared = laidOut(release, group);
            } else {
                byOffer.put(group.owner(), laidOut(release, group));
            }
        }
        return new Review.Files(shared, byOffer);
    }

    /** Picks the sample by hashing each rank with the list's checksum, so the sample is repeatable and nobody can choose who is in it. */
    private Recipients fewOf(Recipients recipients, Release release) {
        return recipients.only(recipients
                .dataset(engine)
                .orderBy(functions.xxhash64(functions.lit(release.frozen().checksum()), functions.col("rank")))
                .select("rank")
                .takeAsList(SAMPLE_ROWS)
                .stream()
                .map(row -> row.getLong(0))
                .sorted()
                .toList());
    }

    private Review.Sample sample(Release release) {
        Audience audience = Audience.of(engine, release, fewOf(release.recipients(), release));
        return asText(audience.fields(), audience::forEach);
    }

    private Review.LaidOut laidOut(Release release, FileGroup group) {
        String scratch = attempt.scratch(release.frozen().directory() + "/review-");
        Recipients few = fewOf(release.recipients().in(group), release);
        try (Candidates candidates = ReleaseCandidates.of(engine, release)) {
            List<Lookup> lookups = group.layout().lookups().entrySet().stream()
                    .map(source -> Lookup.read(engine, source.getKey(), source.getValue(), candidates, few))
                    .toList();
            LaidOutList.Result result = new LaidOutList(engine, release, group, candidates, few, lookups)
                    .write(Seeds.of(engine, release, group), scratch);
            ListFile all = new OutgoingList(result.files(), new Manifest.Subject(release.campaign()), false).joined();
            return new Review.LaidOut(
                    asText(all.rows().fields(), all.rows()::forEach),
                    all.seeds(),
                    asLines(all.csv(), all.rows()),
                    result.files().stream()
                            .flatMap(file -> Stream.ofNullable(file.name()))
                            .toList(),
                    result.warnings());
        } catch (ShortlistException e) {
            return new Review.LaidOut(
                    new Review.Sample(List.of(), List.of()),
                    0,
                    "",
                    List.of(),
                    List.of(e.message().shownWith(Message.Clearance.CUSTOMER_DATA, Remedy::inPlainWords)));
        }
    }

    private static String asLines(Csv format, RowSource rows) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try {
            format.write(rows, file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file.toString(format.encoding());
    }

    private static Review.Sample asText(List<Field> fields, Streamed<@Nullable Object[]> rows) {
        List<List<@Nullable String>> texts = new ArrayList<>();
        rows.forEach(row -> texts.add(
                Arrays.stream(row).map(cell -> Objects.toString(cell, null)).toList()));
        return new Review.Sample(fields.stream().map(Field::name).toList(), texts);
    }

    private Review.Changes changes(Release before, Release now) {
        Waterfall then = before.frozen().waterfall();
        long stayed = before.entity().equals(now.entity()) ? selectedByBoth(before, now) : 0;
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

    private long selectedByBoth(Release first, Release second) {
        return KeyJoin.of(Stream.of(first, second)
                        .map(release -> DecisionTable.keysOf(
                                engine, List.of(release.frozen().selected())))
                        .toList())
                .map(bucket -> IntStream.range(0, bucket.keys())
                        .filter(key -> bucket.has(0, key) && bucket.has(1, key))
                        .count())
                .reduce(Long::sum);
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
