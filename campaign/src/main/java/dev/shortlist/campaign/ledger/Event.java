package dev.shortlist.campaign.ledger;

/** A change that the {@link Ledger} has decided on. The events of one command are stored in order, in one transaction. */
public sealed interface Event {
    /** @param confirmedExport see {@link LedgerEntry} */
    record Added(ReleaseState state, long confirmedExport) implements Event {}

    record Moved(long release, ReleaseState state) implements Event {}

    /** The release that the command adds or approves replaces {@code release}, which moves to {@code state}. */
    record Replaced(long release, ReleaseState state) implements Event {}

    record Pruned(long release) implements Event {}

    record Removed(long release) implements Event {}
}
