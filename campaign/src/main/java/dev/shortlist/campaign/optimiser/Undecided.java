package dev.shortlist.campaign.optimiser;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The few customers or households that the driver solves exactly, while all the others keep the offers that a {@link Survey} found them with.
 *
 * @param pricesBefore what one more recipient of each offer would earn, as the offers were assigned before the driver optimised them
 */
record Undecided(List<Survey.Unit> units, Transport transport, long[] pricesBefore, CountSearch search) {
    /** For a tiny problem, the search for the best plan stops when its profit is within this share of the upper bound, which is exact but for rounding errors. */
    private static final double EXACT_GAP = 1e-10;

    private static final double USUAL_GAP = 1e-6;

    /** A sample only suggests prices, whose sampling error is larger than this. */
    private static final double SAMPLE_GAP = 1e-3;

    /** With up to this many customers or households, the optimiser continues until the plan is proved optimal. */
    private static final int TINY = 1000;

    /** @param sampleBits 0 for the whole population, which alone needs the best whole counts */
    static Undecided of(Survey survey, List<Limit> limits, ContactedShare contacted, int sampleBits) {
        List<Survey.Unit> units = survey.undecided();
        // The survey's counts are of the whole population, including these units.
        long[] counts = survey.counts();
        int offers = counts.length;
        long[] own = IntStream.range(0, offers)
                .mapToLong(offer ->
                        units.stream().filter(unit -> unit.option() == offer).count())
                .toArray();
        long[] most = IntStream.range(0, offers)
                .mapToLong(offer ->
                        units.stream().filter(unit -> unit.profits()[offer] > 0).count())
                .toArray();
        long[] fixed = IntStream.range(0, offers)
                .mapToLong(offer -> counts[offer] - own[offer])
                .toArray();
        Transport transport = new Transport(units, offers);
        transport.resize(own);
        long[] prices = transport.prices();
        Places places = new Places(contacted, fixed);
        // If customers outside this set break a limit on their own, this set gets none of it; later rounds move more.
        long[] fixedContacts = contacted.contactsAmong(fixed);
        List<Limit> left = limits.stream()
                .map(limit -> limit.withMost(Math.max(0, limit.most() - limit.usedBy(fixedContacts))))
                .toList();
        double gap = sampleBits > 0 ? SAMPLE_GAP : units.size() <= TINY ? EXACT_GAP : USUAL_GAP;
        CountSearch search =
                new CountSearch(transport, places, left, places.contactsForAll(most), places.contactsOf(own), gap);
        return new Undecided(units, transport, prices, search);
    }

    /** Returns what one more recipient of each offer would earn, as the offers are assigned now. */
    long[] pricesNow() {
        return transport.prices();
    }

    /** By hash, the new offer of each customer or household whose offer has changed. The number of offers stands for no offer. */
    Map<Long, Integer> changes() {
        return IntStream.range(0, units.size())
                .boxed()
                .filter(unit -> transport.optionOf(unit) != units.get(unit).option())
                .collect(Collectors.toMap(unit -> units.get(unit).hash(), transport::optionOf));
    }
}
