package dev.shortlist.model.kernel;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Assigns numbers to bins between sorted cut points. A number is in bin {@code b} if exactly {@code b} cuts are less
 * than or equal to it.
 *
 * <p>A uniform grid over the cuts gives the first bin that a number can be in, and a branchless search finishes from
 * there. The grid is refined, up to 8 cells for each cut, until the search takes one step. Very skewed cuts cost no
 * more than a binary search.
 */
final class Bins {
    private static final int MOST_CELLS_PER_CUT = 8;

    /** @param last the index of the grid's last cell */
    private record Grid(double origin, double scale, int last) {
        static Grid over(double[] cuts, int cellsPerCut) {
            double fitted =
                    cuts.length < 2 ? 1 : cellsPerCut * (double) cuts.length / (cuts[cuts.length - 1] - cuts[0]);
            return new Grid(
                    cuts.length == 0 ? 0 : cuts[0], Double.isFinite(fitted) ? fitted : 1, cellsPerCut * cuts.length);
        }

        /** Returns the grid cell of a value. The search relies only on this function being monotonic (non-decreasing). */
        int cell(double value) {
            return (int) Math.max(0, Math.min(last, (value - origin) * scale));
        }

        int[] cutsByCell(double[] cuts) {
            int[] counts = new int[last + 1];
            Arrays.stream(cuts).forEach(cut -> counts[cell(cut)]++);
            return counts;
        }

        int firstStep(double[] cuts) {
            return Integer.highestOneBit(Ints.max(cutsByCell(cuts)));
        }
    }

    private final double[] cuts;

    /** For each bin boundary (cut), the greatest double below it. The array is padded with NaNs so that the search can read past the last cut. */
    private final double[] below;

    private final Grid grid;
    private final int[] firstBin;
    private final int firstStep;

    Bins(double[] cuts) {
        this.cuts = cuts;
        grid = IntStream.iterate(2, cells -> cells <= MOST_CELLS_PER_CUT, cells -> 2 * cells)
                .mapToObj(cells -> Grid.over(cuts, cells))
                .min(Comparator.comparingInt(tried -> tried.firstStep(cuts)))
                .orElseThrow();
        int[] inCell = grid.cutsByCell(cuts);
        firstBin = new int[inCell.length];
        for (int cell = 1; cell < firstBin.length; cell++) {
            firstBin[cell] = firstBin[cell - 1] + inCell[cell - 1];
        }
        firstStep = Math.max(1, grid.firstStep(cuts));
        below = new double[cuts.length + 2 * firstStep];
        Arrays.setAll(below, cut -> cut < cuts.length ? Math.nextDown(cuts[cut]) : Double.NaN);
    }

    /** The number of cut points (the boundaries between bins). */
    int count() {
        return cuts.length;
    }

    int indexOf(double cut) {
        return Arrays.binarySearch(cuts, cut);
    }

    /** Bins {@code values[from + i]} into {@code bins[i]}. A NaN gets bin 0. */
    void place(double[] values, int from, int rows, int[] bins) {
        for (int row = 0; row < rows; row++) {
            bins[row] = firstBin[grid.cell(values[from + row])];
        }
        double[] limits = below;
        for (int step = firstStep; step > 0; step >>= 1) {
            for (int row = 0; row < rows; row++) {
                int bin = bins[row];
                // Use arithmetic, because the JIT would compile a comparison to an unpredictable branch.
                int passed = (int) Math.signum(limits[bin + step - 1] - values[from + row]) >> 31;
                bins[row] = bin + (step & passed);
            }
        }
    }
}
