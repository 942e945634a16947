package dev.shortlist;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Text for a user, split into parts that each carry the clearance needed to read them. A customer's value or a server
 * path is a separate part, so it can be redacted without searching the text.
 */
public record Message(List<Part> parts) implements Serializable {
    public static final String WITHHELD = "(withheld from your role)";

    /** How much a reader may see. Each level includes those before it. */
    public enum Clearance {
        EVERYONE,
        /** Also shows customer keys and cell values, and error text from other programs that may quote them. */
        CUSTOMER_DATA,
        /** Also shows paths, hosts and SQL, and error text from other programs that may quote them. */
        SERVER
    }

    /**
     * One part of a message's text.
     *
     * @param remedy the remedy that the text describes, or null if the part is ordinary text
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

    /** Returns a sentence that ends in a remedy, such as "If the ages are right, pass --confirm." */
    public static Message of(String text, Remedy remedy) {
        return of(text).then(remedy).then(".");
    }

    public Message then(String text) {
        return then(text, Clearance.EVERYONE);
    }

    /** Adds a key or a cell's value, in quotes. */
    public Message thenValue(String value) {
        return then(Names.quote(value), Clearance.CUSTOMER_DATA);
    }

    /** Appends a server path, or error text from a database or a library. Only readers with SERVER clearance see this part. */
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

    /** Returns the whole text, with nothing redacted. */
    @Override
    public String toString() {
        return shownWith(Clearance.SERVER, Remedy::toString);
    }
}
