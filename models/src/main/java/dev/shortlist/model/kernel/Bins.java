package dev.shortlist.model.kernel;

import java.util.Arrays;

/**
 * Places numbers among sorted cuts. Bin {@code b} holds the numbers that have reached {@code b} cuts.
 *
 * <p>An even grid over the cuts gives the first bin that a number can be in, and a search with no branches finishes
 * from there. Category codes and most whole numbers need one step; skewed cuts need no more than a binary search.
 */
final class Bins {
    private static final int CELLS_PER_CUT = 4;

    private final int count;
    private final double[] padded;
    private final int[] firstBin;
    private final double origin;
    private final double scale;
    private final int firstStep;

    Bins(double[] cuts) {
        count = cuts.length;
        firstBin = new int[CELLS_PER_CUT * count + 1];
        origin = count == 0 ? 0 : cuts[0];
        double fitted = count < 2 ? 1 : (firstBin.length - 1) / (cuts[count - 1] - origin);
        scale = Double.isFinite(fitted) ? fitted : 1;
        int[] inCell = new int[firstBin.length];
        for (double cut : cuts) {
            inCell[cell(cut)]++;
        }
        for (int cell = 1; cell < firstBin.length; cell++) {
            firstBin[cell] = firstBin[cell - 1] + inCell[cell - 1];
        }
        firstStep = Integer.highestOneBit(Arrays.stream(inCell).max().orElse(0));
        padded = Arrays.copyOf(cuts, count + 2 * firstStep);
        Arrays.fill(padded, count, padded.length, Double.NaN);
    }

    /** The number of cuts. */
    int count() {
        return count;
    }

    int indexOf(double cut) {
        return Arrays.binarySearch(padded, 0, count, cut);
    }

    /** Bins {@code values[from + i]} into {@code bins[i]}. A NaN gets bin 0. */
    void place(double[] values, int from, int rows, int[] bins) {
        for (int row = 0; row < rows; row++) {
            bins[row] = firstBin[cell(values[from + row])];
        }
        double[] cuts = padded;
        for (int step = firstStep; step > 0; step >>= 1) {
            for (int row = 0; row < rows; row++) {
                int bin = bins[row];
                bins[row] = bin + (values[from + row] >= cuts[bin + step - 1] ? step : 0);
            }
        }
    }

    /** Never falls as the value rises, which is all that the search relies on. */
    private int cell(double value) {
        return (int) Math.max(0, Math.min(firstBin.length - 1, (value - origin) * scale));
    }
}
