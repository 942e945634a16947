package dev.shortlist.campaign.measure;

import static java.util.Objects.requireNonNullElse;

import dev.shortlist.campaign.definition.Variant;
import dev.shortlist.campaign.history.Release;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A number of contacts and their total cost.
 *
 * @param cost null if any of the campaigns sets no cost
 */
record ContactCost(long contacts, @Nullable BigDecimal cost) {
    static final ContactCost NONE = new ContactCost(0, BigDecimal.ZERO);

    static ContactCost of(Release release, Variant variant, long contacts, OutcomeRequest request) {
        BigDecimal each = request.cost() != null
                ? request.cost()
                : release.frozen().campaign().costOf(requireNonNullElse(variant.offer(), release.campaign()));
        return new ContactCost(contacts, each == null ? null : each.multiply(BigDecimal.valueOf(contacts)));
    }

    ContactCost plus(ContactCost other) {
        return new ContactCost(
                contacts + other.contacts, cost == null || other.cost == null ? null : cost.add(other.cost));
    }
}
