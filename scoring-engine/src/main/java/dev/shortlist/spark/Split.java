package dev.shortlist.spark;

import com.google.common.collect.Lists;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.Partition;
import org.apache.spark.rdd.UnionPartition;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.v2.DataSourceRDDPartition;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * What one task of a job reads.
 *
 * @param reader null unless the task reads a {@link Scan}
 * @param files empty unless the task reads a {@link ParquetScan}
 * @param input null unless the task reads a DataSource V2 table, such as an Iceberg table
 */
public record Split(
        int index,
        Scan.@Nullable Reader reader,
        List<FileRange> files,
        @Nullable InputPartition input) {
    /** A byte range of a {@link ParquetScan.File}. */
    public record FileRange(String url, long start, long length, long fileSize, String label, String version) {}

    static Split of(Partition task) {
        Partition partition = task;
        while (partition instanceof UnionPartition<?> branch) {
            partition = branch.parentPartition();
        }
        return new Split(
                task.index(),
                Scan.readerOf(partition),
                partition instanceof FilePartition files
                        ? Arrays.stream(files.files())
                                .flatMap(file -> rangeOf(file).stream())
                                .toList()
                        : List.of(),
                partition instanceof DataSourceRDDPartition connector ? inputOf(connector) : null);
    }

    private static Optional<FileRange> rangeOf(PartitionedFile file) {
        Map<String, Object> known = CollectionConverters.asJava(file.otherConstantMetadataColumnValues());
        return Optional.ofNullable(known.get(ParquetScan.VERSION))
                .map(version -> new FileRange(
                        file.toPath().toString(),
                        file.start(),
                        file.length(),
                        file.fileSize(),
                        String.valueOf(known.get(ParquetScan.LABEL)),
                        version.toString()));
    }

    /** Gets the input partition by reflection: Spark 4.1 has a sequence named inputPartitions, and later versions an option named inputPartition. */
    private static @Nullable InputPartition inputOf(DataSourceRDDPartition partition) {
        try {
            String accessor = MethodUtils.getAccessibleMethod(DataSourceRDDPartition.class, "inputPartition") != null
                    ? "inputPartition"
                    : "inputPartitions";
            List<?> inputs = Lists.newArrayList(CollectionConverters.asJava(
                    ((scala.collection.IterableOnce<?>) MethodUtils.invokeMethod(partition, accessor)).iterator()));
            return inputs.size() == 1 ? (InputPartition) inputs.get(0) : null;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
