package dev.shortlist.campaign.history;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The approval status of a release that needs a second person's approval.
 *
 * @param by who decided; null, like {@code at}, while the release is pending
 * @param checksum the checksum of the list that the approver decided on
 * @param reason why the approver rejected the release
 */
public record Approval(
        @JsonProperty("status") Status status,
        @JsonProperty("by") @Nullable String by,
        @JsonProperty("at") @Nullable Instant at,
        @JsonProperty("checksum") @Nullable String checksum,
        @JsonProperty("reason") @Nullable String reason) {
    static final Approval PENDING = new Approval(Status.PENDING, null, null, null, null);

    /** The approver's decision. The release's state, and not this status, says whether the release can still be sent. */
    public enum Status {
        @JsonProperty("pending")
        PENDING,
        @JsonProperty("approved")
        APPROVED,
        @JsonProperty("rejected")
        REJECTED
    }

    public Approval withReason(UnaryOperator<String> change) {
        return new Approval(status, by, at, checksum, reason == null ? null : change.apply(reason));
    }

    /** Returns a copy without the rejection reason, which may name customers. */
    public Approval withoutReason() {
        return new Approval(status, by, at, checksum, null);
    }
}
