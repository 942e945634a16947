package dev.shortlist.campaign.join;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.storage.StorageLevel;

/** Keeps RDDs on the executors until it is closed. */
public final class RddCache implements AutoCloseable {
    private final List<JavaRDD<?>> kept = new ArrayList<>();

    public <T> JavaRDD<T> keep(JavaRDD<T> values) {
        kept.add(values);
        return values.persist(StorageLevel.MEMORY_AND_DISK());
    }

    @Override
    public void close() {
        kept.forEach(values -> values.unpersist(false));
    }
}
