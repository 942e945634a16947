package dev.shortlist.campaign.ledger;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a release is in its life. A campaign and send date have at most one pending and one ready or exported release. */
public enum ReleaseState {
    /** The release waits for a second person's approval, and already counts towards the contact caps. */
    PENDING,
    /** The release is approved or needs no approval, and no export of it has finished yet. */
    READY,
    EXPORTED,
    REJECTED,
    /** The release was cancelled as unsent, or was revised while it was pending. */
    CANCELLED,
    /** A revision of the release has become ready and replaced it. */
    SUPERSEDED;

    /** Whether the release may be sent. */
    public boolean isCleared() {
        return this == READY || this == EXPORTED;
    }

    /** Returns whether the state is rejected, cancelled or superseded. A release never leaves such a state, and no longer counts as a contact. */
    public boolean isFinal() {
        return this != PENDING && !isCleared();
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
