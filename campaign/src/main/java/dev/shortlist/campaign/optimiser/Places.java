package dev.shortlist.campaign.optimiser;

import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Turns contacts into places for the {@link Undecided}. Both are counted beyond what the other units fill.
 *
 * @param fixed by offer, how many of those others it has
 */
record Places(ContactedShare contacted, long[] fixed) {
    long[] forContacts(long[] contacts) {
        return byOffer(
                offer -> Math.max(0, contacted.selectedFor(fixedContacts(offer) + contacts[offer]) - fixed[offer]));
    }

    long[] contactsOf(long[] places) {
        return byOffer(offer -> contacted.contactsAmong(fixed[offer] + places[offer]) - fixedContacts(offer));
    }

    /** Enough to have a place for each of so many units. */
    long[] contactsForAll(long[] units) {
        return byOffer(
                offer -> Math.max(0, contacted.contactsForAll(fixed[offer] + units[offer]) - fixedContacts(offer)));
    }

    /** The places that some contacts would need if a control could hold part of a unit. */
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
