package dev.shortlist.campaign.optimiser;

import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The linear programme that proposes counts of contacts: the best counts within the limits, going by the linear upper bounds on profit (Benders cuts) found so far. */
final class MasterProblem {
    /** An upper bound on the profit of any counts: {@code atZero}, plus each offer's price times its count. */
    record Cut(double[] prices, double atZero) {
        /** The linear upper bound (Benders cut) with these prices that gives exactly this profit at these counts. */
        static Cut through(long[] counts, double profit, double[] prices) {
            return new Cut(prices, profit - new Cut(prices, 0).at(asDoubles(counts)));
        }

        double at(double[] counts) {
            double profit = 0;
            for (int offer = 0; offer < prices.length; offer++) {
                profit += prices[offer] * counts[offer];
            }
            return atZero + profit;
        }
    }

    /**
     * The solution for the counts from {@code low} to {@code high}.
     *
     * @param counts the best counts, which may be fractions
     * @param bound no counts in that range earn more
     * @param duals by limit, what one more unit of the limit would add to the bound
     */
    record Relaxation(long[] low, long[] high, double[] counts, double bound, double[] duals) {}

    private final List<Cut> cuts = new ArrayList<>();

    void add(Cut cut) {
        cuts.add(cut);
    }

    int cutCount() {
        return cuts.size();
    }

    /** The lowest upper bound on profit that any Benders cut gives for these contact counts. */
    double boundAt(double[] counts) {
        return cuts.stream().mapToDouble(cut -> cut.at(counts)).min().orElseThrow();
    }

    /** The programme's variables are how far each count is above {@code low}, and last the profit. */
    Relaxation solve(long[] low, long[] high, List<Limit> limits) {
        int offers = low.length;
        double[] corner = asDoubles(low);
        // Each limit is divided by its largest weight, so that a budget in millionths has the same scale as a capacity.
        double[] scales = limits.stream()
                .mapToDouble(limit -> Math.max(1, Doubles.max(limit.weights())))
                .toArray();
        List<LinearProgram.Row> rows = new ArrayList<>();
        for (Limit limit : limits) {
            double scale = scales[rows.size()];
            double[] weights =
                    Arrays.stream(limit.weights()).map(weight -> weight / scale).toArray();
            rows.add(new LinearProgram.Row(
                    Arrays.copyOf(weights, offers + 1), (limit.most() - limit.usedBy(low)) / scale));
        }
        for (Cut cut : cuts) {
            double[] weights = new double[offers + 1];
            Arrays.setAll(weights, variable -> variable == offers ? 1 : -cut.prices[variable]);
            rows.add(new LinearProgram.Row(weights, Math.max(0, cut.at(corner))));
        }
        double[] objective = new double[offers + 1];
        objective[offers] = 1;
        double mostProfit = cuts.get(0).at(asDoubles(high));
        double[] widths = new double[offers + 1];
        Arrays.setAll(widths, variable -> variable == offers ? mostProfit : (double) (high[variable] - low[variable]));
        LinearProgram solved = LinearProgram.maximise(objective, rows, widths);
        double[] counts = new double[offers];
        Arrays.setAll(counts, offer -> corner[offer] + solved.point()[offer]);
        double[] duals = new double[scales.length];
        Arrays.setAll(duals, limit -> solved.duals()[limit] / scales[limit]);
        return new Relaxation(low, high, counts, solved.bound(), duals);
    }

    private static double[] asDoubles(long[] counts) {
        return Arrays.stream(counts).asDoubleStream().toArray();
    }
}
