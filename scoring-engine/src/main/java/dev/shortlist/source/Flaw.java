package dev.shortlist.source;

import dev.shortlist.model.Reject;

/** A reject in the making, as one text column can carry it from a reader or a filter to the scorer. */
public final class Flaw {
    /** The column in which a source's reader reports a row that it could not read. */
    public static final String COLUMN = "_shortlist_flaw";

    private static final String SEPARATOR = "\0";

    private Flaw() {}

    /** The text that a flaw starts with; the cell's value follows it. */
    public static String prefix(String field, String reason) {
        return field + SEPARATOR + reason + SEPARATOR;
    }

    public static Reject toReject(String flaw) {
        String[] parts = flaw.split(SEPARATOR, 3);
        return new Reject(parts[0], parts[1], parts[2]);
    }
}
