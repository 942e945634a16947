package dev.shortlist.campaign.definition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.json.Fields;
import java.io.Serializable;
import java.util.stream.Stream;

/** A limit on contacts with one customer in any window of consecutive calendar days, such as 2 contacts in 7 days. */
public record ContactCap(
        @JsonProperty("contacts") int contacts,
        @JsonProperty("days") int days) implements Serializable {
    static ContactCap read(Fields fields) {
        Stream.of("contacts", "days").forEach(fields::required);
        return new ContactCap(
                requireNonNullElse(fields.integer("contacts", 1, 1000), 1),
                requireNonNullElse(fields.integer("days", 1, 3660), 1));
    }
}
