package dev.shortlist.campaign.release;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.shortlist.Names;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.history.OfferFacts;
import dev.shortlist.campaign.history.OfferPlan;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Why a customer got one offer of several, and not another.
 *
 * @param wasAllocated whether the customer passed every rule, and so competed for the offers
 */
record OfferReasons(Campaign campaign, OfferPlan plan, OfferFacts facts, boolean wasAllocated) {
    Explanation.Choice choice() {
        return new Explanation.Choice(
                facts.given() == null ? null : facts.given().offer(),
                Streams.zip(plan.offers().keySet().stream(), facts.each().stream(), this::prospect)
                        .toList());
    }

    /** Explains why the customer got their offer, such as "meat was worth more, but it was full, so bakery". */
    String whyGiven() {
        String given = requireNonNull(facts.given()).offer();
        List<String> better = choice().offers().stream()
                .filter(other -> other.reason() != null
                        && other.expectedProfit() != null
                        && other.expectedProfit() > givenProfit())
                .map(other -> other.offer() + " was worth more, but " + other.reason())
                .toList();
        return better.isEmpty() ? "no offer was worth more than " + given : String.join("; ", better) + ", so " + given;
    }

    /** Explains, offer by offer, why the customer got no offer. Returns an empty string if an offer was open but a campaign rule removed the customer. */
    String whyNone() {
        List<Explanation.Prospect> all = choice().offers();
        return all.stream().anyMatch(offer -> offer.reason() == null)
                ? ""
                : all.stream()
                        .map(offer -> offer.offer() + ": " + offer.reason())
                        .collect(joining("; "));
    }

    String profits() {
        return choice().offers().stream()
                .map(offer -> offer.offer() + " "
                        + (offer.expectedProfit() == null ? "none" : Explainer.brief(offer.expectedProfit())))
                .collect(joining(", "));
    }

    private Explanation.Prospect prospect(String offer, OfferFacts.Prospect found) {
        Double profit = found.profit();
        BiFunction<String, @Nullable String, Explanation.Prospect> as = (status, reason) -> new Explanation.Prospect(
                offer, found.score(), profit == null ? null : OfferPlan.rounded(profit), status, reason);
        if (facts.given() != null && facts.given().offer().equals(offer)) {
            return as.apply("given", null);
        } else if (found.excludedBy() != null) {
            return as.apply("excluded", "its rule " + Names.quote(found.excludedBy()) + " left them out");
        } else if (found.score() == null) {
            return as.apply("unscored", "its model gave them no score");
        } else if (profit == null) {
            return as.apply("unvalued", "its value could not be computed for them");
        } else if (profit <= 0) {
            return as.apply("unprofitable", "it would not have paid for its cost");
        }
        return wasAllocated && OfferPlan.rounded(profit) > givenProfit()
                ? as.apply("limited", limitOn(offer))
                : as.apply("open", null);
    }

    private double givenProfit() {
        return facts.given() == null
                ? 0
                : OfferPlan.rounded(requireNonNull(facts.each()
                        .get(List.copyOf(plan.offers().keySet())
                                .indexOf(facts.given().offer()))
                        .profit()));
    }

    /** How much of a limit one contact with an offer uses. */
    private double use(OfferPlan.LimitUse limit, @Nullable String offer) {
        return offer == null || !limit.offers().contains(offer)
                ? 0
                : limit.name().equals(OfferPlan.LimitUse.BUDGET)
                        ? requireNonNull(campaign.offers().get(offer))
                                .costOrZero()
                                .doubleValue()
                        : 1;
    }

    /** Describes the limit that kept the customer from this offer: the binding limit at whose price the switch would cost most. */
    private String limitOn(String offer) {
        String given = facts.given() == null ? null : facts.given().offer();
        return plan.limits().stream()
                .filter(limit -> limit.binding() && use(limit, offer) > use(limit, given))
                .max(Comparator.comparingDouble(limit -> limit.price() * (use(limit, offer) - use(limit, given))))
                .map(limit -> limit.name().equals(OfferPlan.LimitUse.BUDGET)
                        ? "the budget earned more elsewhere"
                        : limit.offers().size() == 1 ? "it was full" : "the shared " + limit.name() + " was used up")
                .orElse("the limits left no room");
    }
}
