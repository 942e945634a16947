package dev.shortlist.campaign.ledger;

/** Whether the user has passed {@code confirm}, which vouches for something that Shortlist cannot check. */
public enum Confirmation {
    NOT_GIVEN,
    GIVEN;

    /** Returns the suffix for an audit log entry: ", confirmed" or an empty string. */
    public String note() {
        return this == GIVEN ? ", confirmed" : "";
    }

    public static Confirmation of(boolean given) {
        return given ? GIVEN : NOT_GIVEN;
    }
}
