package dev.shortlist.spark;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.Dependency;
import org.apache.spark.NarrowDependency;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/** The partitions (splits) of a query, for jobs whose tasks must know which files or keys they cover before reading them. */
public final class Splits {
    /** Takes the rows of one partition of a query. */
    public interface Sink {
        void add(Cells row);

        /** Called at the end of each batch. After this call, the {@link Cells#columns} of the rows added so far can no longer be read. */
        void endBatch();
    }

    /** What a task does with its partition of a query. It travels to executors. */
    public interface Task<T> extends Serializable {
        /** @param rows reads the partition's rows into a receiver; it may be called again, as for a retry */
        T run(Split split, Consumer<Sink> rows);
    }

    /** A way to read the partitions of a query. */
    interface Reading extends Serializable {
        RDD<?> rdd();

        void read(Partition partition, TaskContext task, Sink sink);
    }

    private final Reading reading;

    /** @param byColumn the positions of the columns that may stay in Spark's column vectors ({@link Cells#columns}) and not be copied into each row */
    public Splits(Dataset<Row> query, Set<Integer> byColumn) {
        reading = ColumnScan.of(query, byColumn)
                .orElseGet(() -> new RowByRow(query.queryExecution().toRdd()));
    }

    public List<Split> all() {
        return Arrays.stream(reading.rdd().partitions()).map(Split::of).toList();
    }

    /** Returns an RDD that runs {@code task} once on each of the given partitions. */
    public <T> JavaRDD<T> map(List<Split> some, Task<T> task) {
        List<Partition> chosen = some.stream()
                .map(split -> reading.rdd().partitions()[split.index()])
                .toList();
        return new Job<>(reading, chosen, task).toJavaRDD();
    }

    private record RowByRow(RDD<InternalRow> rdd) implements Reading {
        @Override
        public void read(Partition partition, TaskContext task, Sink sink) {
            Cells.of(CollectionConverters.asJava(rdd.iterator(partition, task))).forEachRemaining(sink::add);
        }
    }

    private record Chosen(int index, Partition parent) implements Partition {}

    private static final class Job<T> extends RDD<T> {

        private final Reading reading;
        private final transient List<Partition> chosen;
        private final Task<T> task;

        Job(Reading reading, List<Partition> chosen, Task<T> task) {
            super(reading.rdd().context(), dependingOn(reading.rdd(), chosen), ClassTag.apply(Object.class));
            this.reading = reading;
            this.chosen = chosen;
            this.task = task;
        }

        private static <P> Seq<Dependency<?>> dependingOn(RDD<P> parent, List<Partition> chosen) {
            int[] indexes = chosen.stream().mapToInt(Partition::index).toArray();
            return SparkValues.seq(List.<Dependency<?>>of(new OnSome<>(parent, indexes)));
        }

        @Override
        public Partition[] getPartitions() {
            return IntStream.range(0, chosen.size())
                    .mapToObj(index -> new Chosen(index, chosen.get(index)))
                    .toArray(Partition[]::new);
        }

        @Override
        public scala.collection.Iterator<T> compute(Partition partition, TaskContext context) {
            Partition parent = ((Chosen) partition).parent;
            T result = task.run(Split.of(parent), sink -> reading.read(parent, context, sink));
            return CollectionConverters.asScala(List.of(result).iterator());
        }
    }

    private static final class OnSome<P> extends NarrowDependency<P> {

        private final transient int[] parents;

        OnSome(RDD<P> parent, int[] parents) {
            super(parent);
            this.parents = parents;
        }

        @Override
        public Seq<Object> getParents(int partition) {
            return SparkValues.seq(List.<Object>of(parents[partition]));
        }
    }
}
