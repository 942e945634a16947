package dev.shortlist.access;

/** A reason why only an admin may change a segment or a source. */
public enum Protection {
    FEED("which a consent rule, a rule of the workspace or its past contacts read"),
    LAYOUT("which supplies data to the export of a list that is scheduled or needs approval"),
    /** The source does not exist yet, but another source's SQL already refers to its name. */
    NAMED_IN_SQL("which a source's SQL would then read");

    final String reason;

    Protection(String reason) {
        this.reason = reason;
    }
}
