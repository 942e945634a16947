package dev.shortlist.segment;

import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * The value of one part of a filter.
 *
 * @param column the value; for a timestamp, the local time in the workspace's zone
 * @param name the table's column that it comes from, for messages; empty if it comes from none
 * @param literal the value if the operand is a literal, and otherwise null
 * @param day the date of a timestamp, kept separately because casting {@code column} may give a different date
 */
record Operand(
        Column column,
        DataType type,
        String name,
        @Nullable Object literal,
        Text text,
        @Nullable Column day) {
    /** What text may stand for when it is compared with other text. Each constant allows more than the one before. */
    enum Text {
        /** The text is always text, like a literal or a partition value. */
        ITSELF,
        /** The text may also be a date, since many databases and files store dates as text. */
        DATE,
        /** The text may also be a date or a number, like a CSV cell. */
        ANYTHING
    }

    static Operand literal(Object value, DataType type) {
        return new Operand(functions.lit(value), type, "", value, Text.ITSELF, null);
    }

    /** The same operand after a conversion. */
    Operand as(Column converted, DataType other) {
        return new Operand(converted, other, name, null, Text.ITSELF, null);
    }

    Operand tryCast(DataType other) {
        return as(column.try_cast(other), other);
    }

    Operand withDay(@Nullable Column other) {
        return new Operand(column, type, name, literal, text, other);
    }

    /** A timestamp becomes its day, and any other value stays as it is. */
    Operand byDay() {
        return isTimestamp() ? as(day != null ? day : column.cast(DataTypes.DateType), DataTypes.DateType) : this;
    }

    boolean isText() {
        return type instanceof StringType;
    }

    boolean isTimestamp() {
        return type instanceof TimestampType || type instanceof TimestampNTZType;
    }
}
