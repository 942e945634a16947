package dev.shortlist.source.delta;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.shortlist.json.Json;
import dev.shortlist.spark.ParquetScan;
import dev.shortlist.storage.Folder;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import io.delta.kernel.internal.deletionvectors.RoaringBitmapArray;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Tests that a row is not marked as deleted in its file's deletion vector. Each task has its own instance, and reads one file. */
final class DeletionVectors implements UDF2<String, Long, Boolean> {

    private record Descriptor(
            @JsonProperty("storage") String storage,
            @JsonProperty("place") String place,
            @JsonProperty("offset") @Nullable Integer offset,
            @JsonProperty("bytes") int bytes,
            @JsonProperty("rows") long rows) {}

    private final Folder table;
    private transient @Nullable String loadedFor;
    private transient @Nullable RoaringBitmapArray deleted;

    private DeletionVectors(Folder table) {
        this.table = table;
    }

    /** Serializes a deletion vector's descriptor as JSON, so that it can reach the task. Returns an empty string if the file has no vector. */
    static String describe(@Nullable DeletionVectorDescriptor vector) {
        return vector == null
                ? ""
                : Json.write(new Descriptor(
                        vector.getStorageType(),
                        vector.getPathOrInlineDv(),
                        vector.getOffset().orElse(null),
                        vector.getSizeInBytes(),
                        vector.getCardinality()));
    }

    /** The condition for the rows of a scan that have not been deleted. */
    static Column keep(Folder table, Dataset<Row> scan) {
        return functions
                .udf(new DeletionVectors(table), DataTypes.BooleanType)
                .apply(ParquetScan.deletions(scan), ParquetScan.rowIndex(scan));
    }

    @Override
    public Boolean call(String described, Long row) {
        if (deleted == null || !described.equals(loadedFor)) {
            Descriptor vector = Json.read(described, Descriptor.class);
            DeletionVectorDescriptor descriptor = new DeletionVectorDescriptor(
                    vector.storage, vector.place, Optional.ofNullable(vector.offset), vector.bytes, vector.rows);
            Engine engine = DefaultEngine.create(table.hadoopConfiguration());
            deleted = DeletionVectorUtils.loadNewDvAndBitmap(engine, table.url(""), descriptor)._2;
            loadedFor = described;
        }
        return !deleted.contains(row);
    }
}
