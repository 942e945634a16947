package dev.shortlist.service;

import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.shortlist.access.Protection;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.definition.RunChoice;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Pins;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the segments and sources that only an admin may change, by walking the workspace's dependency graph. */
record ProtectedFeeds(ScoringEngine engine, Campaigns campaigns, Releases releases) {
    Optional<Protection> of(Ref definition) {
        SetMultimap<Ref, Ref> graph = engine.catalog().read(Pins::graph);
        Predicate<Stream<Ref>> reaches = roots -> Iterables.contains(
                Traverser.<Ref>forGraph(graph::get)
                        .breadthFirst(roots.map(Ref::folded).toList()),
                definition.folded());
        if (definition.kind().equals("source")
                && engine.sources().definitions().find(definition.name()).isEmpty()) {
            return graph.containsValue(definition.folded()) ? Optional.of(Protection.NAMED_IN_SQL) : Optional.empty();
        } else if (reaches.test(feeds())) {
            return Optional.of(Protection.FEED);
        }
        return reaches.test(layoutSources()) ? Optional.of(Protection.LAYOUT) : Optional.empty();
    }

    /** Whether a campaign on this segment has a consent rule that reads the segment's source. */
    boolean hasConsentFilter(String segment) {
        return withConsentFilter()
                .anyMatch(choice -> choice instanceof RunChoice.OfSegment latest
                        && latest.segment().equals(segment));
    }

    /** Returns the segments and sources that consent rules, workspace rules and past contacts read directly. */
    private Stream<Ref> feeds() {
        Settings settings = campaigns.settings();
        List<Release> open = releases.exportable();
        Stream<String> segments = Streams.concat(
                        settings.exclude().stream(),
                        allCampaigns()
                                .flatMap(campaign -> campaign.allExclusions().stream())
                                .filter(Exclusion::consent),
                        open.stream().flatMap(release -> release.allConsents(campaigns).stream()))
                .map(Exclusion::segment);
        Stream<String> sources = Streams.concat(
                settings.pastContacts().stream().map(Settings.PastContacts::source),
                withConsentFilter()
                        .map(choice -> choice instanceof RunChoice.Fixed fixed
                                ? sourceOfRun(fixed.run())
                                : engine.segments()
                                        .get(((RunChoice.OfSegment) choice).segment())
                                        .source()),
                open.stream()
                        .filter(release ->
                                release.allConsents(campaigns).stream().anyMatch(Exclusion::readsRunSource))
                        .map(release -> sourceOfRun(release.frozen().run())));
        return Stream.concat(
                segments.filter(Objects::nonNull).map(Ref::segment),
                sources.filter(Objects::nonNull).map(Ref::source));
    }

    /**
     * Returns the sources that fill the export files of lists that need approval or are scheduled. An author who could edit them
     * could add recipients or change addresses after approval.
     */
    private Stream<Ref> layoutSources() {
        return Stream.concat(
                releases.exportable().stream()
                        .filter(release -> release.approval() != null)
                        .flatMap(ProtectedFeeds::unsentSources),
                allCampaigns()
                        .filter(campaign -> campaign.schedule() != null
                                && campaign.schedule().exportsList())
                        .flatMap(campaign -> campaign.layouts().stream())
                        .flatMap(layout -> Stream.ofNullable(layout.seeds()))
                        .map(Ref::source));
    }

    /** Returns the sources that a release's export has yet to read. A release from catalog V7 did not store its seed addresses (own staff), so every export reads their source. */
    private static Stream<Ref> unsentSources(Release release) {
        return release.frozen().campaign().fileGroups().stream()
                .flatMap(group -> release.exports().isEmpty()
                        ? group.layout().sources()
                        : Stream.ofNullable(group.layout().seeds())
                                .filter(unused -> release.frozen().seedsOf(group) == null)
                                .map(Ref::source));
    }

    private @Nullable String sourceOfRun(long run) {
        return engine.runs().get(run).spec().source().name();
    }

    private Stream<RunChoice> withConsentFilter() {
        Settings settings = campaigns.settings();
        return allCampaigns()
                .filter(campaign -> settings.allExclusionsOf(campaign).stream().anyMatch(Exclusion::readsRunSource))
                .map(Campaign::runChoice);
    }

    private Stream<Campaign> allCampaigns() {
        return campaigns.definitions().list().stream().map(Definitions.Entry::definition);
    }
}
