package dev.shortlist.campaign.optimiser;

import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/**
 * Finds how many contacts each offer should have.
 *
 * <p>The limits depend on those counts alone. {@link Transport} gives the best profit for any counts, and with its
 * prices a plane that lies above that profit everywhere. A linear programme over the planes so far proposes the next
 * counts, and bounds what any could earn (Benders decomposition). Branch and bound then makes the counts whole.
 */
final class CountSearch {
    /** Makes the highest profit about 1, which suits the tolerances of the linear programme. */
    private static final double SCALE = Math.scalb(1.0, -Population.PROFIT_BITS);

    /** These end a hard search after the same work on every machine. The bound then says what may have been missed. */
    private static final int MAX_PLANES = 4000;

    private static final int MAX_BRANCHES = 3000;
    private static final double WHOLE = 1e-7;

    private record Plane(double[] prices, double atZero) {
        double at(double[] counts) {
            return atZero
                    + IntStream.range(0, prices.length)
                            .mapToDouble(offer -> prices[offer] * counts[offer])
                            .sum();
        }
    }

    /** The counts between two corners, and the best that the planes allow there. */
    private record Box(long[] low, long[] high, double[] counts, double bound, double[] duals) {}

    private final Transport transport;
    private final Places places;
    private final List<Limit> limits;
    private final long[] most;
    private final double tolerance;
    private final List<Plane> planes = new ArrayList<>();
    private final Box root;
    private long[] best;
    private double bestProfit;

    /**
     * @param most by offer, the contacts that would take every unit that it is open to
     * @param start counts that are likely to be near the best
     * @param tolerance the share of the profit that is not worth searching for
     */
    CountSearch(Transport transport, Places places, List<Limit> limits, long[] most, long[] start, double tolerance) {
        this.transport = transport;
        this.places = places;
        this.limits = limits;
        this.most = most;
        this.tolerance = tolerance;
        best = new long[most.length];
        planes.add(visit(start));
        root = relax(new long[most.length], most, limits);
    }

    /** Leaves the transport at the best counts that the limits allow, and returns a bound on what any would earn. */
    double run() {
        PriorityQueue<Box> open =
                new PriorityQueue<>(Comparator.comparingDouble(Box::bound).reversed());
        open.add(root);
        double unsplit = 0;
        for (int branches = 0; branches < MAX_BRANCHES && !open.isEmpty(); branches++) {
            Box box = open.remove();
            visit(rounded(box.counts, WHOLE));
            fill();
            int offer = leastWhole(box.counts);
            if (offer < 0 || box.bound <= bestProfit * (1 + tolerance)) {
                unsplit = Math.max(unsplit, box.bound);
                continue;
            }
            long[] below = box.high.clone();
            below[offer] = (long) box.counts[offer];
            open.add(relax(box.low, below, limits));
            long[] above = box.low.clone();
            above[offer] = below[offer] + 1;
            if (Limit.allAllow(limits, above)) {
                open.add(relax(above, box.high, limits));
            }
        }
        transport.resize(places.forContacts(best));
        return Math.max(bestProfit, Math.min(root.bound, Math.max(unsplit, open.isEmpty() ? 0 : open.element().bound)))
                / SCALE;
    }

    /** What the best counts earn only because their controls are rounded up, and the bound does not count. */
    double profitOfRounding() {
        return Math.max(0, (double) transport.profit() - bestProfit / SCALE);
    }

    /** Adds to the transport's counts the contact that earns most, for as long as the limits allow one. */
    private void fill() {
        Optional<long[]> counts = Optional.of(places.contactsOf(transport.filled()));
        while (counts.isPresent()) {
            long[] now = counts.get();
            double[] prices = visit(now).prices;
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

    /** By limit, its price in whole profits: with these, a pass over all the units gives a bound. */
    double[] duals() {
        return Arrays.stream(root.duals).map(dual -> dual / SCALE).toArray();
    }

    /**
     * By limit, what one more step of it would earn, in whole profits, if units could be split.
     *
     * @param reach for how many more contacts the units are known; a longer step is taken to go on at the same rate
     */
    double[] worthOfOneMore(double reach) {
        double[] parts = limits.stream()
                .mapToDouble(limit -> Math.min(
                        1,
                        reach
                                * Arrays.stream(limit.weights())
                                        .filter(weight -> weight > 0)
                                        .min()
                                        .orElse(1)
                                / limit.step()))
                .toArray();
        // All the planes are found first, so that both sides of each difference rest on the same ones.
        IntStream.range(0, parts.length).forEach(limit -> relax(root.low, most, loosened(limit, parts[limit])));
        double now = solve(root.low, most, limits).bound;
        return IntStream.range(0, parts.length)
                .mapToDouble(limit -> Math.max(0, solve(root.low, most, loosened(limit, parts[limit])).bound - now)
                        / parts[limit]
                        / SCALE)
                .toArray();
    }

    private List<Limit> loosened(int limit, double steps) {
        List<Limit> all = new ArrayList<>(limits);
        all.set(
                limit,
                limits.get(limit)
                        .withMost(limits.get(limit).most()
                                + steps * limits.get(limit).step()));
        return all;
    }

    /** Adds planes until those near the programme's answer no longer cut it off. */
    private Box relax(long[] low, long[] high, List<Limit> within) {
        while (true) {
            Box box = solve(low, high, within);
            double believed = planes.stream()
                    .mapToDouble(plane -> plane.at(box.counts))
                    .min()
                    .orElseThrow();
            // A point halfway from the best so far is nearer, and usually gives a deeper plane.
            double[] halfway = IntStream.range(0, best.length)
                    .mapToDouble(offer -> (box.counts[offer] + (double) best[offer]) / 2)
                    .toArray();
            Plane lower = null;
            for (long[] counts : List.of(rounded(halfway, 0), rounded(box.counts, WHOLE), rounded(box.counts, 0.5))) {
                Plane plane = lower != null || planes.size() >= MAX_PLANES ? null : visit(counts);
                lower = plane != null && plane.at(box.counts) < believed * (1 - 1e-11) - 1e-15 ? plane : lower;
            }
            if (lower == null) {
                return box;
            }
            planes.add(lower);
        }
    }

    /** The variables are each count above the box's low corner, and last the profit. */
    private Box solve(long[] low, long[] high, List<Limit> within) {
        int offers = low.length;
        double[] corner = Arrays.stream(low).asDoubleStream().toArray();
        double[] sizes = within.stream()
                .mapToDouble(limit -> Math.max(1, Doubles.max(limit.weights())))
                .toArray();
        List<LinearProgram.Row> rows = new ArrayList<>();
        for (Limit limit : within) {
            double size = sizes[rows.size()];
            rows.add(new LinearProgram.Row(
                    Arrays.copyOf(
                            Arrays.stream(limit.weights())
                                    .map(weight -> weight / size)
                                    .toArray(),
                            offers + 1),
                    (limit.most() - limit.usedBy(low)) / size));
        }
        for (Plane plane : planes) {
            double[] weights = new double[offers + 1];
            Arrays.setAll(weights, variable -> variable == offers ? 1 : -plane.prices[variable]);
            rows.add(new LinearProgram.Row(weights, Math.max(0, plane.at(corner))));
        }
        double[] objective = new double[offers + 1];
        objective[offers] = 1;
        double[] widths = new double[offers + 1];
        Arrays.setAll(
                widths,
                variable -> variable == offers
                        ? planes.get(0).at(Arrays.stream(high).asDoubleStream().toArray())
                        : (double) (high[variable] - low[variable]));
        LinearProgram solved = LinearProgram.maximise(objective, rows, widths);
        return new Box(
                low,
                high,
                IntStream.range(0, offers)
                        .mapToDouble(offer -> corner[offer] + solved.point()[offer])
                        .toArray(),
                solved.bound(),
                IntStream.range(0, sizes.length)
                        .mapToDouble(limit -> solved.duals()[limit] / sizes[limit])
                        .toArray());
    }

    /** Moves the transport to some counts, and notes them if they are the best yet that the limits allow. */
    private Plane visit(long[] counts) {
        long[] whole = places.forContacts(counts);
        transport.resize(whole);
        long[] ofPlaces = transport.prices();
        double[] unrounded = places.unrounded(counts);
        double profit = SCALE
                * ((double) transport.profit()
                        - IntStream.range(0, whole.length)
                                .mapToDouble(
                                        offer -> (double) ofPlaces[offer] * ((double) whole[offer] - unrounded[offer]))
                                .sum());
        if (profit > bestProfit && Limit.allAllow(limits, counts)) {
            best = counts;
            bestProfit = profit;
        }
        double[] prices = Arrays.stream(ofPlaces)
                .mapToDouble(price -> (double) price * places.perContact() * SCALE)
                .toArray();
        return new Plane(
                prices,
                profit
                        - new Plane(prices, 0)
                                .at(Arrays.stream(counts).asDoubleStream().toArray()));
    }

    private static long[] rounded(double[] counts, double up) {
        return Arrays.stream(counts).mapToLong(count -> (long) (count + up)).toArray();
    }

    /** The offer whose count is furthest from a whole number; -1 if all are whole. */
    private static int leastWhole(double[] counts) {
        double[] distances = Arrays.stream(counts)
                .map(count -> Math.abs(count - Math.rint(count)))
                .toArray();
        double furthest = Doubles.max(distances);
        return furthest < WHOLE ? -1 : Doubles.indexOf(distances, furthest);
    }
}
