package dev.shortlist.campaign.definition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.json.Fields;
import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** At most so many contacts in any so many calendar days. */
public record ContactCap(
        @JsonProperty("contacts") int contacts,
        @JsonProperty("days") int days) implements Serializable {
    static ContactCap read(Fields fields) {
        Stream.of("contacts", "days").forEach(fields::required);
        return new ContactCap(
                requireNonNullElse(fields.integer("contacts", 1, 1000), 1),
                requireNonNullElse(fields.integer("days", 1, 3660), 1));
    }

    /**
     * Whether one more contact would break the cap in some window that holds the send date.
     *
     * @param allOffsets the other contacts, in days from the send date
     */
    public boolean isReachedBy(int[] allOffsets) {
        int[] offsets = Arrays.stream(allOffsets)
                .filter(offset -> Math.abs(offset) < days)
                .sorted()
                .toArray();
        // Contacts that span fewer days than a window, and are each that near the send date, share a window with it.
        return IntStream.rangeClosed(0, offsets.length - contacts)
                .anyMatch(first -> offsets[first + contacts - 1] - offsets[first] < days);
    }
}
