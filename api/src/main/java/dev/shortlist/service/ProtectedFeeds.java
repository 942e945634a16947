package dev.shortlist.service;

import com.google.common.collect.Streams;
import dev.shortlist.access.Caller;
import dev.shortlist.access.Role;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.definition.Layout;
import dev.shortlist.campaign.definition.RunChoice;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.source.Source;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Keeps out of all hands but an admin's whatever a consent rule, a rule of the workspace or the past contacts read,
 * through any depth of SQL.
 */
record ProtectedFeeds(ScoringEngine engine, Campaigns campaigns, Releases releases) {
    private static final String WHY = ", which a consent rule, a rule of the workspace or its past contacts read";

    void requireRightToSegment(Caller caller, String segment) {
        if (!caller.isAdmin() && segments().anyMatch(segment::equals)) {
            caller.require(Role.ADMIN, "change segment " + segment + WHY);
        }
    }

    /** A consent filter reads the source of a campaign's segment, so another source would be another consent. */
    void requireRightToMove(Caller caller, String segment) {
        if (!caller.isAdmin()
                && withConsentFilter(RunChoice.OfSegment.class).anyMatch(latest -> segment.equals(latest.segment()))) {
            caller.require(Role.ADMIN, "change the source of segment " + segment + WHY);
        }
    }

    void requireRightToSource(Caller caller, String source) {
        if (!caller.isAdmin()
                && sources().distinct().map(engine.sources()::resolve).anyMatch(read -> reads(read, source))) {
            caller.require(Role.ADMIN, "change source " + source + WHY);
        }
        if (!caller.isAdmin()
                && layoutSources()
                        .distinct()
                        .map(Ref::name)
                        .map(engine.sources()::resolve)
                        .anyMatch(read -> reads(read, source))) {
            caller.require(
                    Role.ADMIN,
                    "change source " + source + ", which fills a list that an approver or a schedule is to send");
        }
    }

    /** Otherwise an author could add any recipients as seeds, or change their addresses, after the approval. */
    private Stream<Ref> layoutSources() {
        return Stream.concat(
                releases.exportable().stream()
                        .filter(release -> release.approval() != null && release.exportedAt() == null)
                        .flatMap(release ->
                                Stream.ofNullable(release.frozen().campaign().layout()))
                        .flatMap(Layout::sources),
                campaigns.definitions().list().stream()
                        .map(Definitions.Entry::definition)
                        .filter(campaign -> campaign.schedule() != null
                                && campaign.schedule().out() != null)
                        .flatMap(campaign -> Stream.ofNullable(campaign.layout()))
                        .flatMap(layout -> Stream.ofNullable(layout.seeds()))
                        .map(Ref::source));
    }

    private Stream<String> segments() {
        return Streams.concat(
                        campaigns.settings().exclude().stream(),
                        campaigns.definitions().list().stream()
                                .flatMap(campaign -> campaign.definition().allExclusions().stream())
                                .filter(Exclusion::consent),
                        releases.exportable().stream().flatMap(release -> release.allConsents(campaigns).stream()))
                .map(Exclusion::segment)
                .filter(Objects::nonNull);
    }

    private Stream<String> sources() {
        Stream<Long> runs = Stream.concat(
                withConsentFilter(RunChoice.Fixed.class).map(fixed -> (long) fixed.run()),
                releases.exportable().stream()
                        .filter(release ->
                                release.allConsents(campaigns).stream().anyMatch(Exclusion::readsRunSource))
                        .map(release -> release.frozen().run()));
        return Streams.concat(
                        Stream.concat(
                                        segments(),
                                        withConsentFilter(RunChoice.OfSegment.class)
                                                .map(RunChoice.OfSegment::segment))
                                .distinct()
                                .map(segment -> engine.segments().get(segment).source()),
                        runs.distinct()
                                .map(run ->
                                        engine.runs().get(run).spec().source().name())
                                .filter(Objects::nonNull),
                        campaigns.settings().pastContacts().stream().map(Settings.PastContacts::source))
                .filter(source -> engine.sources().definitions().find(source).isPresent());
    }

    private <T extends RunChoice> Stream<T> withConsentFilter(Class<T> kind) {
        return withConsentFilter()
                .map(Campaign::runChoice)
                .filter(kind::isInstance)
                .map(kind::cast);
    }

    private Stream<Campaign> withConsentFilter() {
        Settings settings = campaigns.settings();
        return campaigns.definitions().list().stream()
                .map(Definitions.Entry::definition)
                .filter(campaign -> settings.allExclusionsOf(campaign).stream().anyMatch(Exclusion::readsRunSource));
    }

    private static boolean reads(Source source, String name) {
        return name.equals(source.name()) || source.inputs().stream().anyMatch(input -> reads(input, name));
    }
}
