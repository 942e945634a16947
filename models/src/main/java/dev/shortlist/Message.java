package dev.shortlist;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Text for a user, in parts that each say who may read them. A value from a customer's row or a path on the server is
 * a part of its own, so it is never searched for in the text.
 */
public record Message(List<Part> parts) implements Serializable {
    public static final String WITHHELD = "(withheld from your role)";

    /** How much a reader may see. Each level includes those before it. */
    public enum Clearance {
        EVERYONE,
        /** Keys and cell values, and other programs' words about them. */
        CUSTOMER_DATA,
        /** Paths, hosts and SQL, and other programs' words about them. */
        SERVER
    }

    /**
     * A stretch of the text.
     *
     * @param remedy what it says, if it is one
     */
    public record Part(
            String text, Clearance needs, @Nullable Remedy remedy) implements Serializable {
        public Part(String text, Clearance needs) {
            this(text, needs, null);
        }
    }

    public Message {
        parts = List.copyOf(parts);
    }

    public static Message of(String text) {
        return new Message(List.of(new Part(text, Clearance.EVERYONE)));
    }

    public Message then(String text) {
        return then(text, Clearance.EVERYONE);
    }

    /** Adds a key or a cell's value, in quotes. */
    public Message thenValue(String value) {
        return then(Names.quote(value), Clearance.CUSTOMER_DATA);
    }

    /** Adds a path, or what a database or a library said. */
    public Message thenServerDetail(Object detail) {
        return then(detail.toString(), Clearance.SERVER);
    }

    public Message then(String text, Clearance needs) {
        return then(new Message(List.of(new Part(text, needs))));
    }

    public Message then(Remedy remedy) {
        return then(new Message(List.of(new Part(remedy.toString(), Clearance.EVERYONE, remedy))));
    }

    public Message then(Message next) {
        return new Message(Stream.concat(parts.stream(), next.parts.stream()).toList());
    }

    Message disclosingValues() {
        return new Message(parts.stream()
                .map(part -> part.needs == Clearance.CUSTOMER_DATA ? new Part(part.text, Clearance.EVERYONE) : part)
                .toList());
    }

    public String shownWith(Clearance clearance, Function<Remedy, String> wording) {
        return parts.stream()
                .map(part -> part.needs.compareTo(clearance) > 0
                        ? WITHHELD
                        : part.remedy == null ? part.text : wording.apply(part.remedy))
                .collect(joining());
    }

    /** The whole text. */
    @Override
    public String toString() {
        return shownWith(Clearance.SERVER, Remedy::toString);
    }
}
