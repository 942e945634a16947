package dev.shortlist.campaign.optimiser;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;

/** The share of an offer's selected customers who are contacted. The rest are the offer's control group, whose size is rounded up. */
public record ContactedShare(BigDecimal share) {
    public static final ContactedShare ALL = new ContactedShare(BigDecimal.ONE);

    public long contactsAmong(long selected) {
        return share.multiply(BigDecimal.valueOf(selected))
                .setScale(0, RoundingMode.FLOOR)
                .longValueExact();
    }

    /** Returns the fewest customers that must be selected to give this many contacts. */
    long selectedFor(long contacts) {
        return BigDecimal.valueOf(contacts)
                .divide(share, 0, RoundingMode.CEILING)
                .longValueExact();
    }

    /** Returns the fewest contacts that require at least this many selected customers. */
    long contactsForAll(long selected) {
        return selected == 0 ? 0 : contactsAmong(selected - 1) + 1;
    }

    long[] contactsAmong(long[] selected) {
        return Arrays.stream(selected).map(this::contactsAmong).toArray();
    }
}
