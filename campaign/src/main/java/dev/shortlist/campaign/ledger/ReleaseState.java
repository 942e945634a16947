package dev.shortlist.campaign.ledger;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a release is in its life. A campaign and send date have at most one pending and one cleared release. */
public enum ReleaseState {
    /** It waits for a second person's approval, and already holds its slots under the caps. */
    PENDING,
    /** It is approved or needs no approval, and no export of it has finished yet. */
    READY,
    EXPORTED,
    REJECTED,
    /** It was called off as unsent, or was revised while it was pending. */
    CANCELLED,
    /** A revision of it has become ready. */
    SUPERSEDED;

    /** Whether the release may be sent. */
    public boolean isCleared() {
        return this == READY || this == EXPORTED;
    }

    /** A release never leaves a final state, and then counts as no contact. */
    public boolean isFinal() {
        return this != PENDING && !isCleared();
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
