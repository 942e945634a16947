package dev.shortlist.campaign.optimiser;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;

/**
 * Gives each unit (a customer or household) at most one offer, for the highest profit within some limits, and bounds what any plan could
 * earn.
 *
 * <p>The driver solves a small problem exactly. It also solves a problem with small limits exactly, since only the best few units
 * for each offer can then matter.
 *
 * <p>For a large problem, a one-eighth sample is solved first in the same way, which gives a price for each offer. At those
 * prices nearly every unit has the right offer. Each pass over the units then finds the units that are closest to changing offer,
 * and the driver solves only those units. The pass also gives a bound: for any prices of the limits, no plan earns more than the
 * limits cost at those prices, plus what each unit would gain above them (weak duality). Passes go on until the plan's profit is
 * close to that bound.
 *
 * @param keep holds samples on the executors
 */
public record Optimiser(ContactedShare contacted, UnaryOperator<JavaRDD<Units>> keep) {
    /** The most customers or households that the driver solves at once; or, with small limits, four times as many. */
    private static final int DIRECT = 50_000;

    /** For how many extra contacts a pass over the data is trusted to have found the best customers. Every pass collects more than this many. */
    private static final int REACH = 50;

    private static final int SAMPLE_BITS = 3;
    private static final double CLOSE = 5e-5;
    private static final int MAX_ROUNDS = 12;

    /** The most profit values, one for each customer and offer, that one pass over the data brings to the driver. */
    private static final int MAX_PROFITS = 4_000_000;

    /**
     * @param bound an upper bound on any feasible plan's profit from its selected customers or households, including controls, with control sizes
     *     rounded as in this plan
     * @param worthOfOneMore for each limit, the profit that one more contact or unit of money in the limit would add from contacted customers
     */
    public record Solution(Policy policy, double bound, double[] worthOfOneMore) {}

    /**
     * @param policy the rule for choosing offers under which {@code last}, the customers whom the driver solved, was found
     * @param prices each offer's price, which is the starting point for the population that this level is a sample of
     * @param reach for how many more contacts {@code last} has the best customers
     */
    private record Level(Policy policy, Undecided last, double bound, long[] prices, double reach) {}

    public Solution solve(Population population, List<Limit> limits) {
        Level level = solve(population, limits, 0);
        Policy policy = level.policy.with(level.last.changes());
        double bound = level.bound + level.last.search().profitOfRounding();
        double sent = contacted.share().doubleValue() / population.scale();
        return new Solution(
                policy,
                bound / population.scale(),
                Arrays.stream(level.last.search().worthOfOneMore(level.reach))
                        .map(worth -> worth * sent)
                        .toArray());
    }

    private Level solve(Population population, List<Limit> limits, int sampleBits) {
        long places = Math.min(population.count(), mostPlaces(population, limits)) + 1;
        if (population.count() <= DIRECT || places * population.offers() <= 4 * DIRECT) {
            return solveDirectly(population, limits, (int) places, sampleBits);
        }
        Population sample = population.sample(sampleBits + SAMPLE_BITS, keep);
        double share = (double) sample.count() / population.count();
        List<Limit> scaled = limits.stream()
                .map(limit -> limit.withMost(limit.most() * share))
                .toList();
        Level coarse = solve(sample, scaled, sampleBits + SAMPLE_BITS);
        return refine(population, limits, Policy.of(population.scale(), true, coarse.prices), sampleBits);
    }

    /** Solves on the driver, with only the best {@code places} customers or households for each offer. An optimal plan needs no others, since one of the best is always free. */
    private Level solveDirectly(Population population, List<Limit> limits, int places, int sampleBits) {
        long[] tooHigh = new long[population.offers()];
        Arrays.fill(tooHigh, Long.MAX_VALUE / 2);
        Policy nobody = Policy.of(population.scale(), sampleBits > 0, tooHigh);
        Survey survey = population.tally(() -> new Survey(nobody, tooHigh, places));
        Undecided all = Undecided.of(survey, limits, contacted, sampleBits);
        double bound = all.search().run();
        return new Level(nobody, all, bound, all.pricesNow(), Double.POSITIVE_INFINITY);
    }

    private Level refine(Population population, List<Limit> limits, Policy start, int sampleBits) {
        Policy policy = start;
        double[] duals = new double[limits.size()];
        double bound = Double.POSITIVE_INFINITY;
        for (int round = 0; ; round++) {
            Survey survey = survey(population, policy, offerPrices(limits, duals, population.offers()), round);
            bound = Math.min(bound, survey.surplus() + costOfLimits(limits, duals));
            Undecided undecided = Undecided.of(survey, limits, contacted, sampleBits);
            undecided.search().run();
            if (Limit.allAllow(limits, contacted.contactsAmong(survey.counts()))
                    && (bound - survey.profit() <= CLOSE * bound || round >= MAX_ROUNDS)) {
                return new Level(policy, undecided, bound, undecided.pricesBefore(), REACH);
            }
            policy = policy.with(undecided.changes());
            duals = undecided.search().duals();
        }
    }

    /**
     * Makes one pass to find the customers closest to changing offer. For each move between offers it collects the square root of
     * the population, about a sample's counting error, and doubles that number each round after the third.
     */
    private static Survey survey(Population population, Policy policy, long[] boundPrices, int round) {
        int offers = population.offers();
        int depth = (int) Math.min(
                Math.scalb(Math.sqrt((double) population.count()), Math.max(0, round - 2)),
                Math.min(1e6, (double) MAX_PROFITS / offers) / (offers * (offers + 1)));
        return population.tally(() -> new Survey(policy, boundPrices, depth));
    }

    /** Converts the limits' dual prices to a price for each offer. The prices are rounded down, which keeps the upper bound valid. */
    private long[] offerPrices(List<Limit> limits, double[] duals, int offers) {
        return IntStream.range(0, offers)
                .mapToLong(offer -> (long) IntStream.range(0, duals.length)
                        .mapToDouble(limit -> duals[limit]
                                * limits.get(limit).weights()[offer]
                                * contacted.share().doubleValue())
                        .sum())
                .toArray();
    }

    private static double costOfLimits(List<Limit> limits, double[] duals) {
        return IntStream.range(0, duals.length)
                .mapToDouble(limit -> duals[limit] * limits.get(limit).most())
                .sum();
    }

    /** The most customers or households that a plan can select, even with one more contact or unit of money in each limit. */
    private long mostPlaces(Population population, List<Limit> limits) {
        double[] each = new double[population.offers()];
        Arrays.fill(each, 1);
        List<LinearProgram.Row> loosened = limits.stream()
                .map(limit -> new LinearProgram.Row(limit.weights(), limit.most() + limit.step()))
                .toList();
        double[] paying = Arrays.stream(population.paying()).asDoubleStream().toArray();
        long contacts = (long) LinearProgram.maximise(each, loosened, paying).bound();
        return each.length + contacted.selectedFor(contacts + 1);
    }
}
