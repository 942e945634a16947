package dev.shortlist.campaign.ledger;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;

/** Writes ledger entries of campaign "week" for tests. Times are seconds, and dates days, from {@link #DAY}. */
final class Entries {
    static final LocalDate DAY = LocalDate.of(2027, 1, 15);

    private Entries() {}

    static Instant at(long seconds) {
        return DAY.atStartOfDay(ZoneOffset.UTC).toInstant().plusSeconds(seconds);
    }

    /** Export number n leaves n seconds after the releases were made. */
    static LedgerEntry.Departure export(long number, int day) {
        return new LedgerEntry.Departure(number, at(number), DAY.plusDays(day), false);
    }

    static LedgerEntry.Departure beingWritten(long number) {
        return new LedgerEntry.Departure(number, at(number), DAY, true);
    }

    static LedgerEntry release(long id, ReleaseState state, LedgerEntry.Departure... exports) {
        return releaseOn(0, id, state, exports);
    }

    static LedgerEntry releaseOn(int day, long id, ReleaseState state, LedgerEntry.Departure... exports) {
        return new LedgerEntry(
                id, "week", DAY.plusDays(day), 1, state, null, false, at(0), "ann", 0, false, List.of(exports));
    }

    static LedgerEntry with(
            LedgerEntry entry, Long replacedBy, boolean pruned, long confirmedExport, boolean hasBounces) {
        return new LedgerEntry(
                entry.id(),
                entry.campaign(),
                entry.date(),
                1,
                entry.state(),
                replacedBy,
                pruned,
                entry.createdAt(),
                "ann",
                confirmedExport,
                hasBounces,
                entry.departures());
    }
}
