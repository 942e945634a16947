package dev.shortlist.campaign.release;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.ContactCap;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.eligibility.CapRule;
import dev.shortlist.campaign.eligibility.HoldoutRule;
import dev.shortlist.campaign.eligibility.Rule;
import dev.shortlist.campaign.eligibility.WithheldRule;
import dev.shortlist.campaign.history.DecisionTable;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.ledger.CapCheck;
import dev.shortlist.campaign.ledger.Command;
import dev.shortlist.campaign.ledger.LedgerEntry;
import dev.shortlist.catalog.Definitions;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Json;
import dev.shortlist.source.Source;
import dev.shortlist.source.SourceDefinition;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A snapshot of the rules that an export tests its release's recipients against.
 *
 * @param day today's date, in the time zone of the campaign's schedule if it has a schedule
 * @param definitions a digest of the settings, the consent rules and the sources that those rules read
 * @param layoutVersions see {@link Export.Sent}
 * @param withheld the customers who were left out of other releases for the same date
 */
record ExportRules(
        Release release,
        Settings settings,
        LocalDate day,
        String definitions,
        List<DecisionTable> withheld,
        Optional<CapCheck> caps,
        Map<String, String> layoutVersions) {
    static ExportRules of(Exporter exporter, Exporter.Order order) {
        ScoringEngine engine = exporter.engine();
        Release release = exporter.releases().changes().check(new Command.StartExport(order.release()));
        if (release.lastWritten()
                .filter(export -> export.id() > order.unlessWrittenAfter())
                .isPresent()) {
            throw ShortlistException.busy("Release " + release.id() + " has just been exported by another process.");
        }
        Settings settings = exporter.campaigns().settings();
        Optional<Campaign> campaign = exporter.campaigns().find(release.campaign());
        LocalDate day = campaign.map(Campaign::schedule)
                .map(schedule -> schedule.localTime(engine.catalog().now()).toLocalDate())
                .orElse(engine.catalog().today());

        List<DecisionTable> withheld =
                new ArrayList<>(exporter.releases().leftOutOf(release.campaign(), release.date(), release.entity()));
        withheld.removeAll(release.recipients().leftOut());
        String definitions = digestOfDefinitions(exporter, release, settings);
        List<ContactCap> capsNow =
                settings.capsOf(campaign.orElse(release.frozen().campaign()));
        Optional<CapCheck> caps = capCheck(exporter.releases(), release, capsNow, day);
        return new ExportRules(release, settings, day, definitions, withheld, caps, layoutVersions(engine, release));
    }

    private static Optional<CapCheck> capCheck(
            Releases releases, Release release, List<ContactCap> capsNow, LocalDate day) {
        List<ContactCap> capsThen =
                release.frozen().settings().capsOf(release.frozen().campaign());
        List<ContactCap> all =
                Stream.concat(capsThen.stream(), capsNow.stream()).toList();
        List<LedgerEntry> history =
                releases.contacts(release.entity(), all, release.date(), Comparators.max(release.date(), day));
        return CapCheck.ofExport(release.entry(), capsThen, capsNow, day, history);
    }

    /** Digests the definitions behind the consent rules. An upload redefines its source, so opt-outs uploaded during an export change the digest. */
    private static String digestOfDefinitions(Exporter exporter, Release release, Settings settings) {
        ScoringEngine engine = exporter.engine();
        List<Exclusion> consents = release.allConsents(exporter.campaigns());
        List<Object> definitions = new ArrayList<>(List.of(settings, consents));
        Exclusion.segmentsOf(consents)
                .map(engine.segments()::get)
                .forEach(segment ->
                        definitions.addAll(List.of(segment, engine.sources().resolve(segment.source()))));
        Source scored = engine.runs().get(release.frozen().run()).spec().source();
        Optional.ofNullable(scored.name())
                .flatMap(engine.sources().definitions()::find)
                .ifPresent(source -> definitions.add(source.version()));
        return Json.digest(definitions);
    }

    /** Returns the version of each source that supplies columns of the export file. Throws if an analyst has replaced a source since an approved release was first exported. */
    private static Map<String, String> layoutVersions(ScoringEngine engine, Release release) {
        Map<String, String> atFirst =
                release.approval() == null || release.exports().isEmpty()
                        ? Map.of()
                        : Release.contentsOf(release.exports().get(0)).layoutVersions();
        List<String> sources = release.frozen().campaign().layouts().stream()
                .flatMap(layout -> layout.lookups().keySet().stream())
                .toList();
        return Maps.toMap(sources, name -> {
            Definitions.Entry<SourceDefinition> source =
                    engine.sources().definitions().entry(name);
            if (!source.isDefinedByAdmin() && !source.version().equals(atFirst.getOrDefault(name, source.version()))) {
                throw ShortlistException.conflict(
                        "Source " + name + ", which the layout reads, has been replaced since release " + release.id()
                                + " was approved and first exported. Revise the release so that it is approved again, or have an admin upload the source.");
            }
            return source.version();
        });
    }

    /** Returns the rules to test besides consent: customers left out of other releases for the date, a changed holdout and the caps. Empty if nothing has changed. */
    List<Rule> further(Exporter exporter) {
        List<Rule> rules = new ArrayList<>();
        if (!withheld.isEmpty()) {
            rules.add(new WithheldRule(withheld, exporter.engine()));
        }
        if (!settings.heldOut().equals(release.frozen().settings().heldOut())) {
            settings.heldOut().map(HoldoutRule::new).ifPresent(rules::add);
        }
        caps.stream()
                .flatMap(check -> CapRule.allOf(check, settings, exporter.releases(), exporter.engine()).stream())
                .filter(cap -> release.frozen().campaign().mayUse(cap.channel()))
                .forEach(rules::add);
        return rules;
    }

    /** Whether a list that passed these rules also passes the later ones. */
    boolean covers(ExportRules later) {
        return later.release.hasSameRecipientsAs(release)
                && definitions.equals(later.definitions)
                && withheld.equals(later.withheld)
                && layoutVersions.equals(later.layoutVersions)
                && (later.caps.isEmpty() || (caps.isPresent() && caps.get().covers(later.caps.get())));
    }
}
