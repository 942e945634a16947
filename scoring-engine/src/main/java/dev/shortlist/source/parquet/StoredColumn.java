package dev.shortlist.source.parquet;

import com.google.common.base.Ascii;
import dev.shortlist.spark.ParquetScan;
import dev.shortlist.spark.Spark;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * How one Parquet file holds a column.
 *
 * @param type the type to request from Spark's reader
 * @param problem why the column cannot be read, worded to follow its name in a sentence; null if it is readable
 */
record StoredColumn(
        String name, DataType type, Form form, @Nullable String problem) implements Serializable {
    private static final Set<CompressionCodecName> MISSING_CODECS =
            EnumSet.of(CompressionCodecName.BROTLI, CompressionCodecName.LZO);

    /** What the values that Spark reads stand for. */
    enum Form {
        THEMSELVES,
        NANOSECONDS,
        /** Nanoseconds of a time that names no zone, which is how pandas writes one. */
        LOCAL_NANOSECONDS,
        UUID,
        /** Bytes with no stated meaning, which is how Impala and old Hive write text. */
        UNMARKED_TEXT
    }

    /** The columns of a file, and the names of those that hold only nulls, whose type therefore says nothing. */
    record All(List<StoredColumn> columns, Set<String> empty) implements Serializable {
        static All of(ParquetMetadata footer) {
            Map<String, List<ColumnChunkMetaData>> chunks = footer.getBlocks().stream()
                    .flatMap(group -> group.getColumns().stream())
                    .collect(Collectors.groupingBy(chunk -> chunk.getPath().toArray()[0]));
            boolean bySpark = footer.getFileMetaData()
                    .getKeyValueMetaData()
                    .containsKey("org.apache.spark.sql.parquet.row.metadata");
            List<StoredColumn> columns = new ArrayList<>();
            Set<String> empty = new HashSet<>();
            for (Type field : footer.getFileMetaData().getSchema().getFields()) {
                List<ColumnChunkMetaData> own = chunks.getOrDefault(field.getName(), List.of());
                columns.add(StoredColumn.of(field, own, bySpark));
                if (field.isPrimitive() && (isNullType(field) || own.stream().allMatch(StoredColumn::isAllNull))) {
                    empty.add(field.getName());
                }
            }
            return new All(columns, empty);
        }
    }

    private static StoredColumn of(Type field, List<ColumnChunkMetaData> chunks, boolean bySpark) {
        for (ColumnChunkMetaData chunk : chunks) {
            if (MISSING_CODECS.contains(chunk.getCodec())) {
                return unreadable(
                        field,
                        "is compressed with "
                                + Ascii.toLowerCase(chunk.getCodec().name())
                                + ", which Spark cannot read. Write the file again with snappy, zstd or gzip");
            }
        }
        LogicalTypeAnnotation meaning = field.getLogicalTypeAnnotation();
        if (!bySpark && isUnmarked(field)) {
            return new StoredColumn(field.getName(), DataTypes.StringType, Form.UNMARKED_TEXT, null);
        } else if (meaning instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation time
                && time.getUnit() == LogicalTypeAnnotation.TimeUnit.NANOS) {
            Form form = time.isAdjustedToUTC() ? Form.NANOSECONDS : Form.LOCAL_NANOSECONDS;
            return new StoredColumn(field.getName(), DataTypes.LongType, form, null);
        } else if (meaning instanceof LogicalTypeAnnotation.UUIDLogicalTypeAnnotation) {
            return new StoredColumn(field.getName(), DataTypes.BinaryType, Form.UUID, null);
        }
        return Optional.of(field)
                // Only some versions of Spark have a TIME type, so it is refused in all of them.
                .filter(unused -> !(meaning instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation))
                .flatMap(ParquetScan::typeOf)
                .map(type -> new StoredColumn(field.getName(), type, Form.THEMSELVES, null))
                .orElseGet(() -> unreadable(
                        field,
                        "is of the type " + (field.isPrimitive() ? meaning : "of a group")
                                + ", which Spark cannot read. Write it as text or a number, or do not use the column"));
    }

    private static StoredColumn unreadable(Type field, String problem) {
        return new StoredColumn(field.getName(), DataTypes.StringType, Form.THEMSELVES, problem);
    }

    private static boolean isUnmarked(Type field) {
        return field.isPrimitive()
                && !field.isRepetition(Type.Repetition.REPEATED)
                && field.getLogicalTypeAnnotation() == null
                && field.asPrimitiveType().getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.BINARY;
    }

    /** Detects Parquet's null type by name, since the Parquet library in Spark 4.0 has no class for that type. */
    private static boolean isNullType(Type field) {
        return String.valueOf(field.getLogicalTypeAnnotation()).equals("UNKNOWN");
    }

    private static boolean isAllNull(ColumnChunkMetaData chunk) {
        return chunk.getStatistics() != null
                && chunk.getStatistics().isNumNullsSet()
                && chunk.getStatistics().getNumNulls() == chunk.getValueCount();
    }

    /** The type that users see. */
    DataType shownType() {
        return switch (form) {
            case NANOSECONDS -> DataTypes.TimestampType;
            case LOCAL_NANOSECONDS -> DataTypes.TimestampNTZType;
            case UUID -> DataTypes.StringType;
            case THEMSELVES, UNMARKED_TEXT -> type;
        };
    }

    /** Returns the column's values, converted to {@code shownType()}. */
    Column values(Dataset<Row> scan) {
        Column stored = Spark.column(name);
        return switch (form) {
            case THEMSELVES -> stored;
            case NANOSECONDS, LOCAL_NANOSECONDS ->
                functions.timestamp_micros(functions.call_function(
                        "div", stored.minus(functions.pmod(stored, functions.lit(1000))), functions.lit(1000)));
            case UUID ->
                functions.regexp_replace(
                        functions.lower(functions.hex(stored)), "^(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-");
            case UNMARKED_TEXT -> {
                String complaint = "holds bytes that are not UTF-8 text. Write it as text, or do not use the column";
                Column refusal = FileRefusal.ofColumn(name, complaint).column(scan, type);
                yield functions
                        .when(functions.not(functions.is_valid_utf8(stored)), refusal)
                        .otherwise(stored);
            }
        };
    }
}
