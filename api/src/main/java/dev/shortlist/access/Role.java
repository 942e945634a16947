package dev.shortlist.access;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import java.util.Arrays;
import java.util.Locale;

/** A role of a token or a person, from the most rights to the fewest. Every role can read definitions and aggregate figures. */
public enum Role {
    /** May do anything, and alone may name server paths, databases and SQL. */
    ADMIN,
    /** Changes segments, campaigns and uploaded sources, and releases and exports lists. */
    ANALYST,
    /** Changes models, and sees single customers only in a file of their own. */
    MODELER,
    /** Only reads, and sees no single customer. */
    VIEWER;

    public static Role parse(String name) {
        return Arrays.stream(values())
                .filter(role -> role.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> ShortlistException.invalid(
                        Names.quote(name) + " is not a role. Choose admin, analyst, modeler or viewer."));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
