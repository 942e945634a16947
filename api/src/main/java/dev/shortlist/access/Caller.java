package dev.shortlist.access;

import dev.shortlist.Message;
import dev.shortlist.ShortlistException;

/** Who is asking. */
public record Caller(String name, Role role) {
    /** Whoever runs a command can read the workspace's files, and so is an admin. */
    public static Caller ofCommandLine() {
        return new Caller("command line: " + System.getProperty("user.name"), Role.ADMIN);
    }

    public boolean isAdmin() {
        return role == Role.ADMIN;
    }

    public boolean has(Role needed) {
        return role == needed || isAdmin();
    }

    public boolean seesCustomerData() {
        return role != Role.MODELER;
    }

    /** How much of an error's text they may read. */
    public Message.Clearance clearance() {
        return switch (role) {
            case ADMIN -> Message.Clearance.SERVER;
            case ANALYST -> Message.Clearance.CUSTOMER_DATA;
            case MODELER -> Message.Clearance.EVERYONE;
        };
    }

    /** @param action ends the sentence "Only an admin may ..." */
    public void require(Role needed, String action) {
        if (!has(needed)) {
            throw ShortlistException.forbidden(
                    "Only " + (needed == Role.ADMIN ? "" : (needed == Role.ANALYST ? "an " : "a ") + needed + " or ")
                            + "an admin may " + action + ", and this token's role is " + role + ".");
        }
    }
}
