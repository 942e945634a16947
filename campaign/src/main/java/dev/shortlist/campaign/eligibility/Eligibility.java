package dev.shortlist.campaign.eligibility;

import static java.util.Objects.requireNonNull;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.SelectionState;
import dev.shortlist.campaign.candidates.StateCode;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Channel;
import dev.shortlist.campaign.definition.Exclusion;
import dev.shortlist.campaign.definition.Settings;
import dev.shortlist.campaign.definition.Variant;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.store.Run;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/** The first stage of a selection: who may be contacted at all. A new kind of {@link Rule} is added to this class's ordered list of rules. */
public record Eligibility(
        ScoringEngine engine,
        Releases releases,
        Findings findings,
        CurrentSource source,
        Map<Exclusion, List<Release>> recent,
        Map<Rule, JavaRDD<byte[]>> verdictsForOffers) {
    /** @param recent for each exclusion that names a campaign, that campaign's recent releases; see {@link SelectionRequest} */
    public Eligibility(
            ScoringEngine engine, Releases releases, Findings findings, Map<Exclusion, List<Release>> recent) {
        this(engine, releases, findings, new CurrentSource(engine), recent, new HashMap<>());
    }

    /**
     * The customers whom a campaign may contact.
     *
     * @param byOffer for each offer in order, the eligible customers to whom it is closed; empty without offers
     */
    public record Eligible(SelectionState state, List<OfferExclusions> byOffer) {}

    public Eligible decide(Candidates candidates, SelectionRequest request) {
        Campaign campaign = request.campaign();
        List<Exclusion> shared = request.settings().exclusionsOf(campaign);
        warnOfUnusedRules(campaign);
        warnOfMissingConsent(campaign, shared);
        requireVouchedSource(candidates.run(), request.settings(), campaign);
        List<Rule> caps = CapRule.allOf(request.caps(), request.settings(), releases, engine);
        SelectionState state =
                apply(SelectionState.allEligible(candidates), rulesForEveryone(candidates, request, caps));
        List<OfferExclusions> byOffer = new ArrayList<>();
        campaign.offers().forEach((name, offer) -> {
            List<Rule> rules =
                    rulesOf(campaign.exclusionsOf(name, shared, offer.exclude()), inScope(caps, campaign, name));
            byOffer.add(OfferExclusions.of(this, state, rules));
        });
        return new Eligible(state, byOffer);
    }

    private List<Rule> rulesForEveryone(Candidates candidates, SelectionRequest request, List<Rule> allCaps) {
        Campaign campaign = request.campaign();
        Settings settings = request.settings();
        List<Exclusion> exclusions = campaign.exclusionsOf(null, settings.exclusionsOf(campaign), List.of());
        List<Rule> caps = inScope(allCaps, campaign, null);
        List<Rule> rules = new ArrayList<>();
        if (candidates.rows().gaps() > 0) {
            rules.add(new ErasedRule());
        }
        if (!request.withheld().isEmpty()) {
            rules.add(new WithheldRule(request.withheld(), engine));
        }
        // A customer's one-byte state can name only 63 steps, and offers and the caps of further channels use some of
        // them.
        requireAtMost(
                exclusions, Exclusion.MAX_TOTAL - (campaign.offers().isEmpty() ? 0 : 1) - Math.max(0, caps.size() - 1));
        presenceUnder(settings.allExclusionsOf(campaign)).ifPresent(rules::add);
        rules.addAll(rulesOf(exclusions, List.of()));
        settings.heldOut().map(HoldoutRule::new).ifPresent(rules::add);
        rules.addAll(caps);
        // With offers, a household's best member depends on which offer it gets, so the allocation chooses.
        if (campaign.onePer() != null && campaign.offers().isEmpty()) {
            rules.add(new HouseholdRule(campaign.onePer()));
        }
        return rules;
    }

    /** Refuses the list if the workspace has a consent filter and no admin defined the run's source. An analyst's old extract would miss new opt-outs. */
    public void requireVouchedSource(Run run, Settings settings, Campaign campaign) {
        String name = run.spec().source().name();
        Optional<Exclusion> rule = settings.exclude().stream()
                .filter(each -> each.readsRunSource() && campaign.mayUse(each.channel()))
                .findFirst();
        if (rule.isPresent()
                && name != null
                && !engine.sources().definitions().entry(name).isDefinedByAdmin()) {
            findings.refuse(
                    "The workspace's consent rule " + Names.quote(rule.get().name())
                            + " is a filter on the run's source, and source " + name
                            + " is not one that an admin defined, so its consent may be out of date. Use a segment of an admin's source; or have an admin define this source, or give the rule as a segment.");
        }
    }

    /** Returns the rules that are applied to the whole campaign if {@code offer} is null, and otherwise the rules that close this offer to customers without closing every offer. */
    static List<Rule> inScope(List<Rule> rules, Campaign campaign, @Nullable String offer) {
        return rules.stream()
                .filter(rule -> campaign.scopeOf(offer).test(rule.channel()))
                .toList();
    }

    private void warnOfUnusedRules(Campaign campaign) {
        Stream<Exclusion> ofOffers = campaign.offers().entrySet().stream()
                .flatMap(offer -> offer.getValue().exclude().stream()
                        .filter(rule -> !Channel.overlap(rule.channel(), campaign.channelOf(offer.getKey()))));
        Stream.concat(campaign.exclude().stream().filter(rule -> !campaign.mayUse(rule.channel())), ofOffers)
                .forEach(rule -> findings.warn("The exclusion " + Names.quote(rule.title())
                        + " leaves nobody out, because its campaign or offer goes out by another channel."));
    }

    private void warnOfMissingConsent(Campaign campaign, List<Exclusion> shared) {
        for (Variant variant : campaign.variants()) {
            Channel channel = campaign.channelOf(variant.offer());
            Stream<Exclusion> own = Stream.ofNullable(variant.offer())
                    .flatMap(offer -> requireNonNull(campaign.offers().get(offer)).exclude().stream());
            if (Stream.concat(shared.stream(), own)
                    .noneMatch(rule -> rule.consent() && Channel.overlap(rule.channel(), channel))) {
                findings.warn("There is no consent rule" + (channel == null ? "" : " for " + channel)
                        + ", so nobody is left out for having opted out. Mark an exclusion as consent.");
            }
        }
    }

    SelectionState apply(SelectionState before, List<Rule> rules) {
        return apply(before, rules, (rule, codes) -> rule.judge(before.candidates(), codes, findings));
    }

    private static SelectionState apply(
            SelectionState before, List<Rule> rules, BiFunction<Rule, JavaRDD<byte[]>, JavaRDD<byte[]>> judge) {
        SelectionState state = before;
        for (Rule rule : rules) {
            SelectionState after = state.after(rule.title(), judge.apply(rule, state.codes()));
            state = rule.isShownIfNoneRemoved() || after.remaining() < state.remaining() ? after : state;
        }
        return state;
    }

    /** Applies one offer's rules. Each rule judges all customers once, so the offers of one channel share one read of its suppression list. */
    SelectionState applyToOffer(SelectionState before, List<Rule> rules) {
        Candidates candidates = before.candidates();
        return apply(
                before,
                rules,
                (rule, codes) -> verdictsForOffers.computeIfAbsent(
                        rule,
                        unused -> candidates.keep(
                                rule.judge(candidates, candidates.filled(StateCode.ELIGIBLE), findings))));
    }

    private static void requireAtMost(List<Exclusion> exclusions, int most) {
        if (exclusions.size() > most) {
            throw ShortlistException.invalid("The campaign and the workspace have " + exclusions.size()
                    + " exclusions together, and the limit is " + most
                    + ". Combine some filters with the operator OR.");
        }
    }

    /** Under any consent rule, even one of a single offer, whoever is no longer in the source gets nothing. */
    Optional<Rule> presenceUnder(List<Exclusion> exclusions) {
        return Stream.concat(
                        exclusions.stream().filter(Exclusion::readsRunSource),
                        exclusions.stream().filter(Exclusion::consent))
                .findFirst()
                .map(consent -> new PresenceRule(consent, source));
    }

    /** Returns a rule for each exclusion, followed by the {@code further} rules. */
    List<Rule> rulesOf(List<Exclusion> exclusions, List<Rule> further) {
        requireAtMost(exclusions, Exclusion.MAX_TOTAL);
        return Stream.concat(exclusions.stream().map(this::ruleOf), further.stream())
                .toList();
    }

    private Rule ruleOf(Exclusion exclusion) {
        String where = exclusion.where();
        if (where != null) {
            return exclusion.consent()
                    ? new ConsentRule(exclusion, source)
                    : new WhereRule(exclusion.name(), where, exclusion.channel());
        } else if (exclusion.segment() != null) {
            return new SegmentRule(exclusion, engine);
        } else if (exclusion.release() != null) {
            return new ReleaseRule(exclusion, engine, List.of(releases.get(exclusion.release())));
        }
        return new ReleaseRule(exclusion, engine, requireNonNull(recent.get(exclusion)));
    }
}
