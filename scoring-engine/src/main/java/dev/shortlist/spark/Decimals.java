package dev.shortlist.spark;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Gives binary floating-point numbers the results of decimal ones, so that 0.1 + 0.2 = 0.3 holds for the cells of a CSV
 * file as it does for a database's decimals. A result that differs from a short decimal only by its rounding error becomes that decimal.
 */
public final class Decimals {
    /** The most significant digits that a result may have to count as a short decimal. */
    private static final int DIGITS = 13;

    /** The powers of ten up to 1e22. Higher powers are not exact as doubles. */
    private static final double[] POWERS_OF_TEN =
            IntStream.rangeClosed(0, 22).mapToDouble(n -> Math.pow(10, n)).toArray();

    /** An operator of arithmetic. Its result is null where it is undefined, as for a division by zero. */
    public enum Operator implements UDF2<@Nullable Double, @Nullable Double, @Nullable Double> {
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE;

        /** @param name the name of Spark's expression, such as {@code Add} */
        public static Operator named(String name) {
            return switch (name) {
                case "Add" -> ADD;
                case "Subtract" -> SUBTRACT;
                case "Multiply" -> MULTIPLY;
                case "Divide" -> DIVIDE;
                default -> throw new IllegalArgumentException(name);
            };
        }

        public Column of(Column left, Column right) {
            return functions
                    .udf(this, DataTypes.DoubleType)
                    .apply(left.cast(DataTypes.DoubleType), right.cast(DataTypes.DoubleType));
        }

        @Override
        public @Nullable Double call(@Nullable Double left, @Nullable Double right) {
            if (left == null || right == null) {
                return null;
            }
            double result = switch (this) {
                case ADD -> left + right;
                case SUBTRACT -> left - right;
                case MULTIPLY -> left * right;
                case DIVIDE -> right == 0 ? Double.NaN : left / right;
            };
            // The error of 100.1 - 100 is that of its operands, which is far more than the last digit of 0.1.
            double size = this == ADD || this == SUBTRACT ? Math.max(Math.abs(left), Math.abs(right)) : result;
            double decimal = rounded(result, size, DIGITS);
            return Double.isNaN(result) ? null : Math.abs(decimal - result) <= 4 * Math.ulp(size) ? decimal : result;
        }
    }

    private Decimals() {}

    /** Returns the square root, or null for a negative number. Spark's sqrt returns NaN, which Spark treats as the greatest number. */
    public static Column squareRoot(Column values) {
        Column doubles = values.cast(DataTypes.DoubleType);
        return Spark.udf(doubles, DataTypes.DoubleType, (Double x) -> x == null || x < 0 ? null : Math.sqrt(x));
    }

    /** Each value that a 32-bit float can hold becomes the double with the fewest digits that stand for that float. */
    public static Column ofFloats(Column values) {
        return Spark.udf(values.cast(DataTypes.DoubleType), DataTypes.DoubleType, Decimals::widened);
    }

    private static @Nullable Double widened(@Nullable Double value) {
        if (value == null || value.floatValue() != value) {
            return value;
        }
        for (int digits = 6; digits <= 9; digits++) {
            double candidate = rounded(value, value, digits);
            if ((float) candidate == value) {
                return candidate;
            }
        }
        return value;
    }

    /** Rounds {@code value} to the decimal place at which a number as large as {@code size} has {@code digits} significant digits. */
    private static double rounded(double value, double size, int digits) {
        double places = digits - 1 - Math.floor(Math.log10(Math.abs(size)));
        if (places >= POWERS_OF_TEN.length && value != 0) {
            return BigDecimal.valueOf(value)
                    .setScale((int) places, RoundingMode.HALF_EVEN)
                    .doubleValue();
        }
        return places >= 0 && value != 0
                ? Math.rint(value * POWERS_OF_TEN[(int) places]) / POWERS_OF_TEN[(int) places]
                : value;
    }
}
