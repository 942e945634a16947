package dev.shortlist.service;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.definition.RunChoice;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.registry.ModelDescription;
import dev.shortlist.segment.Filter;
import dev.shortlist.segment.SegmentDefinition;
import dev.shortlist.source.Table;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the definitions that would break if a source lost some columns. */
record ColumnUsers(ScoringEngine engine, Campaigns campaigns) {
    /** Returns the source's current columns that are missing from {@code columns}, or an empty list if the source cannot be read. */
    List<String> dropped(String source, List<String> columns) {
        try (Table table = engine.sources().open(engine.sources().resolve(source))) {
            return table.columns().stream()
                    .filter(name -> Names.matches(name, columns).isEmpty())
                    .toList();
        } catch (ShortlistException unreadable) {
            return List.of();
        }
    }

    void requireUnused(String source, List<String> dropped) {
        List<String> uses = namesByUser(source).entries().stream()
                .filter(use -> !Names.matches(use.getValue(), dropped).isEmpty())
                .map(use -> use.getKey() + " uses " + Names.quote(use.getValue()))
                .toList();
        if (!uses.isEmpty()) {
            throw ShortlistException.conflict(Message.of(
                    "The file lacks columns that are in use, so nothing was changed: " + Names.list(uses)
                            + ". Add the columns to the file; or, to upload the file without them, ",
                    Remedy.flag("confirm")));
        }
    }

    private Multimap<String, String> namesByUser(String source) {
        Multimap<String, String> names = LinkedHashMultimap.create();
        engine.segments().list().stream()
                .filter(entry -> entry.definition().source().equals(source))
                .forEach(entry -> {
                    SegmentDefinition segment = entry.definition();
                    String user = Ref.segment(entry.name()).toString();
                    names.putAll(user, namesIn(segment.where()).toList());
                    names.putAll(user, segment.keptColumns());
                    names.putAll(user, segment.map().values());
                    names.putAll(user, lastInputs(entry.name(), segment).toList());
                });
        campaigns.definitions().list().forEach(entry -> {
            Campaign campaign = entry.definition();
            String user = "campaign " + entry.name();
            campaign.layouts()
                    .forEach(layout -> names.putAll(user, layout.lookups().getOrDefault(source, List.of())));
            if (campaign.runChoice() instanceof RunChoice.OfSegment latest
                    && engine.segments().get(latest.segment()).source().equals(source)) {
                campaigns.settings().allExclusionsOf(campaign).stream()
                        .filter(Exclusion::readsRunSource)
                        .flatMap(rule -> namesIn(rule.where()))
                        .forEach(name -> names.put(user, name));
            }
        });
        campaigns.settings().pastContacts().stream()
                .filter(past -> past.source().equals(source))
                .flatMap(past -> Stream.concat(Stream.of(past.date()), Stream.ofNullable(past.channelColumn())))
                .forEach(column -> names.put("the past contacts", column));
        return names;
    }

    /** Returns the inputs of the model that last scored the segment, except those that the segment maps to other columns. */
    private Stream<String> lastInputs(String name, SegmentDefinition segment) {
        return engine
                .runs()
                .latest(name, run -> !run.spec().trial() && run.spec().hasModel())
                .stream()
                .map(run -> run.spec().modelName())
                .filter(engine.models().names()::contains)
                .flatMap(model -> engine.models().resolve(model).description().inputs().stream())
                .map(ModelDescription.InputField::name)
                .filter(input -> !segment.map().containsKey(input));
    }

    private static Stream<String> namesIn(@Nullable String filter) {
        return Stream.ofNullable(filter).flatMap(text -> Filter.parse(text).columnNames().stream());
    }
}
