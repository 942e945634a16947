package dev.shortlist.source.delta;

import dev.shortlist.json.Json;
import dev.shortlist.source.Table;
import dev.shortlist.spark.ParquetScan;
import dev.shortlist.spark.Spark;
import io.delta.kernel.Snapshot;
import io.delta.kernel.internal.util.ColumnMapping;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The columns of a Delta table. With column mapping, the data files identify columns by physical names or field IDs. */
record DeltaColumns(List<Mapped> columns) {

    /** One column, as users see it and as it is stored. */
    record Mapped(StructField shown, StructField stored, boolean partition) {}

    static DeltaColumns of(Snapshot snapshot) {
        io.delta.kernel.types.StructType schema = snapshot.getSchema();
        StructField[] shown = fieldsOf(schema);
        StructField[] stored = fieldsOf(ColumnMapping.convertToPhysicalSchema(
                schema, schema, ColumnMapping.getColumnMappingMode(snapshot.getTableProperties())));
        return new DeltaColumns(IntStream.range(0, shown.length)
                .mapToObj(i -> new Mapped(
                        shown[i],
                        stored[i],
                        snapshot.getPartitionColumnNames().stream().anyMatch(shown[i].name()::equalsIgnoreCase)))
                .toList());
    }

    private static StructField[] fieldsOf(io.delta.kernel.types.StructType schema) {
        return ((StructType) DataType.fromJson(schema.toJson())).asNullable().fields();
    }

    /** Returns a digest of the column mapping, which changes whenever a column name is mapped to another physical column. */
    String mapping() {
        return Json.digest(columns.stream()
                .filter(column -> !column.shown.name().equals(column.stored.name()))
                .map(column -> List.of(column.shown.name(), column.stored.name()))
                .toList());
    }

    /** A column that was added after a file was written is null in it. */
    Dataset<Row> scan(SparkSession session, List<ParquetScan.File> files) {
        return ParquetScan.ignoringCase(
                session,
                files,
                DataTypes.createStructType(columns.stream()
                        .filter(column -> !column.partition)
                        .map(Mapped::stored)
                        .toList()),
                columns.stream()
                        .filter(Mapped::partition)
                        .map(column -> column.stored.name())
                        .toList());
    }

    Dataset<Row> shown(Dataset<Row> scan) {
        return scan.select(columns.stream()
                .map(column -> Spark.column(column.stored.name())
                        .cast(column.shown.dataType())
                        .as(column.shown.name(), column.partition ? Table.partitionMark() : Metadata.empty()))
                .toArray(Column[]::new));
    }
}
