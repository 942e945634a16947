package dev.shortlist.campaign.optimiser;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A linear programme with a handful of variables, each between zero and an upper bound, and any number of constraints that hold
 * at zero. The dense simplex method is enough for that size, and gives the same answer on every machine.
 *
 * @param point the values of the variables that maximise the objective
 * @param duals for each constraint, what one more unit of it would add to the objective
 * @param bound an upper bound on the objective, computed from the duals alone, so that it holds despite rounding errors in the search
 */
record LinearProgram(double[] point, double[] duals, double bound) {
    private static final double LEAST_GAIN = 1e-13;
    private static final double LEAST_PIVOT = 1e-11;

    /** This is far more pivots than the simplex method needs unless it cycles. The bound is valid even then. */
    private static final int MAX_PIVOTS = 5000;

    /** A constraint: the weighted sum of the variables may not exceed {@code most}, which is never negative. */
    record Row(double[] weights, double most) {}

    static LinearProgram maximise(double[] objective, List<Row> rows, double[] most) {
        int width = objective.length;
        int height = rows.size() + width;
        double[][] tableau = new double[height + 1][];
        for (int row = 0; row < height; row++) {
            tableau[row] = row < rows.size() ? Arrays.copyOf(rows.get(row).weights, width + 1) : new double[width + 1];
            tableau[row][width] = row < rows.size() ? rows.get(row).most : most[row - rows.size()];
        }
        IntStream.range(0, width).forEach(variable -> tableau[rows.size() + variable][variable] = 1);
        tableau[height] =
                Arrays.copyOf(Arrays.stream(objective).map(weight -> -weight).toArray(), width + 1);
        // The variables are numbered first, followed by each row's slack variable.
        int[] inColumns = IntStream.range(0, width).toArray();
        int[] inRows = IntStream.range(width, width + height).toArray();
        for (int pivots = 0; pivots < MAX_PIVOTS; pivots++) {
            int column = entering(tableau[height]);
            int row = column < 0 ? -1 : leaving(tableau, column);
            if (row < 0) {
                break;
            }
            pivot(tableau, row, column);
            int entered = inColumns[column];
            inColumns[column] = inRows[row];
            inRows[row] = entered;
        }
        double[] point = new double[width];
        IntStream.range(0, height)
                .filter(row -> inRows[row] < width)
                .forEach(row -> point[inRows[row]] = Math.min(most[inRows[row]], Math.max(0, tableau[row][width])));
        double[] duals = new double[rows.size()];
        IntStream.range(0, width)
                .filter(column -> inColumns[column] >= width && inColumns[column] < width + rows.size())
                .forEach(column -> duals[inColumns[column] - width] = Math.max(0, tableau[height][column]));
        return new LinearProgram(point, duals, boundBy(duals, objective, rows, most));
    }

    private static double boundBy(double[] duals, double[] objective, List<Row> rows, double[] most) {
        double bound = 0;
        double[] unpaid = objective.clone();
        for (int row = 0; row < duals.length; row++) {
            bound += duals[row] * rows.get(row).most;
            for (int variable = 0; variable < unpaid.length; variable++) {
                unpaid[variable] -= duals[row] * rows.get(row).weights[variable];
            }
        }
        return bound
                + IntStream.range(0, unpaid.length)
                        .mapToDouble(variable -> Math.max(0, unpaid[variable]) * most[variable])
                        .sum();
    }

    /** The column that raises the objective fastest; -1 if none does. */
    private static int entering(double[] costs) {
        int best = -1;
        for (int column = 0; column < costs.length - 1; column++) {
            if (costs[column] < (best < 0 ? -LEAST_GAIN : costs[best])) {
                best = column;
            }
        }
        return best;
    }

    /** Returns the row whose constraint first stops the entering column from growing (the ratio test), or -1 if no row does. */
    private static int leaving(double[][] tableau, int column) {
        int best = -1;
        double nearest = Double.POSITIVE_INFINITY;
        for (int row = 0; row < tableau.length - 1; row++) {
            double distance = Math.max(0, tableau[row][tableau[row].length - 1]) / tableau[row][column];
            if (tableau[row][column] > LEAST_PIVOT
                    && (distance < nearest || (distance == nearest && tableau[row][column] > tableau[best][column]))) {
                best = row;
                nearest = distance;
            }
        }
        return best;
    }

    private static void pivot(double[][] tableau, int row, int column) {
        double[] pivotRow = tableau[row];
        double pivot = pivotRow[column];
        pivotRow[column] = 1;
        Arrays.setAll(pivotRow, each -> pivotRow[each] / pivot);
        for (int other = 0; other < tableau.length; other++) {
            double factor = tableau[other][column];
            if (other != row && factor != 0) {
                tableau[other][column] = 0;
                for (int each = 0; each < pivotRow.length; each++) {
                    tableau[other][each] -= factor * pivotRow[each];
                }
            }
        }
    }
}
