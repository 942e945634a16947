package dev.shortlist.spark;

import java.io.Serializable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorMetricsUpdate;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.util.LongAccumulator;
import scala.jdk.javaapi.CollectionConverters;

/** Counts the rows and tasks of a job while it runs. Retries can inflate the counts, so they are only for show. */
public final class Meter extends SparkListener implements AutoCloseable {
    /** The accumulators to which tasks add their counts. */
    public record Counter(LongAccumulator rows, LongAccumulator tasks) implements Serializable {}

    private final SparkContext context;
    private final Counter counter;
    private final Map<Long, Long> underWay = new ConcurrentHashMap<>();

    public Meter(Spark spark) {
        context = spark.session().sparkContext();
        counter = new Counter(context.longAccumulator("rows"), context.longAccumulator("pieces"));
        context.addSparkListener(this);
    }

    public Counter counter() {
        return counter;
    }

    public long rows() {
        return counter.rows.sum()
                + underWay.values().stream().mapToLong(rows -> rows).sum();
    }

    public long tasks() {
        return counter.tasks.sum();
    }

    @Override
    public void onExecutorMetricsUpdate(SparkListenerExecutorMetricsUpdate update) {
        CollectionConverters.asJava(update.accumUpdates()).forEach(task -> {
            for (AccumulableInfo info : CollectionConverters.asJava(task._4())) {
                if (info.id() == counter.rows.id() && info.update().isDefined()) {
                    // A heartbeat can arrive after its task's end, which has set the entry to zero for good.
                    underWay.merge(
                            (Long) task._1(), (Long) info.update().get(), (before, now) -> before == 0 ? 0 : now);
                }
            }
        });
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd end) {
        underWay.put(end.taskInfo().taskId(), 0L);
    }

    @Override
    public void close() {
        context.removeSparkListener(this);
    }
}
