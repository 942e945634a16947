package dev.shortlist.service;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.ALWAYS;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.shortlist.access.Caller;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.history.Release;
import dev.shortlist.campaign.history.SelectionSummary;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A release, as a caller is shown it.
 *
 * @param count how many were to be contacted, and {@code withheld} how many of those have been left out since
 */
public record ReleaseView(
        long release,
        String status,
        @JsonUnwrapped SelectionSummary summary,
        int revision,
        @JsonInclude(ALWAYS) @Nullable Long replacedBy,
        boolean pruned,
        Instant createdAt,
        @JsonInclude(ALWAYS) @Nullable Instant exportedAt,
        long withheld,
        long count,
        String checksum,
        Campaign definition) {
    private static final String CANCELLED = "cancelled";

    public static ReleaseView of(Caller caller, Release release) {
        return new ReleaseView(
                release.id(),
                release.cancelled() ? CANCELLED : "succeeded",
                CustomerAccess.shown(caller, release.summary(), release.frozen().campaign()),
                release.revision(),
                release.replacedBy(),
                release.pruned(),
                release.createdAt(),
                release.exportedAt(),
                release.withheld(),
                release.count(),
                release.frozen().checksum(),
                release.frozen().campaign());
    }

    public boolean isCancelled() {
        return status.equals(CANCELLED);
    }
}
