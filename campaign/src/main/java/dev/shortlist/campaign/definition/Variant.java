package dev.shortlist.campaign.definition;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a customer is sent.
 *
 * @param offer null unless the campaign has offers
 */
public record Variant(@Nullable String offer, String cell) implements Serializable {

    /** Returns the names under which an export layout can give this offer and test cell a code, the most specific first: offer/cell, offer, cell. */
    List<String> names() {
        return offer == null ? List.of(cell) : List.of(offer + "/" + cell, offer, cell);
    }
}
