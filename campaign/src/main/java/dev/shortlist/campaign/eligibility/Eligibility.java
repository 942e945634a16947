package dev.shortlist.campaign.eligibility;

import static java.util.Objects.requireNonNull;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.SelectionState;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.store.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The first stage of a selection: who may be contacted at all. A new kind of {@link Rule} is added to this class's ordered list of rules. */
public record Eligibility(
        ScoringEngine engine,
        Releases releases,
        Findings findings,
        CurrentSource source,
        Map<Exclusion, List<Release>> recent) {
    /** @param recent for each exclusion that names a campaign, that campaign's recent releases; see {@link SelectionRequest} */
    public Eligibility(
            ScoringEngine engine, Releases releases, Findings findings, Map<Exclusion, List<Release>> recent) {
        this(engine, releases, findings, new CurrentSource(engine), recent);
    }

    public SelectionState decide(Candidates candidates, SelectionRequest request) {
        Campaign campaign = request.campaign();
        Settings settings = request.settings();
        List<Exclusion> exclusions = settings.exclusionsOf(campaign);
        if (exclusions.stream().noneMatch(Exclusion::consent) && !everyOfferHasConsent(campaign)) {
            findings.warn(
                    "There is no consent rule, so nobody is left out for having opted out. Mark an exclusion as consent.");
        }
        requireVouchedSource(candidates.run(), settings);
        List<Rule> rules = new ArrayList<>();
        if (candidates.rows().gaps() > 0) {
            rules.add(new ErasedRule());
        }
        if (!request.withheld().isEmpty()) {
            rules.add(new WithheldRule(request.withheld(), engine));
        }
        // Offers add steps after the rules, and a customer's one-byte state can name only 63 steps.
        requireAtMost(exclusions, Exclusion.MAX_TOTAL - (campaign.offers().isEmpty() ? 0 : 1));
        presenceUnder(settings.allExclusionsOf(campaign)).ifPresent(rules::add);
        rules.addAll(rulesOf(exclusions));
        settings.heldOut().map(HoldoutRule::new).ifPresent(rules::add);
        if (!request.caps().caps().isEmpty()) {
            rules.add(new CapRule(request.caps(), settings.pastContacts(), releases, engine));
        }
        // With offers, a household's best member depends on which offer it gets, so the allocation chooses.
        if (campaign.onePer() != null && campaign.offers().isEmpty()) {
            rules.add(new HouseholdRule(campaign.onePer()));
        }
        return apply(SelectionState.allEligible(candidates), rules);
    }

    /** Refuses the list if the workspace has a consent filter and no admin defined the run's source. An analyst's old extract would miss new opt-outs. */
    public void requireVouchedSource(Run run, Settings settings) {
        String name = run.spec().source().name();
        Optional<Exclusion> rule =
                settings.exclude().stream().filter(Exclusion::readsRunSource).findFirst();
        if (rule.isPresent()
                && name != null
                && !engine.sources().definitions().entry(name).isDefinedByAdmin()) {
            findings.refuse(
                    "The workspace's consent rule " + Names.quote(rule.get().name())
                            + " is a filter on the run's source, and source " + name
                            + " is not one that an admin defined, so its consent may be out of date. Use a segment of an admin's source; or have an admin define this source, or give the rule as a segment.");
        }
    }

    SelectionState afterExclusions(SelectionState before, List<Exclusion> exclusions) {
        return apply(before, rulesOf(exclusions));
    }

    /** Removes the customers who are no longer in the source, if any of the exclusions is a consent rule. */
    SelectionState afterPresence(SelectionState before, List<Exclusion> exclusions) {
        return apply(before, presenceUnder(exclusions).stream().toList());
    }

    private static boolean everyOfferHasConsent(Campaign campaign) {
        return !campaign.offers().isEmpty()
                && campaign.offers().values().stream()
                        .allMatch(offer -> offer.exclude().stream().anyMatch(Exclusion::consent));
    }

    SelectionState apply(SelectionState before, List<Rule> rules) {
        SelectionState state = before;
        for (Rule rule : rules) {
            SelectionState after = state.after(rule.name(), rule.judge(before.candidates(), state.codes(), findings));
            state = rule.isShownIfNoneRemoved() || after.remaining() < state.remaining() ? after : state;
        }
        return state;
    }

    private static void requireAtMost(List<Exclusion> exclusions, int most) {
        if (exclusions.size() > most) {
            throw ShortlistException.invalid("The campaign and the workspace have " + exclusions.size()
                    + " exclusions together, and the limit is " + most
                    + ". Combine some filters with the operator OR.");
        }
    }

    /** Under any consent rule, even one of a single offer, whoever is no longer in the source gets nothing. */
    private Optional<Rule> presenceUnder(List<Exclusion> exclusions) {
        return Stream.concat(
                        exclusions.stream().filter(Exclusion::readsRunSource),
                        exclusions.stream().filter(Exclusion::consent))
                .findFirst()
                .map(consent -> new PresenceRule(consent, source));
    }

    private List<Rule> rulesOf(List<Exclusion> exclusions) {
        requireAtMost(exclusions, Exclusion.MAX_TOTAL);
        return exclusions.stream().map(this::ruleOf).toList();
    }

    private Rule ruleOf(Exclusion exclusion) {
        String where = exclusion.where();
        if (where != null) {
            return exclusion.consent() ? new ConsentRule(exclusion, source) : new WhereRule(exclusion.name(), where);
        } else if (exclusion.segment() != null) {
            return new SegmentRule(exclusion, engine);
        } else if (exclusion.release() != null) {
            return new ReleaseRule(exclusion, engine, List.of(releases.get(exclusion.release())));
        }
        return new ReleaseRule(exclusion, engine, requireNonNull(recent.get(exclusion)));
    }
}
