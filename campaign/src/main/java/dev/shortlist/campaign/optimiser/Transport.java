package dev.shortlist.campaign.optimiser;

import com.google.common.base.Preconditions;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/**
 * The best way to fill a given number of places (openings for one recipient) in each offer with units (customers or households). A place
 * may stay empty.
 *
 * <p>This is the transportation problem, solved by successive shortest paths. The graph has only a node for each offer
 * and one for no offer; an edge is the unit that gains most by moving from one to the other, which a heap gives. Adding
 * or removing one place shifts units along the best path, and keeps the assignment optimal.
 */
final class Transport {
    private static final long NO_EDGE = Long.MIN_VALUE;
    private static final int EMPTY_PLACE = -1;

    /** The search for paths keeps one bit of an int for each offer, and one for no offer. */
    private static final int MAX_OFFERS = Integer.SIZE - 1;

    private final List<Survey.Unit> units;
    private final int none;
    private final int[] options;
    private final long[] places;
    private final long[] empty;
    private final Edge[][] edges;
    private final long[][] gains;
    private final long[] distances;
    private final int[] previous;
    private long profit;

    Transport(List<Survey.Unit> units, int offers) {
        Preconditions.checkArgument(offers <= MAX_OFFERS, "%s offers are more than %s", offers, MAX_OFFERS);
        this.units = units;
        none = offers;
        options = new int[units.size()];
        places = new long[offers];
        empty = new long[offers + 1];
        edges = new Edge[offers + 1][offers + 1];
        gains = new long[offers + 1][offers + 1];
        distances = new long[offers + 1];
        previous = new int[offers + 1];
        for (int from = 0; from <= none; from++) {
            for (int to = 0; to <= none; to++) {
                edges[from][to] = new Edge(from, to);
            }
        }
        IntStream.range(0, units.size()).forEach(unit -> put(unit, none));
        IntStream.rangeClosed(0, none).forEach(this::refresh);
    }

    long profit() {
        return profit;
    }

    /** Returns the index of a customer's or household's offer, or the number of offers if they have none. */
    int optionOf(int unit) {
        return options[unit];
    }

    /** By offer, how many customers or households are assigned to it. */
    long[] filled() {
        return IntStream.range(0, none)
                .mapToLong(offer -> places[offer] - empty[offer])
                .toArray();
    }

    /** By offer, what room for one more recipient would earn. At these prices every customer or household prefers the offer that it has. */
    long[] prices() {
        findPaths(none);
        return Arrays.copyOf(distances, none);
    }

    void resize(long[] wanted) {
        while (!Arrays.equals(places, wanted)) {
            for (int offer = 0; offer < none; offer++) {
                if (places[offer] > wanted[offer]) {
                    shift(offer, none);
                    places[offer]--;
                } else if (places[offer] < wanted[offer]) {
                    shift(none, offer);
                    places[offer]++;
                }
            }
        }
    }

    private void shift(int source, int target) {
        findPaths(source);
        // Walk the path backwards, so that a customer who has just moved is not picked again for the next edge.
        for (int to = target; to != source; to = previous[to]) {
            int from = previous[to];
            int unit = edges[from][to].best();
            if (unit == EMPTY_PLACE) {
                empty[from]--;
                empty[to]++;
            } else {
                profit += gains[from][to];
                put(unit, to);
            }
        }
        for (int node = target; node != source; node = previous[node]) {
            refresh(node);
        }
        refresh(source);
    }

    /** Bellman-Ford, for the chains of moves between offers that gain most. An optimal assignment has no cycle that gains. */
    private void findPaths(int source) {
        Arrays.fill(distances, NO_EDGE);
        distances[source] = 0;
        for (int changed = 1 << source; changed != 0; ) {
            int from = Integer.numberOfTrailingZeros(changed);
            changed &= changed - 1;
            for (int to = 0; to <= none; to++) {
                if (gains[from][to] != NO_EDGE && distances[from] + gains[from][to] > distances[to]) {
                    distances[to] = distances[from] + gains[from][to];
                    previous[to] = from;
                    changed |= 1 << to;
                }
            }
        }
    }

    private void put(int unit, int option) {
        options[unit] = option;
        for (Edge edge : edges[option]) {
            edge.offer(unit);
        }
    }

    private void refresh(int from) {
        for (int to = 0; to <= none; to++) {
            int unit = edges[from][to].best();
            gains[from][to] = unit != EMPTY_PLACE ? edges[from][to].gainOf(unit) : hasEmptyPlace(from) ? 0 : NO_EDGE;
        }
    }

    private boolean hasEmptyPlace(int option) {
        return option == none || empty[option] > 0;
    }

    private long profitOf(int unit, int option) {
        return option == none ? 0 : units.get(unit).profits()[option];
    }

    private record Waiting(long gain, int unit) implements Comparable<Waiting> {
        @Override
        public int compareTo(Waiting other) {
            return gain != other.gain ? Long.compare(other.gain, gain) : Integer.compare(unit, other.unit);
        }
    }

    /** The customers or households that could move from one offer (or none) to another. One that has moved away is dropped when it reaches the top of the heap. */
    private final class Edge {
        private final int from;
        private final int to;
        private final PriorityQueue<Waiting> heap = new PriorityQueue<>();
        private final BitSet inHeap = new BitSet();

        Edge(int from, int to) {
            this.from = from;
            this.to = to;
        }

        long gainOf(int unit) {
            return profitOf(unit, to) - profitOf(unit, from);
        }

        void offer(int unit) {
            if (from != to && (to == none || profitOf(unit, to) > 0) && !inHeap.get(unit)) {
                inHeap.set(unit);
                heap.add(new Waiting(gainOf(unit), unit));
            }
        }

        /** Returns the best customer or household to move, or EMPTY_PLACE if there is none or moving an offer's unfilled opening gains as much. */
        int best() {
            while (!heap.isEmpty() && options[heap.element().unit] != from) {
                inHeap.clear(heap.remove().unit);
            }
            return heap.isEmpty() || (hasEmptyPlace(from) && heap.element().gain <= 0)
                    ? EMPTY_PLACE
                    : heap.element().unit;
        }
    }
}
