package dev.shortlist.campaign.measure;

import static dev.shortlist.Texts.formatted;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.ShortlistException;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.history.ContactHistory;
import dev.shortlist.campaign.history.OfferFacts;
import dev.shortlist.campaign.history.OfferPlan;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.Releases;
import dev.shortlist.campaign.ledger.ReleaseState;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.json.Fields;
import dev.shortlist.storage.StoredRows;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** Compares releases with what their customers did afterwards, by intention to treat: each customer counts in their assigned test cell, exported or not. */
public record Reporter(ScoringEngine engine, Releases releases) {
    /** @param days the length of the response window, which starts on the day after the send date */
    public record Request(@JsonUnwrapped OutcomeRequest measure, int days) {
        public static Request read(Fields fields, Collection<String> sources) {
            return new Request(
                    OutcomeRequest.read(fields, sources), requireNonNullElse(fields.integer("days", 1, 3660), 30));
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
        OutcomeCounts account = outcomes.account(contacts(release), "release " + release.id(), warnings);
        Balance balance = new Balance(engine, releases);
        Comparison all =
                Comparison.of(release, outcomes.joinedTo(contacts(release)), () -> balance.faultOf(release, null));
        long contaminated = all.control().customers() == 0 ? 0 : contactedControls(release, period.to());
        if (contaminated > 0) {
            warnings.add(formatted(
                    "Another release contacted %,d of the controls in the window. They still count as controls.",
                    contaminated));
        }

        all.treated().fewBuyers(all.comparable(), value).ifPresent(warnings::add);

        OfferPlan plan = release.frozen().waterfall().plan();
        Map<String, ContactCost> costs = costsByOffer(release, request.measure);
        ContactCost paid = costs.values().stream().reduce(ContactCost.NONE, ContactCost::plus);
        if (release.exportedAt() == null) {
            warnings.add("The release has not been exported. If it was not sent, cancel it.");
        }
        if (release.withheld() + release.undelivered() > 0) {
            warnings.add(formatted(
                    "The contacted group includes %,d who were withheld and %,d who were undelivered,"
                            + " because customers are counted as assigned (intention to treat).",
                    release.withheld(), release.undelivered()));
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
                                .map(offer -> offerReport(release, offer, costs, outcomes, value))
                                .toList(),
                Payoff.of(all.treatedFigures(value).revenueUplift(), paid, request.measure),
                false);
    }

    private Map<String, ContactCost> costsByOffer(Release release, OutcomeRequest request) {
        return release.addressees().dataset(engine).groupBy(Release.OFFER).count().collectAsList().stream()
                .collect(Collectors.toMap(
                        offer -> offer.getString(0),
                        offer -> ContactCost.of(release, offer.getString(0), offer.getLong(1), request)));
    }

    private OfferReport offerReport(
            Release release,
            Map.Entry<String, OfferPlan.OfferTotals> planned,
            Map<String, ContactCost> costs,
            Outcomes outcomes,
            @Nullable String value) {
        String offer = planned.getKey();
        BigDecimal cost =
                requireNonNull(costs.getOrDefault(offer, ContactCost.NONE).cost());
        Dataset<Row> customers = outcomes.joinedTo(release.frozen()
                .selected()
                .dataset(engine)
                .where(functions.col(Release.OFFER).equalTo(offer))
                .select(StoredRows.KEY, Release.CELL, OfferFacts.VALUE));
        Comparison responses =
                Comparison.of(release, customers, () -> new Balance(engine, releases).faultOf(release, offer));
        Comparison worth = Comparison.of(
                release, Outcomes.valuedAt(functions.col(OfferFacts.VALUE), customers), responses::imbalance);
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
        Column cell = functions.col(Release.CELL);
        Column key = StoredRows.keyText().as(StoredRows.KEY);
        Column isContact = functions.col(ContactHistory.ENTRY).mod(2).equalTo(0);
        Column weight = functions.when(isContact, 1).otherwise(-1).as("weight");
        List<Release> others = releases.sent(release.entity(), release.date(), last).stream()
                .filter(other -> other.id() != release.id())
                .toList();
        return ContactHistory.of(others, engine.spark(), engine.folder()).stream()
                .map(slots -> slots.where(functions.not(cell.eqNullSafe(Campaign.CONTROL)))
                        .select(key, weight))
                .reduce(Dataset::union)
                .map(contacted -> contacts(release)
                        .where(cell.equalTo(Campaign.CONTROL))
                        .select(key)
                        .join(contacted, StoredRows.KEY)
                        .groupBy(StoredRows.KEY)
                        .agg(functions.sum("weight").as("contacts"))
                        .where("contacts > 0")
                        .count())
                .orElse(0L);
    }

    private Dataset<Row> contacts(Release release) {
        return release.frozen().selected().dataset(engine).select(StoredRows.KEY, Release.CELL);
    }
}
