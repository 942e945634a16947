package dev.shortlist.access;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.Message;

/** Who is asking, and by which way in. */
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

    /** A message without what they may not read, and with its remedies in the words of their way in. */
    public String read(Message message) {
        return message.shownWith(clearance(), channel::word);
    }

    /** How much of an error's text they may read. */
    public Message.Clearance clearance() {
        return switch (role) {
            case ADMIN -> Message.Clearance.SERVER;
            case ANALYST -> Message.Clearance.CUSTOMER_DATA;
            case MODELER -> Message.Clearance.EVERYONE;
        };
    }
}
