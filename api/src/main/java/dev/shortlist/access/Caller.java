package dev.shortlist.access;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.Message;
import dev.shortlist.catalog.Actor;

/**
 * The user behind a request, with their roles and the interface they used (command line, REST or console).
 *
 * @param name the label of the caller's {@link Actor}. Compare callers by {@link #actor}, because a person can be renamed.
 */
public record Caller(
        @JsonProperty("name") String name,
        @JsonProperty("role") Roles roles,
        @JsonProperty("channel") Frontend frontend) {
    public Caller(String name, Role role, Frontend frontend) {
        this(name, Roles.of(role), frontend);
    }

    /** Whoever runs a command can read the workspace's files, and so is an admin. */
    public static Caller ofCommandLine() {
        return new Caller("command line: " + System.getProperty("user.name"), Role.ADMIN, Frontend.COMMAND_LINE);
    }

    public Actor actor() {
        return new Actor(name);
    }

    public boolean isAdmin() {
        return roles.cover(Role.ADMIN);
    }

    public AccessControl may() {
        return new AccessControl(this);
    }

    /** Renders a message for this caller: parts above their clearance are redacted, and remedies are worded for their interface. */
    public String read(Message message) {
        return message.shownWith(clearance(), frontend::word);
    }

    /** Returns which parts of an error message this caller may read, such as customer data or server paths. */
    public Message.Clearance clearance() {
        return switch (roles.highest()) {
            case ADMIN -> Message.Clearance.SERVER;
            case ANALYST -> Message.Clearance.CUSTOMER_DATA;
            case MODELER, VIEWER -> Message.Clearance.EVERYONE;
        };
    }
}
