package dev.shortlist.access;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import java.util.Arrays;
import java.util.Locale;

/** The role of a token. Every role can read definitions and aggregate figures, and can start runs. */
public enum Role {
    /** May do anything, and alone may name server paths, databases and SQL. */
    ADMIN,
    /** Changes models, and sees single customers only in a file of their own. */
    MODELER,
    /** Changes segments, campaigns and uploaded sources, and releases and exports lists. */
    ANALYST;

    public static Role parse(String name) {
        return Arrays.stream(values())
                .filter(role -> role.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> ShortlistException.invalid(
                        Names.quote(name) + " is not a role. Choose admin, modeler or analyst."));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
