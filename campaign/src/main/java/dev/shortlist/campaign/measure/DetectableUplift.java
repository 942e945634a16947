package dev.shortlist.campaign.measure;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.math3.analysis.UnivariateFunction;
import org.apache.commons.math3.analysis.solvers.BrentSolver;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.jspecify.annotations.Nullable;

/** Finds the uplift at which a report's own test, {@link Arm#uplift}, shows a gain four times in five. */
public final class DetectableUplift {
    private static final double POWER = 0.8;

    /** The control's number of responders is tried at this many quantiles, which gives the power within half a point. */
    private static final int QUANTILES = 100;

    private DetectableUplift() {}

    /** A difference of response rates. It is null if the groups are so small that no uplift would be detected. */
    public static @Nullable Double of(double baseRate, long treated, long control) {
        if (treated == 0 || control == 0) {
            return null;
        }
        BinomialDistribution inControl = new BinomialDistribution(Math.toIntExact(control), baseRate);
        Map<Integer, Integer> neededFor = new HashMap<>();
        Multiset<Integer> needed = IntStream.range(0, QUANTILES)
                .mapToObj(i -> inControl.inverseCumulativeProbability((i + 0.5) / QUANTILES))
                .map(count -> neededFor.computeIfAbsent(
                        count, unused -> respondersForGain(treated, responding(count, control))))
                .collect(ImmutableMultiset.toImmutableMultiset());
        UnivariateFunction surplusPower = rate -> {
            BinomialDistribution inTreated = new BinomialDistribution(Math.toIntExact(treated), rate);
            return needed.entrySet().stream()
                                    .mapToDouble(each -> each.getCount()
                                            * (1 - inTreated.cumulativeProbability(each.getElement() - 1)))
                                    .sum()
                            / QUANTILES
                    - POWER;
        };
        return surplusPower.value(1) < 0 ? null : new BrentSolver(1e-7).solve(1000, surplusPower, 0, 1) - baseRate;
    }

    /** The fewest responders among the treated that show a gain over this control; one more than all if none do. */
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
