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
 * @param column for a timestamp, its time on the clocks of the workspace's zone
 * @param name the table's column that it comes from, for messages; empty if it comes from none
 * @param literal its value, if that is written in the filter
 * @param day the day of a timestamp, where a cast of {@code column} may give another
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
        /** Only for itself, like a literal or the name of a partition. */
        ITSELF,
        /** Also for a date, since many databases and files hold dates as text. */
        DATE,
        /** Also for a date or a number, like the cell of a CSV file. */
        ANYTHING
    }

    static Operand literal(Object value, DataType type) {
        return new Operand(functions.lit(value), type, "", value, Text.ITSELF, null);
    }

    /** The same operand after a conversion. */
    Operand as(Column converted, DataType other) {
        return new Operand(converted, other, name, null, Text.ITSELF, null);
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
