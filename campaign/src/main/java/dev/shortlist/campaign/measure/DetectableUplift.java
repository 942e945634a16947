package dev.shortlist.campaign.measure;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.math3.analysis.UnivariateFunction;
import org.apache.commons.math3.analysis.solvers.BrentSolver;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.jspecify.annotations.Nullable;

/** Finds the minimum detectable uplift: the uplift at which a report's own test, {@link Arm#uplift}, shows a gain with 80% power. */
public final class DetectableUplift {
    private static final double POWER = 0.8;

    /** The control's number of responders is tried at this many quantiles, which gives the power within half a point. */
    private static final int QUANTILES = 100;

    private DetectableUplift() {}

    /** Returns the detectable uplift as a difference of response rates, or null if the groups are too small to detect any uplift. */
    public static @Nullable Double of(double baseRate, long treated, long control) {
        if (treated == 0 || control == 0) {
            return null;
        }
        BinomialDistribution inControl = new BinomialDistribution(Math.toIntExact(control), baseRate);
        int[] needed = IntStream.range(0, QUANTILES)
                .map(i -> inControl.inverseCumulativeProbability((i + 0.5) / QUANTILES))
                .map(count -> respondersForGain(treated, responding(count, control)))
                .toArray();
        UnivariateFunction surplusPower = rate -> {
            BinomialDistribution inTreated = new BinomialDistribution(Math.toIntExact(treated), rate);
            double powers = Arrays.stream(needed)
                    .mapToDouble(count -> 1 - inTreated.cumulativeProbability(count - 1))
                    .sum();
            return powers / QUANTILES - POWER;
        };
        return surplusPower.value(1) < 0 ? null : new BrentSolver(1e-7).solve(1000, surplusPower, 0, 1) - baseRate;
    }

    /** Returns the fewest treated responders that show a significant gain over this control, or {@code treated + 1} if no number does. */
    private static int respondersForGain(long treated, Arm control) {
        long low = 0;
        long high = treated + 1;
        while (low < high) {
            long middle = (low + high) / 2;
            if (responding(middle, treated).uplift(control).low() > 0) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return Math.toIntExact(low);
    }

    private static Arm responding(long responders, long customers) {
        return new Arm(customers, responders, responders, BigDecimal.ZERO, 0);
    }
}
