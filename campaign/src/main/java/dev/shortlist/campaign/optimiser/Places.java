package dev.shortlist.campaign.optimiser;

import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Converts between contacts and places (selected customers or households, including controls). Both counts cover only the {@link Undecided},
 * whom the driver solves.
 *
 * @param fixed for each offer, how many other customers or households already have it
 */
record Places(ContactedShare contacted, long[] fixed) {
    long[] forContacts(long[] contacts) {
        return byOffer(
                offer -> Math.max(0, contacted.selectedFor(fixedContacts(offer) + contacts[offer]) - fixed[offer]));
    }

    long[] contactsOf(long[] places) {
        return byOffer(offer -> contacted.contactsAmong(fixed[offer] + places[offer]) - fixedContacts(offer));
    }

    /** Returns, for each offer, the fewest contacts that need the given number of customers or households to be selected, including controls. */
    long[] contactsForAll(long[] units) {
        return byOffer(
                offer -> Math.max(0, contacted.contactsForAll(fixed[offer] + units[offer]) - fixedContacts(offer)));
    }

    /** Returns how many selected customers, including controls, these contacts would need if control group sizes were not rounded. */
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
