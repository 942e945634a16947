package dev.shortlist.campaign.optimiser;

import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Converts between contacts and places (selected units, including controls) for the {@link Undecided}. Both counts leave out the decided units.
 *
 * @param fixed for each offer, how many decided units it already has
 */
record Places(ContactedShare contacted, long[] fixed) {
    long[] forContacts(long[] contacts) {
        return byOffer(
                offer -> Math.max(0, contacted.selectedFor(fixedContacts(offer) + contacts[offer]) - fixed[offer]));
    }

    long[] contactsOf(long[] places) {
        return byOffer(offer -> contacted.contactsAmong(fixed[offer] + places[offer]) - fixedContacts(offer));
    }

    /** Returns, for each offer, the fewest contacts that give a place to the given number of units. */
    long[] contactsForAll(long[] units) {
        return byOffer(
                offer -> Math.max(0, contacted.contactsForAll(fixed[offer] + units[offer]) - fixedContacts(offer)));
    }

    /** Returns the places that these contacts would need if control group sizes were not rounded. */
    double[] unrounded(long[] contacts) {
        return IntStream.range(0, fixed.length)
                .mapToDouble(offer ->
                        (double) (fixedContacts(offer) + contacts[offer]) * perContact() - (double) fixed[offer])
                .toArray();
    }

    double perContact() {
        return 1 / contacted.share().doubleValue();
    }

    private long fixedContacts(int offer) {
        return contacted.contactsAmong(fixed[offer]);
    }

    private long[] byOffer(IntToLongFunction count) {
        return IntStream.range(0, fixed.length).mapToLong(count).toArray();
    }
}
