package dev.shortlist.spark;

import java.time.Instant;
import java.time.ZoneId;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Values as Spark holds them, for the readers of a {@link Scan}. Numbers and flags are their own boxes. */
public final class SparkValues {
    private SparkValues() {}

    public static @Nullable Object text(@Nullable String text) {
        return UTF8String.fromString(text);
    }

    public static @Nullable Object utf8(byte @Nullable [] text) {
        return UTF8String.fromBytes(text);
    }

    public static long micros(Instant moment) {
        return DateTimeUtils.instantToMicros(moment);
    }

    /** Any value that a Row could hold. */
    public static @Nullable Object of(@Nullable Object value) {
        return CatalystTypeConverters.convertToCatalyst(value);
    }

    /** 0 for what is no text. */
    public static int textBytes(@Nullable Object value) {
        return value instanceof UTF8String text ? text.numBytes() : 0;
    }

    /** A name or a value in the path of a Hive partition. A null is empty. */
    public static String inPartitionPath(String escaped) {
        return escaped.equals(ExternalCatalogUtils.DEFAULT_PARTITION_NAME())
                ? ""
                : ExternalCatalogUtils.unescapePathName(escaped);
    }

    /** The day of an instant in a zone. Unlike a shift of the time, Spark can push a comparison of this down to the source. */
    public static Column dayIn(ZoneId zone, Column instants) {
        return ExpressionUtils.column(new Cast(
                ExpressionUtils.expression(instants), DataTypes.DateType, Option.apply(zone.getId()), EvalMode.ANSI()));
    }
}
