package dev.shortlist.campaign.ledger;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;

/** A request to the {@link Ledger}. */
public sealed interface Command {
    /**
     * Adds a release.
     *
     * @param revise whether the new release may replace the current release for its date
     * @param askedAt when the user asked, which is long before now if the request waited in a queue
     */
    record Add(boolean needsApproval, boolean revise, Confirmation unsent, Instant askedAt) implements Command {}

    /** A command about a release that exists. */
    sealed interface OnRelease extends Command {
        long release();
    }

    /**
     * @param maxAge the campaign's {@code max_age}
     * @param now the current time in the workspace's time zone
     */
    record Approve(long release, String approver, Confirmation unsent, Duration maxAge, ZonedDateTime now)
            implements OnRelease {}

    record Reject(long release) implements OnRelease {}

    record Cancel(long release, Confirmation unsent) implements OnRelease {}

    /** Asks whether the release may be exported. */
    record StartExport(long release) implements OnRelease {}

    /** Reports that a file of the release has arrived at its destination. */
    record FinishExport(long release) implements OnRelease {}

    /** Asks whether messages of the release can have bounced. */
    record LoadBounces(long release) implements OnRelease {}

    record Prune(long release) implements OnRelease {}

    record Remove(long release) implements OnRelease {}
}
