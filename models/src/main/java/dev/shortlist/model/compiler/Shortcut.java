package dev.shortlist.model.compiler;

import dev.shortlist.model.kernel.Operation;
import org.dmg.pmml.DataType;

/**
 * A fast path that runs the commonest functions over whole columns, without a call for each row. It writes NaN where an
 * argument is absent or the result is undefined or overflows an integer, and the {@link BuiltIn} then computes those
 * rows.
 */
record Shortcut(Shortcut.Kind kind, DataType type) implements Operation {
    enum Kind {
        PLUS,
        MINUS,
        TIMES,
        EQUAL,
        IS_MISSING,
        IS_NOT_MISSING,
        NONE
    }

    static Shortcut of(String function, DataType type) {
        Kind kind = switch (function) {
            case "+" -> Kind.PLUS;
            case "-" -> Kind.MINUS;
            case "*" -> Kind.TIMES;
            case "equal" -> Kind.EQUAL;
            case "isMissing" -> Kind.IS_MISSING;
            case "isNotMissing" -> Kind.IS_NOT_MISSING;
            default -> Kind.NONE;
        };
        return new Shortcut(kind, type);
    }

    @Override
    public void apply(double[][] arguments, double[] result, int rows) {
        double[] firsts = arguments[0];
        double[] lasts = arguments[arguments.length - 1];
        for (int row = 0; row < rows; row++) {
            double first = firsts[row];
            double last = lasts[row];
            double value = switch (kind) {
                case PLUS -> first + last;
                case MINUS -> first - last;
                case TIMES -> first * last;
                case EQUAL -> first == last ? 1 : 0;
                case IS_MISSING -> 0;
                case IS_NOT_MISSING -> 1;
                case NONE -> Double.NaN;
            };
            boolean settled = !Double.isNaN(first + last) && (type != DataType.INTEGER || value == (int) value);
            result[row] = !settled ? Double.NaN : (type == DataType.FLOAT ? (float) value : value) + 0.0;
        }
    }
}
