package dev.shortlist.campaign.release;

import dev.shortlist.storage.RowSource;

/** A release's list as it may be sent now. */
public record Export(RowSource rows, Receipt receipt) {
    /**
     * What the list holds.
     *
     * @param withheld how many of the release have opted out since, and are left out
     * @param checksum the SHA-256 of the rows as CSV, in which {@code guardedCells} have a formula guard
     */
    public record Receipt(long count, long withheld, String checksum, long guardedCells) {}
}
