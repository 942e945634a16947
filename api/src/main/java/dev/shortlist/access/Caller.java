package dev.shortlist.access;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.Message;

/** The user behind a request: their name, their role, and the interface they used (command line, REST or console). */
public record Caller(
        @JsonProperty("name") String name,
        @JsonProperty("role") Role role,
        @JsonProperty("channel") Channel channel) {
    /** Whoever runs a command can read the workspace's files, and so is an admin. */
    public static Caller ofCommandLine() {
        return new Caller("command line: " + System.getProperty("user.name"), Role.ADMIN, Channel.COMMAND_LINE);
    }

    public boolean isAdmin() {
        return role == Role.ADMIN;
    }

    public AccessControl may() {
        return new AccessControl(this);
    }

    /** Renders a message for this caller: parts above their clearance are redacted, and remedies are worded for their interface. */
    public String read(Message message) {
        return message.shownWith(clearance(), channel::word);
    }

    /** Returns which parts of an error message this caller may read, such as customer data or server paths. */
    public Message.Clearance clearance() {
        return switch (role) {
            case ADMIN -> Message.Clearance.SERVER;
            case ANALYST -> Message.Clearance.CUSTOMER_DATA;
            case MODELER -> Message.Clearance.EVERYONE;
        };
    }
}
