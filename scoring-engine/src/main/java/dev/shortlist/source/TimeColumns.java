package dev.shortlist.source;

import dev.shortlist.spark.Spark;
import dev.shortlist.spark.SparkValues;
import dev.shortlist.text.TextFormat;
import dev.shortlist.text.WrittenTime;
import java.time.ZoneId;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.TimestampType;

/**
 * The days and times of a table's values, by one rule for every kind of source. A local time counts on the day that it
 * names. An instant counts on its day in the workspace's zone. If there is no such zone, it counts on the day that it is
 * written with, which for a timestamp type is its day in UTC.
 */
public record TimeColumns(Table table) {
    private static final String TEXT_PREFIX = "_shortlist_text_of_";

    /**
     * The name of a hidden column. A reader that converts text to dates or timestamps also gives the text under this
     * name, because the converted value is in UTC and has lost its offset.
     */
    public static String textOf(String column) {
        return TEXT_PREFIX + column;
    }

    /** Returns the name of the column that a hidden text column belongs to. Any other name is returned unchanged. */
    public static String withoutTextPrefix(String name) {
        return name.startsWith(TEXT_PREFIX) ? name.substring(TEXT_PREFIX.length()) : name;
    }

    /** Converts a column of any type to dates. A cell that is not a date becomes null. */
    public Column days(String name) {
        Column column = Spark.column(name);
        ZoneId zone = table.format().zone();
        if (!(table.type(name) instanceof DatetimeType)) {
            return days(table.asText(name), table.format(name));
        } else if (table.has(textOf(name))) {
            return functions.when(column.isNotNull(), days(Spark.column(textOf(name)), formatOfText(name)));
        }
        return zone != null && table.type(name) instanceof TimestampType
                ? SparkValues.dayIn(zone, column)
                : column.cast(DataTypes.DateType);
    }

    /** Converts a timestamp column to local times in the workspace's zone. */
    public Column times(String name) {
        Column column = Spark.column(name);
        ZoneId zone = table.format().zone();
        if (zone != null && table.has(textOf(name))) {
            return functions.when(column.isNotNull(), times(Spark.column(textOf(name)), formatOfText(name)));
        }
        return zone != null && table.type(name) instanceof TimestampType
                ? functions.from_utc_timestamp(column, zone.getId())
                : column;
    }

    /** Returns the values that a run stores or a query reads: a date that was written as an instant becomes its day in the workspace's zone, and other columns are unchanged. */
    public Column withDays(String name, Column values) {
        return table.type(name) instanceof DateType ? days(name) : values;
    }

    public static Column days(Column text, TextFormat format) {
        return parsed(text, format, DataTypes.DateType);
    }

    public static Column times(Column text, TextFormat format) {
        return parsed(text, format, DataTypes.TimestampNTZType);
    }

    private TextFormat formatOfText(String name) {
        return table.format().with(table.styles().apply(name));
    }

    private static Column parsed(Column text, TextFormat format, DataType type) {
        return Spark.udf(text, type, (String cell) -> {
            WrittenTime time = cell == null || format.isAbsent(cell.strip()) ? null : format.time(cell.strip());
            return time == null ? null : type instanceof DateType ? time.day(format.zone()) : time.on(format.zone());
        });
    }
}
