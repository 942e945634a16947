package dev.shortlist.spark;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/**
 * What one task of a job reads.
 *
 * @param reader null unless it reads a {@link Scan}
 * @param files empty unless Spark's own reader reads files
 */
public record Split(int index, Scan.@Nullable Reader reader, List<FileRange> files) {
    /** Some bytes of a file, which had this size and time of modification when it was listed. */
    public record FileRange(String url, long start, long length, long fileSize, long modified) {}

    /** What a task does with its split. It travels to executors. */
    public interface Task<T> extends Serializable {
        /** @param rows opens the split, as often as it is asked to */
        T run(Split split, Supplier<Iterator<Cells>> rows);
    }

    /** A job that runs a task on each split, which knows its split before it opens it. */
    public static <T> JavaRDD<T> map(Dataset<Row> rows, Task<T> task) {
        return new SplitRdd<>(rows.queryExecution().toRdd(), task).toJavaRDD();
    }

    private static Split of(Partition partition) {
        return new Split(
                partition.index(),
                Scan.readerOf(partition),
                partition instanceof FilePartition files
                        ? Arrays.stream(files.files())
                                .map(file -> new FileRange(
                                        file.toPath().toString(),
                                        file.start(),
                                        file.length(),
                                        file.fileSize(),
                                        file.modificationTime()))
                                .toList()
                        : List.of());
    }

    private static final class SplitRdd<T> extends RDD<T> {
        private static final long serialVersionUID = 1L;

        private final RDD<InternalRow> rows;
        private final Task<T> task;

        SplitRdd(RDD<InternalRow> rows, Task<T> task) {
            super(rows, ClassTag.apply(Object.class));
            this.rows = rows;
            this.task = task;
        }

        @Override
        public Partition[] getPartitions() {
            return rows.partitions();
        }

        @Override
        public scala.collection.Iterator<T> compute(Partition partition, TaskContext context) {
            T result = task.run(
                    of(partition), () -> Cells.of(CollectionConverters.asJava(rows.iterator(partition, context))));
            return CollectionConverters.asScala(List.of(result).iterator());
        }
    }
}
