package dev.shortlist.campaign.allocation;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.Replies;
import dev.shortlist.campaign.candidates.SelectionState;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.CampaignRuns;
import dev.shortlist.campaign.eligibility.OfferExclusions;
import dev.shortlist.campaign.history.OfferPlan;
import dev.shortlist.campaign.optimiser.Optimiser;
import dev.shortlist.campaign.optimiser.Policy;
import dev.shortlist.campaign.optimiser.Population;
import dev.shortlist.campaign.optimiser.Units;
import dev.shortlist.campaign.optimiser.WrittenOrder;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.run.store.Run;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;

/** The second stage of a selection with offers, which decides which offer each eligible customer gets, if any. */
public final class OfferAllocation {
    /** The optimiser's decision, as a code sent to one customer of each household. A code from {@link #FIRST_OFFER} upwards names the offer that the customer gets. */
    private static final byte NONE_OPEN = 1;

    private static final byte NONE_PAYS = 2;
    private static final byte NO_ROOM = 3;
    private static final byte FIRST_OFFER = 4;

    private final Campaign campaign;
    private final CampaignRuns runs;
    private final List<OfferExclusions> exclusions;
    private final JavaRDD<OfferRows> rows;
    private final JavaRDD<EligibleCustomers> customers;
    private final Population population;
    private final OfferLimits limits;
    private final Optimiser.Solution solution;
    private final JavaRDD<byte[]> replies;
    private final SelectionState state;

    /** @param exclusions for each offer, the eligible customers to whom it is closed */
    public OfferAllocation(
            Campaign campaign,
            CampaignRuns runs,
            SelectionState eligible,
            List<OfferExclusions> exclusions,
            ScoringEngine engine) {
        this.campaign = campaign;
        this.runs = runs;
        Candidates candidates = eligible.candidates();
        this.exclusions = exclusions;
        rows = OfferRows.of(engine, candidates, campaign, runs, exclusions);
        customers = EligibleCustomers.of(eligible, rows);
        population = Population.of(units(candidates), exclusions.size());
        limits = new OfferLimits(campaign, population.count());
        solution = new Optimiser(limits.contacted(), candidates::keep).solve(population, limits.linear());
        replies = candidates.keep(replies(candidates.layout(), population.units(), solution.policy()));
        SelectionState onePer =
                campaign.onePer() == null ? eligible : eligible.after(householdRule(), removing((byte) 0));
        state = onePer.after("no offer is open", removing(NONE_OPEN))
                .after("no offer pays", removing(NONE_PAYS))
                .after("limits", removing(NO_ROOM));
    }

    public SelectionState state() {
        return state;
    }

    public JavaRDD<OfferRows> rows() {
        return rows;
    }

    /** For each customer, the position of their offer; negative for none. */
    public JavaRDD<byte[]> offers() {
        return replies.map(part -> {
            byte[] offers = new byte[part.length];
            for (int row = 0; row < part.length; row++) {
                offers[row] = (byte) (part[row] - FIRST_OFFER);
            }
            return offers;
        });
    }

    /** @param codes each customer's outcome as a {@code StateCode}, after the control group and the test cells have been drawn */
    public OfferPlan plan(JavaRDD<byte[]> codes) {
        int cellCount = campaign.cellNames().size();
        SentTotals sent =
                SentTotals.of(customers, codes, offers(), state.candidates().layout(), population.scale(), cellCount);
        int count = exclusions.size();
        long[] selected = IntStream.range(0, count)
                .mapToLong(offer -> sent.contacted(offer) + sent.controls(offer))
                .toArray();
        Preconditions.checkState(
                limits.allow(selected)
                        && IntStream.range(0, count)
                                .allMatch(offer -> sent.controls(offer) == campaign.controlsAmong(selected[offer])),
                "The plan breaks a limit");
        double profit =
                IntStream.range(0, count).mapToDouble(sent::profitOfContacted).sum();
        double planned = profit
                + IntStream.range(0, count).mapToDouble(sent::profitOfControls).sum();
        // Tie-breaking and rounding can put the plan's profit slightly above its computed upper bound.
        Preconditions.checkState(planned <= solution.bound() * (1 + 1e-4) + 1e-6, "The plan earns more than its bound");
        double headroom = planned == 0 ? 1 : Math.max(1, solution.bound() / planned);
        Map<String, OfferPlan.OfferTotals> offers = new LinkedHashMap<>();
        campaign.offers().keySet().forEach(name -> offers.put(name, totals(name, offers.size(), sent, headroom)));
        double inWrittenOrder = planned == 0
                ? 0
                : WrittenOrder.profit(population, limits.linear(), limits.contacted()) * profit / planned;
        return new OfferPlan(
                OfferPlan.rounded(profit),
                OfferPlan.rounded(profit * headroom),
                Math.rint(1e9 * (1 - 1 / headroom)) / 1e9,
                OfferPlan.rounded(inWrittenOrder),
                offers,
                limits.use(selected, solution.worthOfOneMore()));
    }

    private OfferPlan.OfferTotals totals(String name, int offer, SentTotals sent, double headroom) {
        Run run = requireNonNull(runs.byOffer().get(name));
        Map<String, Long> cells = new LinkedHashMap<>();
        campaign.cellNames().forEach(cell -> cells.put(cell, sent.inCell(offer, cells.size())));
        BigDecimal cost = requireNonNull(campaign.offers().get(name)).costOrZero();
        return new OfferPlan.OfferTotals(
                run.id(),
                run.spec().modelName(),
                requireNonNull(run.spec().modelVersion()),
                sent.contacted(offer),
                sent.controls(offer),
                cells,
                cost.multiply(BigDecimal.valueOf(sent.contacted(offer))),
                OfferPlan.rounded(sent.profitOfContacted(offer)),
                OfferPlan.rounded(sent.profitOfContacted(offer) * headroom),
                new OfferPlan.Closed(exclusions.get(offer).steps(), sent.unscored(offer), sent.unvalued(offer)));
    }

    private JavaRDD<Units> units(Candidates candidates) {
        JavaRDD<Units> each = customers.map(EligibleCustomers::units);
        return campaign.onePer() == null
                ? each
                : candidates.keep(Households.of(
                        candidates, each, candidates.texts(householdRule(), campaign.onePer()), exclusions.size()));
    }

    private String householdRule() {
        return "one per " + campaign.onePer();
    }

    private JavaRDD<byte[]> removing(byte reply) {
        return replies.map(part -> {
            byte[] verdicts = new byte[part.length];
            for (int row = 0; row < part.length; row++) {
                verdicts[row] = part[row] == reply ? Verdict.REMOVE : Verdict.KEEP;
            }
            return verdicts;
        });
    }

    /** Sends each decision to one customer. A household without an offer is represented by the member with the most profitable offer that is not ruled out. */
    private static JavaRDD<byte[]> replies(Candidates.Layout layout, JavaRDD<Units> all, Policy policy) {
        return Replies.asBytes(layout, Replies.delivered(layout, all.map(units -> {
            Replies replies = new Replies(layout);
            long[] profits = new long[units.offers()];
            for (int unit = units.count() - 1; unit >= 0; unit--) {
                int offer = policy.choose(units, unit, profits);
                if (offer < units.offers()) {
                    replies.about(units.rank(unit, offer)).addByte(FIRST_OFFER + offer);
                } else {
                    int best = units.bestOffer(unit);
                    replies.about(units.rank(unit, Math.max(0, best)))
                            .addByte(best < 0 ? NONE_OPEN : units.profit(unit, best) > 0 ? NO_ROOM : NONE_PAYS);
                }
            }
            return replies.blocks();
        })));
    }
}
