package dev.shortlist.display;

import static dev.shortlist.display.Numbers.count;
import static dev.shortlist.display.Numbers.format;
import static dev.shortlist.display.Numbers.money;

import dev.shortlist.campaign.history.OfferPlan;
import dev.shortlist.campaign.history.Waterfall;
import dev.shortlist.campaign.measure.OfferReport;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** The tables for a multi-offer plan and its results, shared by the terminal and the console. */
public final class OfferGrids {
    private OfferGrids() {}

    public static Grid offers(OfferPlan plan) {
        return Grid.of(plan.offers().entrySet())
                .column("offer", Map.Entry::getKey)
                .column(
                        "model",
                        offer -> offer.getValue().model() + "@"
                                + offer.getValue().modelVersion())
                .column("run", offer -> Long.toString(offer.getValue().run()))
                .column("contacted", offer -> count(offer.getValue().count()))
                .column("control", offer -> count(offer.getValue().control()))
                .column("spend", offer -> money(offer.getValue().spend()))
                .column("expected profit", offer -> money(offer.getValue().expectedProfit()))
                .optional(
                        "excluded",
                        offer -> ifAny(offer.getValue().closed().exclusions().stream()
                                .mapToLong(Waterfall.Step::removed)
                                .sum()))
                .optional("no score", offer -> ifAny(offer.getValue().closed().unscored()))
                .optional("no value", offer -> ifAny(offer.getValue().closed().unvalued()))
                .build();
    }

    /** The rules that close some offers and not the whole campaign, such as the opt-outs of one channel, with the customers that each removes. */
    public static Grid exclusions(OfferPlan plan) {
        return Grid.of(plan.offers().entrySet().stream()
                        .flatMap(offer -> offer.getValue().closed().exclusions().stream()
                                .map(step -> Map.entry(offer.getKey(), step)))
                        .toList())
                .column("offer", Map.Entry::getKey)
                .column("closed by", rule -> rule.getValue().step())
                .column("removed", rule -> count(rule.getValue().removed()))
                .column("remaining", rule -> count(rule.getValue().remaining()))
                .build();
    }

    public static Grid limits(OfferPlan plan) {
        BiFunction<OfferPlan.LimitUse, BigDecimal, String> amount =
                (limit, number) -> limit.name().equals(OfferPlan.LimitUse.BUDGET) ? money(number) : count(number);
        return Grid.of(plan.limits())
                .column("limit", OfferPlan.LimitUse::name)
                .column("used", limit -> amount.apply(limit, limit.used()))
                .column("of", limit -> amount.apply(limit, limit.limit()))
                .column("binds", limit -> limit.binding() ? "yes" : "no")
                .column("one more would earn", limit -> format(limit.price(), "%,.4f"))
                .build();
    }

    /** Describes the plan's expected profit, how far it is below the upper bound on any plan's profit, and the profit from filling the offers in their written order. */
    public static String verdict(OfferPlan plan) {
        return "The expected profit is " + money(plan.expectedProfit()) + ". No plan could earn more than "
                + money(plan.bound()) + ", so this one is within " + format(plan.gap(), "%.4f%%")
                + " of the best. Filling the offers in their written order would earn about "
                + money(plan.writtenOrderProfit()) + ".";
    }

    /** Describes the profit that extra budget would add. Returns an empty string if the plan has no budget. */
    public static String budgetVerdict(OfferPlan plan) {
        return plan.limits().stream()
                .filter(limit -> limit.name().equals(OfferPlan.LimitUse.BUDGET))
                .map(budget -> budget.binding()
                        ? "Each further 1.00 of budget would add about " + format(budget.price(), "%,.2f")
                                + " of profit, and less as the budget grows."
                        : "More budget would earn nothing: the budget does not limit any offer.")
                .findFirst()
                .orElse("");
    }

    public static Grid profits(List<OfferReport> offers) {
        return Grid.of(offers)
                .column("offer", OfferReport::offer)
                .column("spend", offer -> money(offer.spend()))
                .column("expected profit", offer -> money(offer.expectedProfit()))
                .column("gross profit", offer -> money(offer.grossProfit()))
                .optional(
                        "realised (incremental) profit",
                        offer -> offer.realisedProfitInterval() == null ? "" : money(offer.realisedProfit()))
                .optional("95% from", offer -> intervalEnd(offer, 0))
                .optional("to", offer -> intervalEnd(offer, 1))
                .build();
    }

    private static String intervalEnd(OfferReport offer, int end) {
        List<Double> interval = offer.realisedProfitInterval();
        return interval == null ? "" : money(interval.get(end));
    }

    private static String ifAny(long number) {
        return number == 0 ? "" : count(number);
    }
}
