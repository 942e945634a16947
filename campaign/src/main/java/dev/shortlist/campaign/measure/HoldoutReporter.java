package dev.shortlist.campaign.measure;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Multiset;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Campaigns;
import dev.shortlist.campaign.definition.Holdout;
import dev.shortlist.campaign.definition.KnownNames;
import dev.shortlist.campaign.definition.SendDates;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.campaign.join.RddCache;
import dev.shortlist.catalog.Ref;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Fields;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.jspecify.annotations.Nullable;

/** Compares a segment's held-out customers with the rest, by intention to treat: the holdout's hash decides each customer's arm, contacted or not. */
public record HoldoutReporter(ScoringEngine engine, Campaigns campaigns, Releases releases) {

    private static final String NO_HOLDOUT =
            "The workspace has no holdout to compare with. An admin sets one in the settings, as in holdout: 5%.";

    /** The held-out customers and the rest are not compared if the segment's held-out share has a two-sided p-value below this. */
    private static final double TOO_RARE = 0.0005;

    /** A request for a holdout report. The period includes both {@code from} and {@code to}. */
    public record Request(
            String segment,
            LocalDate from,
            LocalDate to,
            @JsonUnwrapped OutcomeRequest measure) {
        public static Request read(Fields fields, KnownNames known) {
            fields.checked("segment", name -> Ref.segment(name).requireAmong(known.segments()));
            Stream.of("from", "to").forEach(fields::required);
            LocalDate from = fields.parsed("from", SendDates::parse);
            LocalDate to = fields.parsed("to", SendDates::parse);
            if (from != null && to != null && to.isBefore(from)) {
                fields.problem("to", "the period ends before it starts. Swap from and to.");
            }
            return new Request(
                    fields.required("segment"),
                    requireNonNullElse(from, LocalDate.EPOCH),
                    requireNonNullElse(to, LocalDate.EPOCH),
                    OutcomeRequest.read(fields, known.sources()));
        }
    }

    /** A release's contacts with one offer in one group of the report, such as the customers who were never held out. */
    private record Reached(Release release, HoldoutOutcomes.Group arm, ContactCost cost) {}

    public HoldoutReport report(Request request) {
        try (RddCache cache = new RddCache()) {
            SegmentKeys members = SegmentKeys.read(engine, request.segment, cache);
            List<Release> sent = releases.sent(members.entity(), request.from, request.to);
            return request.measure.readOutcomes(
                    engine,
                    members.entity(),
                    request.from,
                    request.to,
                    (outcomes, warnings) -> report(request, members.records(), sent, outcomes, warnings));
        }
    }

    private HoldoutReport report(
            Request request, KeyedRecords members, List<Release> sent, Outcomes outcomes, List<String> warnings) {
        ReportPeriod period = outcomes.period(engine.catalog().today());
        String value = period.valueColumn();
        List<Holdout> holdouts = holdoutsOf(sent);
        HoldoutOutcomes joined = HoldoutOutcomes.of(engine, members, holdouts, sent, outcomes, warnings);
        OutcomeCounts account = joined.tally().checked(outcomes, "segment " + request.segment, warnings);
        Arm rest = joined.arms().of(HoldoutOutcomes.Group.REST::equals);
        Arm held = joined.arms().of(HoldoutOutcomes.Group.HELD::equals);
        long switched = joined.arms().of(HoldoutOutcomes.Group.SWITCHED::equals).customers();
        if (rest.customers() == 0 || held.customers() == 0) {
            throw ShortlistException.invalid(
                    (held.customers() == 0 ? "Nobody" : "Everybody") + " in segment " + request.segment
                            + " was held out throughout the period, so there is nothing to compare. Choose a larger segment, or a period with one holdout.");
        }
        rest.fewBuyers(held, value).ifPresent(warnings::add);
        List<Reached> reached = reached(sent, joined.contacts(), request.measure);
        if (reached.isEmpty()) {
            warnings.add(
                    "No release reached the segment in this period, so any difference is chance, or the work of other channels.");
        }
        reached.stream()
                .map(Reached::release)
                .filter(release -> release.exportedAt() == null)
                .map(Release::id)
                .distinct()
                .sorted()
                .forEach(id -> warnings.add("Release " + id
                        + " has not been exported, and its cost is counted. If it was not sent, cancel it."));
        if (switched > 0) {
            warnings.add(formatted(
                    "The holdout changed in the period. The %,d customers who were held out for only part of the period"
                            + " are left out of the report, and so is the cost of contacting them.",
                    switched));
        }
        Optional<String> imbalance =
                imbalance(holdouts, held.customers(), rest.customers() + held.customers() + switched);
        ArmFigures restFigures = rest.figures(null, imbalance.isPresent() ? Arm.EMPTY : held, value);
        return new HoldoutReport(
                request.segment,
                period,
                period.summaryPrefix() + imbalance.orElseGet(() -> verdict(rest, held, value)),
                holdouts.stream().map(Holdout::share).distinct().toList(),
                imbalance.isEmpty(),
                restFigures,
                held.figures(null, Arm.EMPTY, value),
                switched,
                byRelease(sent, reached),
                total(reached, each -> true).cost(),
                Payoff.of(
                        restFigures.revenueUplift(),
                        total(reached, each -> each.arm == HoldoutOutcomes.Group.REST),
                        request.measure),
                account,
                warnings);
    }

    /** Returns the distinct holdouts that the releases were made with, or the current holdout if there are no releases. */
    private List<Holdout> holdoutsOf(List<Release> sent) {
        if (sent.isEmpty()) {
            return List.of(campaigns.settings().heldOut().orElseThrow(() -> ShortlistException.conflict(NO_HOLDOUT)));
        }
        sent.stream()
                .filter(release -> release.frozen().settings().heldOut().isEmpty())
                .max(Comparator.comparing(Release::date))
                .ifPresent(release -> {
                    throw ShortlistException.conflict(
                            "Release " + release.id() + " of " + release.date()
                                    + " was made with no holdout, so nobody was held out throughout. Choose a period without it.");
                });
        return sent.stream()
                .map(release -> release.frozen().settings().heldOut().orElseThrow())
                .distinct()
                .toList();
    }

    /** Returns a message if the held-out share is implausible. A segment filter that campaigns affect, such as "bought lately", can cause that. */
    private static Optional<String> imbalance(List<Holdout> holdouts, long held, long all) {
        double expected = holdouts.stream()
                .collect(Collectors.toMap(
                        Holdout::salt, holdout -> holdout.share().amount().doubleValue() / 100, Math::min))
                .values()
                .stream()
                .reduce(1.0, (first, second) -> first * second);
        BinomialDistribution chance = new BinomialDistribution(Math.toIntExact(all), expected);
        double tail =
                Math.min(chance.cumulativeProbability((int) held), 1 - chance.cumulativeProbability((int) held - 1));
        if (2 * tail < TOO_RARE) {
            return Optional.of(formatted(
                    "No uplift is claimed, because %.2f%% of the segment was held out and not %.2f%%, which chance does not explain. Choose a segment that the campaigns cannot move people into or out of.",
                    100.0 * held / all, 100 * expected));
        }
        return Optional.empty();
    }

    private static List<Reached> reached(
            List<Release> sent, Multiset<HoldoutOutcomes.Contact> contacts, OutcomeRequest request) {
        return contacts.elementSet().stream()
                .map(contact -> {
                    Release release = sent.get(contact.release());
                    return new Reached(
                            release,
                            contact.group(),
                            ContactCost.of(release, contact.variant(), contacts.count(contact), request));
                })
                .toList();
    }

    private static List<HoldoutReport.Sent> byRelease(List<Release> sent, List<Reached> reached) {
        return sent.stream()
                .sorted(Comparator.comparing(Release::date))
                .map(release -> {
                    ContactCost cost = total(reached, each -> each.release.id() == release.id());
                    return new HoldoutReport.Sent(
                            release.id(), release.campaign(), release.date(), cost.contacts(), cost.cost());
                })
                .filter(release -> release.contacts() > 0)
                .toList();
    }

    private static ContactCost total(List<Reached> reached, Predicate<Reached> counts) {
        return reached.stream().filter(counts).map(Reached::cost).reduce(ContactCost.NONE, ContactCost::plus);
    }

    private static String verdict(Arm rest, Arm held, @Nullable String value) {
        String responses = rest.verdict("who could be contacted", held, "held out");
        if (value == null || Math.min(rest.customers(), held.customers()) < 2) {
            return responses;
        }
        Arm.Estimate revenue = rest.revenueUplift(held);
        return responses
                + formatted(
                        " The uplift in revenue per head was %+,.2f (%+,.2f to %+,.2f), %s.",
                        revenue.value(), revenue.low(), revenue.high(), revenue.judgement());
    }
}
