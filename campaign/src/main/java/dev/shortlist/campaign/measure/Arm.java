package dev.shortlist.campaign.measure;

import static dev.shortlist.Texts.formatted;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.interval.ConfidenceInterval;
import org.apache.commons.math3.stat.interval.IntervalUtils;
import org.apache.spark.util.StatCounter;
import org.jspecify.annotations.Nullable;

/**
 * What one group of customers did, and how that compares with a control. All intervals are at 95%: Wilson's for a rate,
 * Newcombe's for a difference of rates, and for a difference of means Welch's, widened as {@link #revenueUplift} says.
 *
 * @param squares the sum of the squared distances of each customer's revenue from the mean
 */
record Arm(long customers, long responders, long responses, BigDecimal revenue, double squares) {
    static final Arm EMPTY = new Arm(0, 0, 0, BigDecimal.ZERO, 0);
    private static final double CONFIDENCE = 0.95;

    /** A group with fewer responders than this has too few amounts for a reliable estimate of its revenue. */
    private static final int FEW_BUYERS = 10;

    /** An estimate, with the ends of its interval. */
    record Estimate(double value, double low, double high) {
        /** Returns a clause that says whether the difference is significant, such as "a gain that chance does not explain". */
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

    /** Adds up the customers of one group. */
    static final class Builder implements Serializable {
        private final StatCounter spread = new StatCounter();
        private final Money revenue = new Money();
        private long responders;
        private long responses;

        void add(long ownResponses, Money value) {
            spread.merge(value.toDouble());
            revenue.add(value);
            responders += Long.signum(ownResponses);
            responses += ownResponses;
        }

        Builder add(Builder other) {
            spread.merge(other.spread);
            revenue.add(other.revenue);
            responders += other.responders;
            responses += other.responses;
            return this;
        }

        Arm build() {
            long customers = spread.count();
            return customers == 0
                    ? EMPTY
                    : new Arm(customers, responders, responses, revenue.toDecimal(), spread.popVariance() * customers);
        }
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

    /**
     * The difference in revenue per head. Each group needs two customers.
     *
     * <p>Spend is skewed, so a small group that happens to have no big spender understates both its mean and its variance.
     * With 120 controls to 1,080 treated, Welch's interval then shows a gain one time in five where there is none. So the end
     * at which the smaller group spends more is taken from the interval with pooled variance, if that is wider. For groups
     * of one size the two intervals are the same.
     */
    Estimate revenueUplift(Arm control) {
        double uplift = mean() - control.mean();
        double pooled = (squares + control.squares) / (customers + control.customers - 2);
        double welch = marginOfError(variance(), control, control.variance());
        double wider = Math.max(welch, marginOfError(pooled, control, pooled));
        return control.customers < customers
                ? new Estimate(uplift, uplift - wider, uplift + welch)
                : new Estimate(uplift, uplift - welch, uplift + wider);
    }

    /** Half the width of Welch's interval, given the variance of one customer's revenue in each group. */
    private double marginOfError(double variance, Arm control, double controlVariance) {
        double ours = variance / customers;
        double theirs = controlVariance / control.customers;
        if (ours + theirs == 0) {
            return 0;
        }
        double freedom = (ours + theirs)
                * (ours + theirs)
                / (ours * ours / (customers - 1) + theirs * theirs / (control.customers - 1));
        return new TDistribution(freedom).inverseCumulativeProbability((1 + CONFIDENCE) / 2) * Math.sqrt(ours + theirs);
    }

    /** A warning if revenue is compared with a control, and either group has few buyers. */
    Optional<String> fewBuyers(Arm control, @Nullable String value) {
        if (value == null || control.customers == 0 || Math.min(responders, control.responders) >= FEW_BUYERS) {
            return Optional.empty();
        }
        return Optional.of(formatted(
                "There are too few buyers to estimate the effect on revenue or profit. The treated group has"
                        + " %,d, against %,d in the control. Use a larger control or a longer period.",
                responders, control.responders));
    }

    /**
     * @param control the control group; if it is empty, no uplift is claimed
     * @param value the column that revenue came from; null if there is no such column
     */
    ArmFigures figures(@Nullable String cell, Arm control, @Nullable String value) {
        boolean hasRevenue = customers > 0 && value != null;
        long smaller = Math.min(customers, control.customers);
        return new ArmFigures(
                cell,
                customers,
                responders,
                responses,
                customers == 0 ? null : new ArmFigures.Rate(rate().value, rate().interval()),
                smaller == 0 ? null : upliftFigures(uplift(control)),
                hasRevenue ? new ArmFigures.Revenue(revenue.doubleValue(), mean()) : null,
                hasRevenue && smaller > 1 ? revenueFigures(revenueUplift(control)) : null);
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
        if (control.customers == 0) {
            return rateInWords()
                    + " who were contacted responded; with no control, nothing says how many would have anyway.";
        }
        return verdict("who were contacted", control, "controls");
    }

    /** Compares two groups that both have customers. The labels follow each group's size, as in "2.00% of the 500 held out". */
    String verdict(String label, Arm control, String controlLabel) {
        Estimate points = uplift(control).times(100);
        return formatted("%s %s responded, against %s %s: ", rateInWords(), label, control.rateInWords(), controlLabel)
                + formatted(
                        "%+.2f points (95%% interval %+.2f to %+.2f), %s.",
                        points.value, points.low, points.high, points.judgement());
    }

    private String rateInWords() {
        return formatted("%.2f%% of the %,d", 100 * rate().value, customers);
    }

    private double mean() {
        return revenue.doubleValue() / customers;
    }

    private double variance() {
        return squares / (customers - 1);
    }
}
