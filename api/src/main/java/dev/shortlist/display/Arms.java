package dev.shortlist.display;

import static dev.shortlist.display.Numbers.count;
import static dev.shortlist.display.Numbers.format;

import dev.shortlist.campaign.measure.ArmFigures;
import dev.shortlist.campaign.measure.HoldoutReport;
import dev.shortlist.campaign.measure.OfferReport;
import dev.shortlist.campaign.measure.Report;
import dev.shortlist.campaign.measure.RunFigures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The arms of an experiment for display: a report's test cells (variants of the message), or an evaluation's treated group, and the control
 * group.
 *
 * @param cells each cell's figures by name, plus an "all cells" entry if there are several
 * @param summary one sentence on how the treated customers differ from the control
 */
public record Arms(Map<String, ArmFigures> cells, @Nullable ArmFigures control, String controlName, String summary) {
    public static Arms of(RunFigures.Trial trial) {
        return new Arms(Map.of("treated", trial.treated()), trial.control(), "control", trial.summary());
    }

    public static Arms of(Report report) {
        return of(report.cells(), report.treated(), report.control(), report.summary());
    }

    public static Arms of(HoldoutReport report) {
        return new Arms(Map.of("the rest", report.rest()), report.holdout(), "holdout", report.summary());
    }

    public static Arms of(OfferReport offer) {
        return of(offer.cells(), offer.treated(), offer.control(), offer.summary());
    }

    private static Arms of(List<ArmFigures> each, ArmFigures treated, @Nullable ArmFigures control, String summary) {
        Map<String, ArmFigures> cells = new LinkedHashMap<>();
        each.forEach(cell -> cells.put(String.valueOf(cell.cell()), cell));
        if (cells.size() > 1) {
            cells.put("all cells", treated);
        }
        return new Arms(cells, control, "control", summary);
    }

    /** The test cells (variants of the message), and then the control if there is one. */
    public List<Map.Entry<String, ArmFigures>> all() {
        return Stream.concat(
                        cells.entrySet().stream(), Stream.ofNullable(control).map(arm -> Map.entry(controlName, arm)))
                .toList();
    }

    public boolean hasUplift() {
        return cells.values().stream().anyMatch(cell -> cell.rateUplift() != null);
    }

    public Grid responses() {
        return Grid.of(all())
                .column("cell", Map.Entry::getKey)
                .column("customers", arm -> count(arm.getValue().customers()))
                .column("responders", arm -> count(arm.getValue().responders()))
                .optional("rate", arm -> figure(arm.getValue().rate(), ArmFigures.Rate::value, "%.3f%%"))
                .optional("revenue", arm -> figure(arm.getValue().revenues(), ArmFigures.Revenue::total, "%,.2f"))
                .optional("per head", arm -> figure(arm.getValue().revenues(), ArmFigures.Revenue::perHead, "%,.4f"))
                .build();
    }

    /** How a test cell compares with the control: each estimate, and the ends of its interval. */
    public static Grid effects(String heading, ArmFigures cell) {
        List<List<String>> rows = new ArrayList<>();
        ArmFigures.Uplift uplift = cell.rateUplift();
        if (uplift != null) {
            addEffect(rows, "uplift", uplift.value(), uplift.interval(), "%+.3f%%");
            addEffect(rows, "incremental responders", uplift.responders(), uplift.respondersInterval(), "%+,.0f");
        }
        ArmFigures.RevenueUplift revenue = cell.revenueUplift();
        if (revenue != null) {
            addEffect(rows, "revenue per head", revenue.perHead(), revenue.perHeadInterval(), "%+,.4f");
            addEffect(rows, "incremental revenue", revenue.total(), revenue.totalInterval(), "%+,.2f");
        }
        return new Grid(List.of(heading, "estimate", "95% from", "to"), rows);
    }

    /** Adds a row for an estimate and its interval, unless they are unknown. */
    static void addEffect(
            List<List<String>> rows,
            String name,
            @Nullable Double estimate,
            @Nullable List<Double> interval,
            String format) {
        if (estimate != null && interval != null) {
            rows.add(List.of(
                    name, format(estimate, format), format(interval.get(0), format), format(interval.get(1), format)));
        }
    }

    private static <T> String figure(@Nullable T figures, Function<T, Number> value, String format) {
        return figures == null ? "" : format(value.apply(figures), format);
    }
}
