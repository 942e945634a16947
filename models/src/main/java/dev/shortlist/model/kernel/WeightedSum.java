package dev.shortlist.model.kernel;

import java.util.Arrays;

/** The dot product behind regressions and neurons, a column at a time so that the JIT can vectorise it. */
record WeightedSum(double[] weights, Precision precision, Terms.Absence absence) implements Operation {
    @Override
    public void apply(double[][] arguments, double[] result, int rows) {
        Arrays.fill(result, 0, rows, 0);
        for (int i = 0; i < weights.length; i++) {
            if (precision == Precision.FLOAT) {
                addFloats(arguments[i], (float) weights[i], result, rows);
            } else {
                addDoubles(arguments[i], weights[i], result, rows);
            }
        }
        for (int row = 0; row < rows; row++) {
            if (Double.isNaN(result[row])) {
                double verdict = 0;
                for (double[] argument : arguments) {
                    verdict = absence.after(verdict, argument[row]);
                }
                result[row] = Double.isNaN(verdict) ? verdict : Absent.FAILED;
            }
        }
    }

    private static void addDoubles(double[] values, double weight, double[] sums, int rows) {
        for (int row = 0; row < rows; row++) {
            sums[row] += weight * values[row];
        }
    }

    private static void addFloats(double[] values, float weight, double[] sums, int rows) {
        for (int row = 0; row < rows; row++) {
            sums[row] = (float) sums[row] + weight * (float) values[row];
        }
    }
}
