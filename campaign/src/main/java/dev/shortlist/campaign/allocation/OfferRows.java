package dev.shortlist.campaign.allocation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.shortlist.campaign.candidates.Candidates;
import dev.shortlist.campaign.candidates.RunScores;
import dev.shortlist.campaign.candidates.StateCode;
import dev.shortlist.campaign.candidates.Verdict;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.CampaignRuns;
import dev.shortlist.campaign.definition.Offer;
import dev.shortlist.campaign.eligibility.OfferExclusions;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.engine.ScoringEngine;
import dev.shortlist.segment.Filter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/**
 * The inputs to each offer's expected profit, for the customers of one partition. The arrays are indexed by offer, and then by row.
 *
 * @param values empty for an offer whose value is constant
 * @param exclusions see {@link OfferExclusions#codes}
 */
public record OfferRows(List<Terms> terms, RunScores scores, List<double[]> values, List<byte[]> exclusions) {
    /** A profit that is at most this share of the cost is a rounding error, and counts as zero. */
    private static final double ROUNDING = 1e-12;

    /**
     * The terms of one offer that the executors need.
     *
     * @param run the position of the offer's run in the {@link RunScores}
     * @param rules the names of the rules that close this offer and not the whole campaign
     */
    public record Terms(int run, double constantValue, double cost, List<String> rules) implements Serializable {}

    /** Returns the rows of each partition. They are recomputed on each use, since they are too large to cache. */
    static JavaRDD<OfferRows> of(
            ScoringEngine engine,
            Candidates candidates,
            Campaign campaign,
            CampaignRuns runs,
            List<OfferExclusions> exclusions) {
        List<Terms> terms = new ArrayList<>();
        campaign.offers().forEach((name, offer) -> {
            int run =
                    runs.ids().indexOf(requireNonNull(runs.byOffer().get(name)).id());
            double value = requireNonNullElse(offer.constantValue(), Double.NaN);
            List<String> rules = exclusions.get(terms.size()).steps().stream()
                    .map(Waterfall.Step::step)
                    .toList();
            terms.add(new Terms(run, value, offer.costOrZero().doubleValue(), rules));
        });
        JavaRDD<OfferRows> rows = RunScores.of(engine, candidates, runs.all())
                .map(scores -> new OfferRows(terms, scores, new ArrayList<>(), new ArrayList<>()));
        Iterator<OfferExclusions> excluded = exclusions.iterator();
        for (Map.Entry<String, Offer> offer : campaign.offers().entrySet()) {
            rows = rows.zip(valuesOf(offer.getKey(), offer.getValue(), candidates)
                            .zip(excluded.next().codes()))
                    .map(part -> part._1().with(part._2()._1(), part._2()._2()));
        }
        return rows;
    }

    public int size() {
        return exclusions.get(0).length;
    }

    public boolean isEligible(int row) {
        return exclusions.get(0)[row] != StateCode.removed(0, Verdict.REMOVE);
    }

    /** Returns the customer's score for the offer, or NaN if the offer's model gave no score. */
    public double score(int offer, int row) {
        return scores.scores()[terms.get(offer).run][row];
    }

    /** Returns the customer's rank in the offer's own run. */
    public int rank(int offer, int row) {
        return scores.ranks()[terms.get(offer).run][row];
    }

    /** Returns what the customer's response to the offer is worth, or NaN if the value is missing or unreadable. */
    public double value(int offer, int row) {
        return values.get(offer).length == 0 ? terms.get(offer).constantValue : values.get(offer)[row];
    }

    /** Returns score times value minus cost, even if the offer excludes the customer. Returns NaN if the score or the value is missing. */
    public double profit(int offer, int row) {
        double cost = terms.get(offer).cost;
        double profit = score(offer, row) * value(offer, row) - cost;
        return Double.isInfinite(profit) ? Double.NaN : Math.abs(profit) <= ROUNDING * cost ? 0 : profit;
    }

    /** Returns the name of the rule that closed the offer to this eligible customer, or null if none did. */
    public @Nullable String excludedBy(int offer, int row) {
        byte code = exclusions.get(offer)[row];
        return code == StateCode.ELIGIBLE || !isEligible(row)
                ? null
                : terms.get(offer).rules.get(StateCode.stepOf(code) - 1);
    }

    private OfferRows with(double[] nextValues, byte[] nextExclusions) {
        values.add(nextValues);
        exclusions.add(nextExclusions);
        return this;
    }

    private static JavaRDD<double[]> valuesOf(String name, Offer offer, Candidates candidates) {
        if (offer.constantValue() != null) {
            return candidates.partitions().map(unused -> new double[0]);
        }
        Filter value = Filter.parse(offer.value());
        return candidates.numbers(candidates.usingKept(
                "value of " + name,
                value.columnNames(),
                () -> value.number(candidates.table(), candidates.run().today())));
    }
}
