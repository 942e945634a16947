package dev.shortlist.campaign.optimiser;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The result of one pass under a {@link Policy}: its counts and profit, an upper bound on any other policy's profit, and the best customers to move between offers. */
final class Survey implements Population.Tally<Survey> {
    private static final int PROFIT = 0;
    private static final int SURPLUS = 1;

    /** @param option the index of the customer's or household's current offer, or the number of offers if it has no offer */
    record Unit(long hash, int option, long[] profits) implements Serializable {}

    private record Move(long gain, Unit unit) implements Serializable {}

    private final transient Policy policy;
    private final long[] boundPrices;
    private final int depth;
    private final int options;
    private final long[] counts;
    private final ExactSums sums = new ExactSums(2);

    /** For each ordered pair of offers (counting "no offer" as one), the customers or households that gain most by moving from the first to the second. */
    private final List<List<Move>> moves;

    /** For each list in {@code moves}, the lowest gain with which a customer or household can still enter the list. */
    private final long[] floors;

    /**
     * @param boundPrices by offer, the price at which {@link #surplus} is taken
     * @param depth how many customers or households to find for each move from one offer (or none) to another
     */
    Survey(Policy policy, long[] boundPrices, int depth) {
        this.policy = policy;
        this.boundPrices = boundPrices;
        this.depth = depth;
        options = boundPrices.length + 1;
        counts = new long[options];
        moves = Stream.<List<Move>>generate(ArrayList::new)
                .limit((long) options * options)
                .toList();
        floors = new long[options * options];
        Arrays.fill(floors, Long.MIN_VALUE);
    }

    @Override
    public void add(Units units) {
        int none = options - 1;
        long[] profits = new long[options];
        for (int unit = units.count() - 1; unit >= 0; unit--) {
            int from = policy.choose(units, unit, profits);
            counts[from]++;
            long surplus = 0;
            Unit kept = null;
            for (int to = 0; to < options; to++) {
                if (to != none) {
                    long profit = Population.whole(units.profit(unit, to), policy.scale());
                    surplus = Math.max(surplus, profit - boundPrices[to]);
                    sums.add(PROFIT, to == from ? profit : 0);
                }
                long gain = profits[to] - profits[from];
                if (gain >= floors[from * options + to] && to != from && (to == none || profits[to] > 0)) {
                    kept = kept != null ? kept : new Unit(units.hash(unit), from, Arrays.copyOf(profits, none));
                    keep(from * options + to, new Move(gain, kept));
                }
            }
            sums.add(SURPLUS, surplus);
        }
    }

    @Override
    public Survey merge(Survey other) {
        Arrays.setAll(counts, option -> counts[option] + other.counts[option]);
        sums.merge(other.sums);
        IntStream.range(0, floors.length).forEach(pair -> other.moves.get(pair).forEach(move -> keep(pair, move)));
        return this;
    }

    /** Returns how many customers or households the policy gives each offer. */
    long[] counts() {
        return Arrays.copyOf(counts, options - 1);
    }

    double profit() {
        return sums.get(PROFIT);
    }

    /** Returns the total of profit minus the offer's price in {@code boundPrices}, if every customer or household took its best offer at those prices, ignoring the limits. */
    double surplus() {
        return sums.get(SURPLUS);
    }

    /** Returns the distinct customers or households that are among the best for any change of offer, in the order of their hashes. */
    List<Unit> undecided() {
        SortedMap<Long, Unit> units = new TreeMap<>();
        IntStream.range(0, floors.length).forEach(this::trim);
        moves.forEach(pair -> pair.forEach(move -> units.put(move.unit.hash, move.unit)));
        return List.copyOf(units.values());
    }

    private void keep(int pair, Move move) {
        moves.get(pair).add(move);
        if (moves.get(pair).size() >= depth + depth / 2 + 1) {
            trim(pair);
        }
    }

    private void trim(int pair) {
        List<Move> best = moves.get(pair);
        if (best.size() > depth) {
            best.sort((first, second) -> first.gain != second.gain
                    ? Long.compare(second.gain, first.gain)
                    : Long.compare(first.unit.hash, second.unit.hash));
            best.subList(depth, best.size()).clear();
            floors[pair] = best.get(depth - 1).gain;
        }
    }
}
