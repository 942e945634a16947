package dev.shortlist.campaign.history;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Where a release that needs a second person's approval stands.
 *
 * @param by who decided; null, like {@code at}, while it is pending
 * @param checksum that of the list which they decided on
 * @param reason why they rejected it
 */
public record Approval(
        @JsonProperty("status") Status status,
        @JsonProperty("by") @Nullable String by,
        @JsonProperty("at") @Nullable Instant at,
        @JsonProperty("checksum") @Nullable String checksum,
        @JsonProperty("reason") @Nullable String reason) {
    static final Approval PENDING = new Approval(Status.PENDING, null, null, null, null);

    /** Only the decision. Whether the release can still be sent is told by its state. */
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

    /** A reason may name customers. */
    public Approval withoutReason() {
        return new Approval(status, by, at, checksum, null);
    }
}
