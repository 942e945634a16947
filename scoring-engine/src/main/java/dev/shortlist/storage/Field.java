package dev.shortlist.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;

/** A column of stored rows. Precision and scale apply only to decimals. */
public record Field(
        @JsonProperty("name") String name,
        @JsonProperty("type") Type type,
        @JsonProperty("precision") int precision,
        @JsonProperty("scale") int scale)
        implements Serializable {
    /** The stored types. In order, they are read back as String, Long, Double, Float, BigDecimal, Boolean, LocalDate and Instant. */
    public enum Type {
        @JsonProperty("text")
        TEXT,
        @JsonProperty("integer")
        INTEGER,
        @JsonProperty("double")
        DOUBLE,
        @JsonProperty("float")
        FLOAT,
        @JsonProperty("decimal")
        DECIMAL,
        @JsonProperty("boolean")
        BOOLEAN,
        @JsonProperty("date")
        DATE,
        @JsonProperty("timestamp")
        TIMESTAMP
    }

    public Field(String name, Type type) {
        this(name, type, 0, 0);
    }

    /** Returns the field that stores a column of this Spark type. A type with no equivalent here, such as an array, is stored as text. */
    public static Field of(String name, DataType type) {
        if (type instanceof DecimalType decimal) {
            return new Field(name, Type.DECIMAL, decimal.precision(), decimal.scale());
        }
        return new Field(
                name,
                switch (type.typeName()) {
                    case "byte", "short", "integer", "long" -> Type.INTEGER;
                    case "double" -> Type.DOUBLE;
                    case "float" -> Type.FLOAT;
                    case "boolean" -> Type.BOOLEAN;
                    case "date" -> Type.DATE;
                    case "timestamp", "timestamp_ntz" -> Type.TIMESTAMP;
                    default -> Type.TEXT;
                });
    }

    public DataType sparkType() {
        return switch (type) {
            case TEXT -> DataTypes.StringType;
            case INTEGER -> DataTypes.LongType;
            case DOUBLE -> DataTypes.DoubleType;
            case FLOAT -> DataTypes.FloatType;
            case DECIMAL -> DataTypes.createDecimalType(precision, scale);
            case BOOLEAN -> DataTypes.BooleanType;
            case DATE -> DataTypes.DateType;
            case TIMESTAMP -> DataTypes.TimestampType;
        };
    }

    /** Whether values are stored as variable-length bytes, which is true of text and of decimals with more than 18 digits. */
    boolean isBytes() {
        return type == Type.TEXT || precision > Decimal.MAX_LONG_DIGITS();
    }

    /** Returns how many bytes a value takes in a page of Parquet, or 0 if that varies. A boolean counts as one. */
    int width() {
        return switch (type) {
            case BOOLEAN -> 1;
            case FLOAT, DATE -> Integer.BYTES;
            default -> isBytes() ? 0 : Long.BYTES;
        };
    }

    /** Returns the value that a {@link Block} packs as these bits. */
    Object valueOf(long bits) {
        return switch (type) {
            case DOUBLE -> Double.longBitsToDouble(bits);
            case FLOAT -> Float.intBitsToFloat((int) bits);
            case DECIMAL -> BigDecimal.valueOf(bits, scale);
            case BOOLEAN -> bits != 0;
            case DATE -> LocalDate.ofEpochDay(bits);
            case TIMESTAMP -> Instant.EPOCH.plus(bits, ChronoUnit.MICROS);
            default -> bits;
        };
    }

    /** Returns the text or the long decimal that is stored as these bytes. */
    Object valueOf(byte[] bytes, int from, int length) {
        return type == Type.TEXT
                ? new String(bytes, from, length, UTF_8)
                : new BigDecimal(new BigInteger(bytes, from, length), scale);
    }

    public Field named(String other) {
        return new Field(other, type, precision, scale);
    }
}
