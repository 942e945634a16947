package dev.shortlist.campaign.ledger;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link Ledger} knows of one release.
 *
 * @param pruned whether only the release's contact history is left
 * @param confirmedExport for a revision, the last export of the revised release that was confirmed as never sent; or 0
 * @param departures the release's exports that have been delivered or are being written, the oldest first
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
    /** @param day the day of the export, on which contact caps count the release in addition to its send date */
    public record Departure(long export, Instant at, LocalDate day, boolean isBeingWritten) {}

    public boolean isFor(String name, LocalDate day) {
        return campaign.equals(name) && date.equals(day);
    }

    /** Describes what became of a release that can no longer be exported, in words that follow "it was", such as "replaced by release 7". */
    public String fate() {
        if (replacedBy != null) {
            return "replaced by release " + replacedBy;
        } else if (state == ReleaseState.REJECTED) {
            return "rejected";
        }
        return state.isFinal() ? "cancelled as unsent" : "pruned down to its contact history";
    }
}
