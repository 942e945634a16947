package dev.shortlist.campaign.allocation;

import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import dev.shortlist.campaign.definition.Campaign;
import dev.shortlist.campaign.definition.Offer;
import dev.shortlist.campaign.definition.RunChoice;
import dev.shortlist.campaign.history.OfferPlan;
import dev.shortlist.campaign.optimiser.ContactedShare;
import dev.shortlist.campaign.optimiser.Limit;
import dev.shortlist.run.rank.Portion;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** A campaign's capacities and budget. These limits count contacted customers only, and not controls. */
final class OfferLimits {
    /** @param weights for each offer, how much of the limit one contact uses */
    private record OnContacts(String name, List<String> offers, List<BigDecimal> weights, BigDecimal most) {}

    private final Campaign campaign;
    private final List<String> offers;
    private final long eligible;
    private final List<OnContacts> limits = new ArrayList<>();

    /** @param eligible the number of eligible customers or households, which is the base of a capacity such as 10% */
    OfferLimits(Campaign campaign, long eligible) {
        this.campaign = campaign;
        this.eligible = eligible;
        offers = List.copyOf(campaign.offers().keySet());
        campaign.offers()
                .forEach((name, offer) -> Optional.ofNullable(offer.capacity())
                        .ifPresent(capacity -> addCapacity(List.of(name), capacity)));
        ((RunChoice.Offers) campaign.runChoice())
                .limits()
                .forEach(shared -> addCapacity(shared.offers(), shared.capacity()));
        BigDecimal budget = campaign.cut().budget();
        if (budget != null) {
            List<BigDecimal> costs =
                    campaign.offers().values().stream().map(Offer::costOrZero).toList();
            Map<String, Offer> paid = Maps.filterValues(
                    campaign.offers(), offer -> offer.costOrZero().signum() > 0);
            limits.add(new OnContacts(OfferPlan.LimitUse.BUDGET, List.copyOf(paid.keySet()), costs, budget));
        }
    }

    /** Returns whether these counts of selected customers, one for each offer, keep within every limit once controls are drawn. The arithmetic is exact. */
    boolean allow(long[] selected) {
        return limits.stream().allMatch(limit -> used(limit, selected).compareTo(limit.most) <= 0);
    }

    /** Returns the limits as linear constraints for the optimiser. */
    List<Limit> linear() {
        return limits.stream().map(this::linear).toList();
    }

    /** @param worthOfOneMore for each limit, the profit that one more contact or one more unit of money would add */
    List<OfferPlan.LimitUse> use(long[] selected, double[] worthOfOneMore) {
        return IntStream.range(0, limits.size())
                .mapToObj(index -> use(limits.get(index), selected, OfferPlan.rounded(worthOfOneMore[index])))
                .toList();
    }

    private OfferPlan.LimitUse use(OnContacts limit, long[] selected, double worth) {
        BigDecimal used = used(limit, selected);
        BigDecimal left = limit.most.subtract(used);
        boolean full = limit.weights.stream().anyMatch(weight -> weight.compareTo(left) > 0);
        // Whole contacts can leave up to 1% of a binding limit unused. If more is left, raising the limit
        // would earn nothing.
        boolean binding = full || (worth > 0 && left.movePointRight(2).compareTo(limit.most) <= 0);
        return new OfferPlan.LimitUse(limit.name, limit.offers, limit.most, used, binding, binding ? worth : 0);
    }

    private void addCapacity(List<String> covered, Portion capacity) {
        limits.add(new OnContacts(
                "capacity of " + String.join(" and ", covered),
                covered,
                offers.stream()
                        .map(offer -> covered.contains(offer) ? BigDecimal.ONE : BigDecimal.ZERO)
                        .toList(),
                BigDecimal.valueOf(capacity.of(eligible))));
    }

    /** Expresses a limit in whole multiples of its weights' greatest common divisor, since a remainder buys no contact and would loosen the bound. */
    private Limit linear(OnContacts limit) {
        int decimals = limit.weights.stream().mapToInt(BigDecimal::scale).max().orElseThrow();
        BigInteger divisor = limit.weights.stream()
                .map(weight -> weight.movePointRight(decimals).toBigInteger())
                .reduce(BigInteger::gcd)
                .orElseThrow()
                .max(BigInteger.ONE);
        BigDecimal unit = new BigDecimal(divisor, decimals);
        double[] weights = limit.weights.stream()
                .mapToDouble(weight ->
                        weight.divide(unit, 0, RoundingMode.UNNECESSARY).doubleValue())
                .toArray();
        BigDecimal units = limit.most.divide(unit, 0, RoundingMode.FLOOR);
        return new Limit(
                weights,
                Math.min(units.doubleValue(), Doubles.max(weights) * (eligible + offers.size())),
                1 / unit.doubleValue());
    }

    private BigDecimal used(OnContacts limit, long[] selected) {
        return IntStream.range(0, selected.length)
                .mapToObj(offer -> limit.weights
                        .get(offer)
                        .multiply(BigDecimal.valueOf(selected[offer] - campaign.controlsAmong(selected[offer]))))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    ContactedShare contacted() {
        return campaign.control() == null
                ? ContactedShare.ALL
                : new ContactedShare(
                        BigDecimal.ONE.subtract(campaign.control().amount().movePointLeft(2)));
    }
}
