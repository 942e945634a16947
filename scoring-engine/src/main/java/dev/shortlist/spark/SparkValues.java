package dev.shortlist.spark;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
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
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Converts values to Spark's internal representation, for the readers of a {@link Scan}. Boxed numbers and booleans need no conversion. */
public final class SparkValues {
    private SparkValues() {}

    public static @Nullable Object text(@Nullable String text) {
        return UTF8String.fromString(text);
    }

    public static @Nullable Object utf8(byte @Nullable [] text) {
        return UTF8String.fromBytes(text);
    }

    public static Object utf8(byte[] bytes, int from, int length) {
        return UTF8String.fromBytes(bytes, Objects.checkFromIndexSize(from, length, bytes.length), length);
    }

    public static long micros(Instant moment) {
        return DateTimeUtils.instantToMicros(moment);
    }

    /** Converts any value that a Row can hold to Spark's internal representation. */
    public static @Nullable Object of(@Nullable Object value) {
        return CatalystTypeConverters.convertToCatalyst(value);
    }

    /** Returns the length of a text value in UTF-8 bytes, or 0 for any other value. */
    public static int textBytes(@Nullable Object value) {
        return value instanceof UTF8String text ? text.numBytes() : 0;
    }

    /** Unescapes a column name or value from a Hive partition path. Hive's marker for null becomes an empty string. */
    public static String inPartitionPath(String escaped) {
        return escaped.equals(ExternalCatalogUtils.DEFAULT_PARTITION_NAME())
                ? ""
                : ExternalCatalogUtils.unescapePathName(escaped);
    }

    /** Returns the date of each instant in a zone. This is a cast and not a time shift, so that Spark can push comparisons down to the source. */
    public static Column dayIn(ZoneId zone, Column instants) {
        return ExpressionUtils.column(new Cast(
                ExpressionUtils.expression(instants), DataTypes.DateType, Option.apply(zone.getId()), EvalMode.ANSI()));
    }

    static <T> Seq<T> seq(List<T> items) {
        return CollectionConverters.asScala(items).toList();
    }
}
