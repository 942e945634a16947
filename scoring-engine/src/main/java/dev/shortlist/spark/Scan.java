package dev.shortlist.spark;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.InterruptibleIterator;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.PrunedFilteredScan;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/**
 * Shows Spark a table that we read ourselves, in partitions (pieces) that we choose. Spark says which columns and
 * conditions it needs, and applies the whole filter again, so a reader may use as few of the conditions as it likes.
 */
public final class Scan extends BaseRelation implements PrunedFilteredScan {
    /** Reads one partition of a table, on an executor. */
    public interface Reader extends Serializable {

        /** Opens the partition. The cursor may reuse one array of {@link SparkValues} for every row, and is closed when the task ends. */
        Cursor open();
    }

    /** Rows that hold a file or a connection open. */
    public abstract static class Cursor extends AbstractIterator<@Nullable Object[]> implements AutoCloseable {
        @Override
        public abstract void close();
    }

    /** Splits the table into partitions that give the named columns, in that order. */
    public interface Planner {
        List<? extends Reader> plan(List<String> columns, List<org.apache.spark.sql.sources.Filter> conditions);
    }

    private record Slice(int index, Reader reader) implements Partition {}

    private final SparkSession session;
    private final StructType schema;
    private final Planner planner;

    private Scan(SparkSession session, StructType schema, Planner planner) {
        this.session = session;
        this.schema = schema;
        this.planner = planner;
    }

    public static Dataset<Row> of(SparkSession session, StructType schema, Planner planner) {
        return session.baseRelationToDataFrame(new Scan(session, schema, planner));
    }

    static @Nullable Reader readerOf(Partition partition) {
        return partition instanceof Slice slice ? slice.reader : null;
    }

    @Override
    public SQLContext sqlContext() {
        return session.sqlContext();
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public boolean needConversion() {
        return false;
    }

    @Override
    public RDD<Row> buildScan(String[] columns, org.apache.spark.sql.sources.Filter[] conditions) {
        return new Rows<>(session.sparkContext(), () -> planner.plan(List.of(columns), List.of(conditions)));
    }

    /** An RDD of the rows from Shortlist's own readers. Spark declares the elements as Row, but treats them as InternalRow because {@code needConversion} is false. */
    private static final class Rows<T> extends RDD<T> {
        private final transient Supplier<List<? extends Reader>> pieces;

        Rows(SparkContext context, Supplier<List<? extends Reader>> pieces) {
            super(context, SparkValues.seq(List.of()), ClassTag.apply(InternalRow.class));
            this.pieces = pieces;
        }

        @Override
        public Partition[] getPartitions() {
            List<? extends Reader> all = pieces.get();
            return IntStream.range(0, all.size())
                    .mapToObj(index -> new Slice(index, all.get(index)))
                    .toArray(Partition[]::new);
        }

        @Override
        @SuppressWarnings("unchecked")
        public scala.collection.Iterator<T> compute(Partition partition, TaskContext task) {
            Cursor cursor = ((Slice) partition).reader.open();
            task.addTaskCompletionListener((TaskCompletionListener) unused -> cursor.close());
            return (scala.collection.Iterator<T>) new InterruptibleIterator<>(
                    task, CollectionConverters.asScala(Iterators.transform(cursor, GenericInternalRow::new)));
        }
    }
}
