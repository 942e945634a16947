package dev.shortlist.display;

import dev.shortlist.Names;
import dev.shortlist.campaign.measure.HoldoutReport;
import dev.shortlist.campaign.measure.Payoff;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tables and text for a report's payoff: contact cost, incremental margin and ROI. */
public final class PayoffGrids {
    private PayoffGrids() {}

    /** Returns the incremental margin, net profit and ROI with their 95% intervals. The grid has no rows if the margin is unknown. */
    public static Grid estimates(Payoff payoff) {
        List<List<String>> rows = new ArrayList<>();
        Arms.addEffect(
                rows, "incremental margin", payoff.incrementalMargin(), payoff.incrementalMarginInterval(), "%+,.2f");
        Arms.addEffect(rows, "less the cost", payoff.netProfit(), payoff.netProfitInterval(), "%+,.2f");
        Arms.addEffect(rows, "ROI", payoff.roi(), payoff.roiInterval(), "%+,.1f%%");
        return new Grid(List.of("payoff", "estimate", "95% from", "to"), rows);
    }

    /** @param valueColumn the column that revenue was read from; null if there was none */
    public static String assumptions(Payoff payoff, @Nullable String valueColumn) {
        Payoff.Assumptions assumed = payoff.assumptions();
        BigDecimal price = assumed.costPerContact();
        String each = price == null
                ? ""
                : ", at " + price.stripTrailingZeros().toPlainString() + " each by the " + assumed.costFrom();
        String cost = payoff.cost() == null
                ? "No cost of a contact is known, so there is no ROI. Report again with a value for cost."
                : "The " + Numbers.count(assumed.contacts()) + " contacts cost " + Numbers.money(payoff.cost()) + each
                        + ".";
        if (valueColumn == null) {
            return cost;
        }
        return cost
                + (assumed.margin() == null
                        ? " For the ROI, report again with a value for margin."
                        : " The margin is taken as " + assumed.margin() + " of " + Names.shorten(valueColumn) + ".");
    }

    public static Grid releases(List<HoldoutReport.Sent> releases) {
        return Grid.of(releases)
                .column("release", sent -> Long.toString(sent.release()))
                .column("campaign", HoldoutReport.Sent::campaign)
                .column("sent", sent -> sent.date().toString())
                .column("contacts", sent -> Numbers.count(sent.contacts()))
                .optional("cost", sent -> Numbers.money(sent.cost()))
                .build();
    }
}
