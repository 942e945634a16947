package dev.shortlist.campaign.ledger;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link Ledger} knows of one release.
 *
 * @param pruned whether only its contact history is left
 * @param confirmedExport for a revision, the last export of the revised release that was confirmed as never sent; or 0
 * @param departures its exports that have left or are being written, the oldest first
 */
public record LedgerEntry(
        long id,
        String campaign,
        LocalDate date,
        int revision,
        ReleaseState state,
        @Nullable Long replacedBy,
        boolean pruned,
        Instant createdAt,
        @Nullable String author,
        long confirmedExport,
        boolean hasBounces,
        List<Departure> departures) {
    /** @param day the day that contact caps count it on, besides the send date */
    public record Departure(long export, Instant at, LocalDate day, boolean isBeingWritten) {}

    public boolean isFor(String name, LocalDate day) {
        return campaign.equals(name) && date.equals(day);
    }

    /** What became of a release that is final or pruned, to follow "it was". */
    public String fate() {
        if (replacedBy != null) {
            return "replaced by release " + replacedBy;
        } else if (state == ReleaseState.REJECTED) {
            return "rejected";
        }
        return state.isFinal() ? "cancelled as unsent" : "pruned down to its contact history";
    }
}
