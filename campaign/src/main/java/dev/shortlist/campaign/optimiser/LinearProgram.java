package dev.shortlist.campaign.optimiser;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A linear programme with a handful of variables, each from zero to a most, and any number of rows that zero satisfies.
 * The dense simplex method is enough for that, and gives the same answer on every machine.
 *
 * @param point where the objective is highest
 * @param duals by row, what one more unit of it would add
 * @param bound follows from the duals alone, and so holds whatever the rounding errors of the search
 */
record LinearProgram(double[] point, double[] duals, double bound) {
    private static final double LEAST_GAIN = 1e-13;
    private static final double LEAST_PIVOT = 1e-11;

    /** Far more than are needed, unless it cycles; the bound holds then too. */
    private static final int MAX_PIVOTS = 5000;

    /** The weights times the variables add up to at most so much, which is not negative. */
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
        // Variables have the first numbers, and the slack of each row those after them.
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

    /** The row that stops it first. */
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
