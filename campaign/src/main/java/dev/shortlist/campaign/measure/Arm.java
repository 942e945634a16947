package dev.shortlist.campaign.measure;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.interval.ConfidenceInterval;
import org.apache.commons.math3.stat.interval.IntervalUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * What one group of customers did, and how that compares with a control. All intervals are at 95%: Wilson's for a rate,
 * Newcombe's for a difference of rates, and Welch's for a difference of means.
 *
 * @param squares the sum of the squared distances of each customer's revenue from the mean
 */
record Arm(long customers, long responders, long responses, BigDecimal revenue, double squares) {
    static final Arm EMPTY = new Arm(0, 0, 0, BigDecimal.ZERO, 0);
    private static final double CONFIDENCE = 0.95;
    private static final double POWER = 0.8;

    /** An estimate, with the ends of its interval. */
    record Estimate(double value, double low, double high) {
        /** Whether a difference can be told from none, to end a sentence. */
        String judgement() {
            if (low <= 0 && high >= 0) {
                return "which cannot be told from chance";
            }
            return (low > 0 ? "a gain" : "a loss") + " that chance does not explain";
        }

        Estimate times(double factor) {
            return new Estimate(value * factor, low * factor, high * factor);
        }

        Estimate minus(double amount) {
            return new Estimate(value - amount, low - amount, high - amount);
        }

        List<Double> interval() {
            return List.of(low, high);
        }
    }

    /** By the value of a column, among customers who have been joined to their outcomes. */
    static Map<String, Arm> by(Column group, Dataset<Row> customers) {
        Column responses = functions.col(Outcomes.RESPONSES);
        Column value = functions.col(Outcomes.VALUE);
        return customers
                .where(group.isNotNull())
                .groupBy(group.cast(DataTypes.StringType))
                .agg(
                        functions.count(responses),
                        functions.count_if(responses.gt(0)),
                        functions.sum(responses),
                        functions.sum(value),
                        functions.var_pop(value))
                .collectAsList()
                .stream()
                .collect(Collectors.toMap(
                        row -> row.getString(0),
                        row -> new Arm(
                                row.getLong(1),
                                row.getLong(2),
                                row.getLong(3),
                                row.getDecimal(4),
                                row.getDouble(5) * row.getLong(1))));
    }

    /** The smallest uplift that groups of these sizes would show four times in five, at this response rate. */
    static double detectable(double rate, long treated, long control) {
        NormalDistribution normal = new NormalDistribution();
        return (normal.inverseCumulativeProbability((1 + CONFIDENCE) / 2) + normal.inverseCumulativeProbability(POWER))
                * Math.sqrt(rate * (1 - rate) * (1.0 / treated + 1.0 / control));
    }

    Arm plus(Arm other) {
        if (customers == 0 || other.customers == 0) {
            return customers == 0 ? other : this;
        }
        double gap = mean() - other.mean();
        long both = customers + other.customers;
        return new Arm(
                both,
                responders + other.responders,
                responses + other.responses,
                revenue.add(other.revenue),
                squares + other.squares + gap * gap * customers * other.customers / both);
    }

    Estimate rate() {
        ConfidenceInterval wilson =
                IntervalUtils.getWilsonScoreInterval(Math.toIntExact(customers), (int) responders, CONFIDENCE);
        return new Estimate(
                (double) responders / customers,
                Math.max(0, wilson.getLowerBound()),
                Math.min(1, wilson.getUpperBound()));
    }

    Estimate uplift(Arm control) {
        Estimate ours = rate();
        Estimate theirs = control.rate();
        double uplift = ours.value - theirs.value;
        return new Estimate(
                uplift,
                uplift - Math.hypot(ours.value - ours.low, theirs.high - theirs.value),
                uplift + Math.hypot(ours.high - ours.value, theirs.value - theirs.low));
    }

    /** Each group needs two customers. */
    Estimate revenueUplift(Arm control) {
        double ours = varianceOfMean();
        double theirs = control.varianceOfMean();
        double uplift = mean() - control.mean();
        if (ours + theirs == 0) {
            return new Estimate(uplift, uplift, uplift);
        }
        double freedom = (ours + theirs)
                * (ours + theirs)
                / (ours * ours / (customers - 1) + theirs * theirs / (control.customers - 1));
        double reach = new TDistribution(freedom).inverseCumulativeProbability((1 + CONFIDENCE) / 2)
                * Math.sqrt(ours + theirs);
        return new Estimate(uplift, uplift - reach, uplift + reach);
    }

    /**
     * @param control empty if there is none, and then no uplift is claimed
     * @param value the column that revenue came from; null if there was none
     */
    ArmFigures figures(@Nullable String cell, Arm control, @Nullable String value) {
        boolean hasRevenue = customers > 0 && value != null;
        return new ArmFigures(
                cell,
                customers,
                responders,
                responses,
                customers == 0 ? null : new ArmFigures.Rate(rate().value, rate().interval()),
                Math.min(customers, control.customers) == 0 ? null : upliftFigures(uplift(control)),
                hasRevenue ? new ArmFigures.Revenue(revenue.doubleValue(), mean()) : null,
                hasRevenue && Math.min(customers, control.customers) > 1
                        ? revenueFigures(revenueUplift(control))
                        : null);
    }

    private ArmFigures.Uplift upliftFigures(Estimate perHead) {
        Estimate total = perHead.times((double) customers);
        return new ArmFigures.Uplift(perHead.value, perHead.interval(), total.value, total.interval());
    }

    private ArmFigures.RevenueUplift revenueFigures(Estimate perHead) {
        Estimate total = perHead.times((double) customers);
        return new ArmFigures.RevenueUplift(perHead.value, perHead.interval(), total.value, total.interval());
    }

    /** One sentence on whether the difference from the control can be told from chance. */
    String verdict(Arm control) {
        if (customers == 0) {
            return "Nobody was contacted, so there is no effect to measure.";
        }
        String ours = String.format(
                Locale.ROOT, "%.2f%% of the %,d who were contacted responded", 100 * rate().value, customers);
        if (control.customers == 0) {
            return ours + "; with no control, nothing says how many would have anyway.";
        }
        Estimate points = uplift(control).times(100);
        return String.format(
                Locale.ROOT,
                "%s, against %.2f%% of the %,d controls: %+.2f points (95%% interval %+.2f to %+.2f), %s.",
                ours,
                100 * control.rate().value,
                control.customers,
                points.value,
                points.low,
                points.high,
                points.judgement());
    }

    private double mean() {
        return revenue.doubleValue() / customers;
    }

    private double varianceOfMean() {
        return squares / (customers - 1) / customers;
    }
}
