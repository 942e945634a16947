package dev.shortlist.campaign.definition;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a customer is sent.
 *
 * @param offer null unless the campaign has offers
 */
public record Variant(@Nullable String offer, String cell) {

    /** The names by which a layout can give it a code, the most exact first. */
    List<String> names() {
        return offer == null ? List.of(cell) : List.of(offer + "/" + cell, offer, cell);
    }
}
