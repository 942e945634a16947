package dev.shortlist.service;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.history.Approval;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.SelectionSummary;
import dev.shortlist.campaign.ledger.ReleaseState;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A release, as a caller is shown it.
 *
 * @param count the number of customers to contact; {@code withheld} is how many of them have since been left out
 * @param status {@code succeeded} for a ready or an exported release, {@code cancelled} for a superseded one, and else
 *     its state
 * @param approval null if the release needs no approval
 */
public record ReleaseView(
        long release,
        String status,
        ReleaseState state,
        @JsonUnwrapped SelectionSummary summary,
        int revision,
        @JsonInclude(ALWAYS) @Nullable Long replacedBy,
        boolean pruned,
        Instant createdAt,
        @Nullable String author,
        @Nullable Approval approval,
        @JsonInclude(ALWAYS) @Nullable Instant exportedAt,
        long withheld,
        long undelivered,
        long erased,
        long count,
        String checksum,
        Campaign definition) {

    public static ReleaseView of(Caller caller, Release release) {
        return new ReleaseView(
                release.id(),
                release.status(),
                release.state(),
                CustomerAccess.shown(caller, release.summary(), release.frozen().campaign()),
                release.entry().revision(),
                release.entry().replacedBy(),
                release.pruned(),
                release.entry().createdAt(),
                release.entry().author(),
                caller.may().seeCustomers().isGranted() || release.approval() == null
                        ? release.approval()
                        : release.approval().withoutReason(),
                release.exportedAt(),
                release.withheld(),
                release.undelivered(),
                release.frozen().erased(),
                release.count(),
                release.frozen().checksum(),
                release.frozen().campaign());
    }

    public boolean isCancelled() {
        return state.isFinal();
    }

    public boolean mayBeApprovedBy(Caller caller) {
        return isPending()
                && caller.may().decideOnRelease().isGranted()
                && !caller.actor().is(author);
    }

    public boolean isPending() {
        return state == ReleaseState.PENDING;
    }
}
