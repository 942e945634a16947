package dev.shortlist.scorer;

import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;

/**
 * Gives columns a form in which they pass through a Java function quickly and unchanged, and restores them afterwards.
 *
 * <p>Spark would decode each text into a String, which is slow and alters invalid UTF-8, and would shift old dates to
 * Java's legacy calendar. So text travels as bytes, a date as days, and a timestamp as microseconds. The columns are
 * named by position, since a user's names may repeat or contain dots. Values inside structs, arrays and maps travel in Spark's usual form.
 */
final class Packing {
    private Packing() {}

    static Dataset<Row> pack(Dataset<?> rows) {
        StructField[] fields = rows.schema().fields();
        return rows.toDF(IntStream.range(0, fields.length)
                        .mapToObj(Packing::name)
                        .toArray(String[]::new))
                .select(each(fields, (column, field) -> pack(column, field.dataType())));
    }

    /** @param schema the names, types and metadata to restore */
    static Dataset<Row> unpack(Dataset<Row> packed, StructType schema) {
        return packed.select(each(
                schema.fields(),
                (column, field) ->
                        unpack(column, field.dataType()).cast(field.dataType()).as(field.name(), field.metadata())));
    }

    /** Returns the schema with its columns named by position. */
    static StructType numbered(StructType schema) {
        StructField[] fields = schema.fields();
        return new StructType(IntStream.range(0, fields.length)
                .mapToObj(i -> DataTypes.createStructField(name(i), fields[i].dataType(), fields[i].nullable()))
                .toArray(StructField[]::new));
    }

    private static Column pack(Column column, DataType type) {
        if (type instanceof StringType) {
            return column.cast(DataTypes.BinaryType);
        } else if (type instanceof DateType) {
            return functions.unix_date(column);
        }
        return type instanceof TimestampType ? functions.unix_micros(column) : column;
    }

    private static Column unpack(Column column, DataType type) {
        if (type instanceof DateType) {
            return functions.date_from_unix_date(column);
        }
        return type instanceof TimestampType ? functions.timestamp_micros(column) : column;
    }

    private static Column[] each(StructField[] fields, BiFunction<Column, StructField, Column> change) {
        return IntStream.range(0, fields.length)
                .mapToObj(i -> change.apply(functions.col(name(i)), fields[i]))
                .toArray(Column[]::new);
    }

    private static String name(int position) {
        return "_" + position;
    }
}
