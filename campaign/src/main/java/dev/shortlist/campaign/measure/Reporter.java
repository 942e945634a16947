package dev.shortlist.campaign.measure;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Variant;
import dev.shortlist.campaign.history.ContactHistory;
import dev.shortlist.campaign.history.Decision;
import dev.shortlist.campaign.history.OfferFacts;
import dev.shortlist.campaign.history.OfferPlan;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.join.KeyJoin;
import dev.shortlist.campaign.join.KeyedRecords;
import dev.shortlist.campaign.ledger.ReleaseState;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Fields;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares releases with what their customers did afterwards, by intention to treat: each customer counts in their assigned test cell, exported or not. */
public record Reporter(ScoringEngine engine, Releases releases) {
    /** @param days the length of the response window, which starts on the day after the send date */
    public record Request(@JsonUnwrapped OutcomeRequest measure, int days) {
        public static Request read(Fields fields, Collection<String> sources) {
            return new Request(
                    OutcomeRequest.read(fields, sources),
                    requireNonNullElse(Outcomes.Window.readDays(fields), Outcomes.Window.DEFAULT_DAYS));
        }
    }

    public Report report(Release release, Request request) {
        if (release.state().isFinal()) {
            throw ShortlistException.conflict("Release " + release.id() + " was "
                    + (release.entry().replacedBy() == null
                            ? release.entry().fate() + ", so it has no effect to report."
                            : "replaced. Report on release " + release.entry().replacedBy() + "."));
        }
        if (release.state() == ReleaseState.PENDING) {
            throw ShortlistException.conflict(
                    "Release " + release.id() + " waits for approval, so it has no effect to report yet.");
        }
        return request.measure.readOutcomes(
                engine,
                release.entity(),
                release.date().plusDays(1),
                release.date().plusDays(request.days),
                (outcomes, warnings) -> report(release, request, outcomes, warnings));
    }

    private Report report(Release release, Request request, Outcomes outcomes, List<String> warnings) {
        ReportPeriod period = outcomes.period(engine.catalog().today());
        String value = period.valueColumn();
        ReleaseOutcomes joined = ReleaseOutcomes.of(engine, release, outcomes, warnings);
        OutcomeCounts account = joined.tally().checked(outcomes, "release " + release.id(), warnings);
        Balance balance = new Balance(engine, releases);
        Comparison all = Comparison.of(release, joined.responses(), null, () -> balance.faultOf(release, null));
        long contaminated = all.control().customers() == 0 ? 0 : contactedControls(release, period.to());
        if (contaminated > 0) {
            warnings.add(formatted(
                    "Another release contacted %,d of the controls in the window. They still count as controls.",
                    contaminated));
        }

        all.treated().fewBuyers(all.comparable(), value).ifPresent(warnings::add);

        OfferPlan plan = release.frozen().waterfall().plan();
        ContactCost paid = costOf(release, joined.addressees(), request.measure);
        if (release.exportedAt() == null) {
            warnings.add("The release has not been exported. If it was not sent, cancel it.");
        }
        if (!joined.leftOut().isEmpty()) {
            warnings.add(formatted(
                    "The contacted group includes %,d who were withheld and %,d who were undelivered,"
                            + " because customers are counted as assigned (intention to treat).",
                    joined.leftOut().count(Decision.Outcome.WITHHELD),
                    joined.leftOut().count(Decision.Outcome.UNDELIVERED)));
        }
        return new Report(
                release.id(),
                release.campaign(),
                release.date(),
                request.days,
                period,
                period.summaryPrefix() + all.summary(),
                all.comparable().customers() > 0,
                contaminated,
                all.cellFigures(value),
                all.treatedFigures(value),
                all.controlFigures(value),
                account,
                warnings,
                plan == null
                        ? null
                        : plan.offers().entrySet().stream()
                                .map(offer -> offerReport(release, offer, joined, request.measure, value))
                                .toList(),
                Payoff.of(all.treatedFigures(value).revenueUplift(), paid, request.measure),
                false);
    }

    private static ContactCost costOf(Release release, Multiset<Variant> addressees, OutcomeRequest request) {
        return addressees.elementSet().stream()
                .map(variant -> ContactCost.of(release, variant, addressees.count(variant), request))
                .reduce(ContactCost.NONE, ContactCost::plus);
    }

    private OfferReport offerReport(
            Release release,
            Map.Entry<String, OfferPlan.OfferTotals> planned,
            ReleaseOutcomes joined,
            OutcomeRequest request,
            @Nullable String value) {
        String offer = planned.getKey();
        Multiset<Variant> addressees = Multisets.filter(joined.addressees(), variant -> offer.equals(variant.offer()));
        BigDecimal cost = requireNonNull(costOf(release, addressees, request).cost());
        Comparison responses = Comparison.of(
                release, joined.responses(), offer, () -> new Balance(engine, releases).faultOf(release, offer));
        Comparison worth = Comparison.of(release, joined.worth(), offer, responses::imbalance);
        double spend = cost.doubleValue();
        double gross = OfferPlan.rounded(worth.treated().revenue().doubleValue() - spend);
        ArmFigures.RevenueUplift added = worth.treatedFigures(OfferFacts.VALUE).revenueUplift();
        return new OfferReport(
                offer,
                responses.summary(),
                responses.cellFigures(value),
                responses.treatedFigures(value),
                responses.controlFigures(value),
                cost,
                planned.getValue().expectedProfit(),
                gross,
                added == null ? gross : OfferPlan.rounded(added.total() - spend),
                added == null
                        ? null
                        : added.totalInterval().stream().map(end -> end - spend).toList(),
                added == null ? "all responses" : "incremental");
    }

    private long contactedControls(Release release, LocalDate last) {
        List<Release> others = releases.sent(release.entity(), release.date(), last).stream()
                .filter(other -> other.id() != release.id())
                .toList();
        if (others.isEmpty()) {
            return 0;
        }
        KeyedRecords controls = KeyedRecords.ofStored(
                engine,
                List.of(release.frozen().selected().rows().select(Release.CELL)),
                (table, row, payload) -> Campaign.CONTROL.equals(row.cell(1).value()));
        KeyedRecords contacts = ContactHistory.of(engine, others, ContactHistory.Controls.DO_NOT_COUNT);
        return KeyJoin.of(List.of(controls, contacts.reduced(KeyJoin.onlyKeysOf(List.of(controls)))))
                .map(bucket -> IntStream.range(0, bucket.keys())
                        .filter(key -> bucket.has(0, key) && ContactHistory.countIn(bucket.records(1, key)) > 0)
                        .count())
                .reduce(Long::sum);
    }
}
