package dev.shortlist.campaign.definition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.catalog.Ref;
import dev.shortlist.json.Fields;
import dev.shortlist.run.rank.Portion;
import java.util.Collection;
import java.util.List;

/**
 * A capacity that several offers share, such as that of one call centre.
 *
 * @param capacity a count of contacts, or a percentage of the eligible customers
 */
public record SharedLimit(
        @JsonProperty("offers") List<String> offers,
        @JsonProperty("capacity") Portion capacity) {
    /** @param known the offers of the campaign */
    static SharedLimit read(Fields fields, Collection<String> known) {
        List<String> offers = requireNonNullElse(fields.texts("offers"), List.<String>of()).stream()
                .distinct()
                .toList();
        if (offers.isEmpty()) {
            fields.problem("offers", "name the offers that share the capacity, as in offers: [bakery, meat].");
        }
        offers.forEach(offer -> fields.attempt("offers", () -> {
            new Ref("offer", offer).requireAmong(known);
            return offer;
        }));
        fields.required("capacity");
        return new SharedLimit(
                offers, requireNonNullElse(fields.parsed("capacity", Portion::parse), Portion.parse("0")));
    }
}
