package dev.shortlist.campaign.optimiser;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Doubles;
import dev.shortlist.campaign.optimiser.MasterProblem.Cut;
import dev.shortlist.campaign.optimiser.MasterProblem.Relaxation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Finds how many contacts each offer should have, by Benders decomposition with branch and bound.
 *
 * <p>The limits depend on those counts alone. For any counts, {@link Transport} gives the best profit, and for each offer
 * the price: what one more contact would earn. Profit is concave in the counts, so these give a <em>cut</em>, a linear
 * upper bound on the profit of all counts. The {@link MasterProblem} proposes the best counts under the cuts so far, and
 * their value there is the <em>bound</em>. The best counts tried that keep to the limits are the <em>incumbent</em>. The
 * search ends when the bound meets the incumbent's profit. Where a proposal has fractions, it branches on one count.
 *
 * <p>For example, three customers would earn 5, 4 and 1 from offer A, and 4, 1 and 2 from offer B. The limit is two contacts.
 *
 * <ol>
 *   <li>The counts (2, 0) earn 9, with the prices 1 and 2. The cut is {@code 7 + a + 2b}, which proposes (0, 2) with the bound 11.
 *   <li>The counts (0, 2) earn 6, and give the cut {@code 4 + 4a + b}. The bound falls to 9.75, at (1.25, 0.75).
 *   <li>The counts (1, 1) earn 8, and give the cut {@code 3 + 3a + 2b}. The bound falls to 9, so the incumbent (2, 0) is optimal.
 * </ol>
 */
final class CountSearch {
    /** Makes the highest profit about 1, which suits the tolerances of the linear programme. */
    private static final double SCALE = Math.scalb(1.0, -Population.PROFIT_BITS);

    /** This limit and the next end a hard search for contact counts after equal work on every machine. The upper bound then shows how much profit may have been missed. */
    private static final int MAX_CUTS = 4000;

    private static final int MAX_BRANCHES = 3000;

    /** A count that is this close to a whole number counts as whole. */
    private static final double INTEGRALITY_TOLERANCE = 1e-7;

    /** A new Benders cut must lower the upper bound on profit by this share and by {@link #MIN_CUT_DEPTH}. Less than that is rounding error. */
    private static final double MIN_RELATIVE_CUT_DEPTH = 1e-11;

    private static final double MIN_CUT_DEPTH = 1e-15;

    /** Counts of contacts by offer, with their best profit and the linear upper bound on profit (Benders cut) that is exact at these counts. */
    private record Trial(long[] counts, double profit, Cut cut) {}

    private final Transport transport;
    private final Places places;
    private final List<Limit> limits;
    private final long[] most;
    private final long[] start;
    private final double relativeGap;
    private final MasterProblem master = new MasterProblem();
    private final Supplier<Relaxation> root = Suppliers.memoize(this::relaxAllCounts);
    private long[] incumbent;
    private double incumbentProfit;

    /**
     * @param most by offer, the contacts that would take every customer or household that the offer would profit from
     * @param start counts that are likely to be near the best
     * @param relativeGap the search ends when the upper bound is within this share of the best profit found
     */
    CountSearch(Transport transport, Places places, List<Limit> limits, long[] most, long[] start, double relativeGap) {
        this.transport = transport;
        this.places = places;
        this.limits = limits;
        this.most = most;
        this.start = start;
        this.relativeGap = relativeGap;
        incumbent = new long[most.length];
    }

    /** Finds the best contact counts that the limits allow, leaves the {@code Transport} assigned to them, and returns an upper bound on what any counts would earn. */
    double run() {
        PriorityQueue<Relaxation> open = new PriorityQueue<>(
                Comparator.comparingDouble(Relaxation::bound).reversed());
        open.add(root.get());
        double closedBound = 0;
        for (int branches = 0; branches < MAX_BRANCHES && !open.isEmpty(); branches++) {
            Relaxation node = open.remove();
            consider(evaluate(roundedDown(node.counts(), INTEGRALITY_TOLERANCE)));
            addContactsGreedily();
            int offer = mostFractional(node.counts());
            if (offer < 0 || node.bound() <= incumbentProfit * (1 + relativeGap)) {
                closedBound = Math.max(closedBound, node.bound());
                continue;
            }
            long[] below = node.high().clone();
            below[offer] = (long) node.counts()[offer];
            open.add(relax(node.low(), below, limits));
            long[] above = node.low().clone();
            above[offer] = below[offer] + 1;
            if (Limit.allAllow(limits, above)) {
                open.add(relax(above, node.high(), limits));
            }
        }
        transport.resize(places.forContacts(incumbent));
        double openBound = open.isEmpty() ? 0 : open.element().bound();
        return Math.max(incumbentProfit, Math.min(root.get().bound(), Math.max(closedBound, openBound))) / SCALE;
    }

    /** The profit that the best plan found earns only because its control groups are rounded up. The upper bound on profit does not include it. */
    double profitOfRounding() {
        return Math.max(0, (double) transport.profit() - incumbentProfit / SCALE);
    }

    /** By limit, its dual price, in the units of {@link Transport#profit}. With these prices, one pass over all the customers gives an upper bound on profit. */
    double[] duals() {
        return Arrays.stream(root.get().duals()).map(dual -> dual / SCALE).toArray();
    }

    /**
     * By limit, what one more contact or unit of money in the limit would earn if contacts could be split, in the units of
     * {@link Transport#profit}.
     *
     * @param reach how many more contacts the customers on the driver can supply; a longer step is extrapolated
     */
    double[] worthOfOneMore(double reach) {
        long[] none = root.get().low();
        double[] steps = limits.stream()
                .mapToDouble(limit -> Math.min(1, reach * smallestWeight(limit) / limit.step()))
                .toArray();
        // Find all Benders cuts first, so that the profits with and without a looser limit rest on the same cuts.
        IntStream.range(0, steps.length).forEach(limit -> relax(none, most, loosened(limit, steps[limit])));
        double now = master.solve(none, most, limits).bound();
        double[] worth = new double[steps.length];
        for (int limit = 0; limit < steps.length; limit++) {
            double looser =
                    master.solve(none, most, loosened(limit, steps[limit])).bound();
            worth[limit] = Math.max(0, looser - now) / steps[limit] / SCALE;
        }
        return worth;
    }

    private static double smallestWeight(Limit limit) {
        return Arrays.stream(limit.weights()).filter(weight -> weight > 0).min().orElse(1);
    }

    private List<Limit> loosened(int index, double steps) {
        List<Limit> all = new ArrayList<>(limits);
        Limit limit = limits.get(index);
        all.set(index, limit.withMost(limit.most() + steps * limit.step()));
        return all;
    }

    private Relaxation relaxAllCounts() {
        master.add(consider(evaluate(start)).cut);
        return relax(new long[most.length], most, limits);
    }

    /** Solves the linear programme for a range of contact counts, and adds Benders cuts until none lowers the profit bound at the counts that it proposes. */
    private Relaxation relax(long[] low, long[] high, List<Limit> within) {
        while (true) {
            Relaxation proposal = master.solve(low, high, within);
            Optional<Cut> cut = master.cutCount() < MAX_CUTS ? cutOff(proposal.counts()) : Optional.empty();
            if (cut.isEmpty()) {
                return proposal;
            }
            master.add(cut.get());
        }
    }

    /** Tries whole contact counts near the proposed ones, until one gives a Benders cut that lowers the upper bound on profit at the proposed counts. */
    private Optional<Cut> cutOff(double[] proposed) {
        double threshold = master.boundAt(proposed) * (1 - MIN_RELATIVE_CUT_DEPTH) - MIN_CUT_DEPTH;
        // Counts halfway from the best plan so far are quicker to reach, and usually give a tighter bound.
        double[] halfway = new double[proposed.length];
        Arrays.setAll(halfway, offer -> (proposed[offer] + (double) incumbent[offer]) / 2);
        for (long[] counts : List.of(
                roundedDown(halfway, 0), roundedDown(proposed, INTEGRALITY_TOLERANCE), roundedDown(proposed, 0.5))) {
            Cut cut = consider(evaluate(counts)).cut;
            if (cut.at(proposed) < threshold) {
                return Optional.of(cut);
            }
        }
        return Optional.empty();
    }

    /** Looks for a better plan: from the current contact counts, it adds the contact that earns most for as long as the limits allow one. */
    private void addContactsGreedily() {
        Optional<long[]> counts = Optional.of(places.contactsOf(transport.filled()));
        while (counts.isPresent()) {
            long[] now = counts.get();
            double[] prices = consider(evaluate(now)).cut.prices();
            counts = IntStream.range(0, now.length)
                    .boxed()
                    .filter(offer -> prices[offer] > 0)
                    .sorted(Comparator.comparingDouble(offer -> -prices[offer]))
                    .map(offer -> {
                        long[] next = now.clone();
                        next[offer]++;
                        return next;
                    })
                    .filter(next -> Limit.allAllow(limits, next))
                    .findFirst();
        }
    }

    /** Reassigns customers to fit these contact counts, and returns their profit without what the rounding of control groups adds. */
    private Trial evaluate(long[] counts) {
        long[] whole = places.forContacts(counts);
        transport.resize(whole);
        long[] placePrices = transport.prices();
        double[] unrounded = places.unrounded(counts);
        double ofRounding = IntStream.range(0, whole.length)
                .mapToDouble(offer -> (double) placePrices[offer] * ((double) whole[offer] - unrounded[offer]))
                .sum();
        double profit = SCALE * ((double) transport.profit() - ofRounding);
        double[] prices = Arrays.stream(placePrices)
                .mapToDouble(price -> (double) price * places.perContact() * SCALE)
                .toArray();
        return new Trial(counts, profit, Cut.through(counts, profit, prices));
    }

    /** Keeps the tried contact counts as the best so far if they earn more and keep to the limits. Returns its argument. */
    private Trial consider(Trial trial) {
        if (trial.profit > incumbentProfit && Limit.allAllow(limits, trial.counts)) {
            incumbent = trial.counts;
            incumbentProfit = trial.profit;
        }
        return trial;
    }

    private static long[] roundedDown(double[] counts, double addedFirst) {
        return Arrays.stream(counts)
                .mapToLong(count -> (long) (count + addedFirst))
                .toArray();
    }

    /** The offer whose count is furthest from a whole number; -1 if all are whole. */
    private static int mostFractional(double[] counts) {
        double[] distances = Arrays.stream(counts)
                .map(count -> Math.abs(count - Math.rint(count)))
                .toArray();
        double furthest = Doubles.max(distances);
        return furthest < INTEGRALITY_TOLERANCE ? -1 : Doubles.indexOf(distances, furthest);
    }
}
