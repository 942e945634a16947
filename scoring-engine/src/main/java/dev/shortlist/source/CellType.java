package dev.shortlist.source;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.spark.Spark;
import dev.shortlist.spark.SparkValues;
import dev.shortlist.text.TextFormat;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** A type that a source's {@code types} setting gives to a column of text, and the conversion to it. */
public record CellType(DataType sparkType) implements Serializable {
    private static final Pattern DECIMAL = Pattern.compile("(?:decimal|numeric) ?\\((\\d{1,2}), ?(\\d{1,2})\\)");

    public static CellType parse(String name) {
        String lower = name.strip().toLowerCase(Locale.ROOT);
        Matcher decimal = DECIMAL.matcher(lower);
        if (decimal.matches()) {
            int precision = Integer.parseInt(decimal.group(1));
            int scale = Integer.parseInt(decimal.group(2));
            if (precision >= 1 && precision <= 38 && scale <= precision) {
                return new CellType(DataTypes.createDecimalType(precision, scale));
            }
        }
        return new CellType(
                switch (lower) {
                    case "text", "string" -> DataTypes.StringType;
                    case "integer", "int", "long", "bigint" -> DataTypes.LongType;
                    case "double", "float", "number" -> DataTypes.DoubleType;
                    case "boolean" -> DataTypes.BooleanType;
                    case "date" -> DataTypes.DateType;
                    case "timestamp" -> DataTypes.TimestampType;
                    default ->
                        throw ShortlistException.invalid(Names.quote(name)
                                + " is not a column type. Choose from: text, integer, double, decimal(12,2),"
                                + " boolean, date, timestamp.");
                });
    }

    /** Returns the type to use when a column's times have no zone: a timestamp becomes a local timestamp, and other types stay the same. */
    public CellType local() {
        return sparkType instanceof TimestampType ? new CellType(DataTypes.TimestampNTZType) : this;
    }

    /** The value of a cell that is not blank, as Java holds it; or null if the cell is not of this type. */
    public @Nullable Object convert(String cell, TextFormat format) {
        return switch (sparkType.typeName()) {
            case "string" -> cell;
            case "boolean" -> TextFormat.flag(cell);
            case "double" -> {
                double number = format.number(cell);
                yield Double.isNaN(number) ? null : number;
            }
            case "date", "timestamp", "timestamp_ntz" -> {
                LocalDateTime moment = format.dateTime(cell);
                yield moment == null || sparkType instanceof TimestampNTZType
                        ? moment
                        : sparkType instanceof DateType ? moment.toLocalDate() : moment.toInstant(ZoneOffset.UTC);
            }
            default -> exact(format.digits(cell));
        };
    }

    /** Converts a text column to this type. A cell that is missing or cannot be converted becomes null. */
    public Column convert(Column cells, TextFormat format) {
        return Spark.udf(
                cells,
                sparkType,
                (String cell) -> cell == null || format.isAbsent(cell.strip()) ? null : convert(cell.strip(), format));
    }

    /** Converts a cell to Spark's internal value. Returns null if the cell is missing or has a {@link #readError}. */
    public @Nullable Object toSpark(String cell, TextFormat format) {
        if (sparkType instanceof StringType) {
            return SparkValues.text(cell);
        }
        return format.isAbsent(cell.strip()) ? null : SparkValues.of(convert(cell.strip(), format));
    }

    /** Returns the {@link ReadError} for a cell that converted to null, or null if the cell was simply a missing value. */
    public @Nullable String readError(String column, String cell, TextFormat format) {
        return format.isAbsent(cell.strip()) ? null : ReadError.prefix(column, complaint()) + cell;
    }

    private @Nullable Object exact(@Nullable String digits) {
        // An exponent of many digits would take a long time to write out.
        if (digits == null || digits.matches(".*[eE][+-]?\\d{3,}")) {
            return null;
        }
        try {
            if (sparkType instanceof DecimalType decimal) {
                BigDecimal value = new BigDecimal(digits).setScale(decimal.scale(), RoundingMode.HALF_UP);
                return value.precision() <= decimal.precision() ? value : null;
            }
            return new BigDecimal(digits).longValueExact();
        } catch (ArithmeticException e) {
            return null;
        }
    }

    /** Why a cell that would not convert is a reject. */
    public String complaint() {
        return switch (sparkType.typeName()) {
            case "boolean" -> "is not true or false";
            case "date", "timestamp", "timestamp_ntz" -> "is not a date";
            case "long" -> "is not a whole number";
            default -> "is not a number";
        };
    }
}
