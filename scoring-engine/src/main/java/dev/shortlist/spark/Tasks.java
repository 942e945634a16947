package dev.shortlist.spark;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/** Runs a job with a limit on the number of concurrent tasks. Spark itself has no such limit for one job. */
public final class Tasks {
    private Tasks() {}

    /** Runs at most {@code atOnce} tasks at a time, and returns the results in partition order. */
    public static <T> List<T> collect(JavaRDD<T> job, int atOnce) {
        if (atOnce >= job.getNumPartitions()) {
            return job.collect();
        }
        // These threads inherit the caller's job group, so cancelling that stops them all.
        ExecutorService threads = Executors.newFixedThreadPool(
                atOnce,
                new ThreadFactoryBuilder()
                        .setDaemon(true)
                        .setNameFormat("piece-%d")
                        .build());
        AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
        List<CompletableFuture<List<T>>> tasks = IntStream.range(0, job.getNumPartitions())
                .mapToObj(partition -> CompletableFuture.<List<T>>supplyAsync(
                        () -> {
                            try {
                                return failure.get() == null
                                        ? job.collectPartitions(new int[] {partition})[0]
                                        : List.of();
                            } catch (Exception e) {
                                failure.compareAndSet(null, e);
                                return List.of();
                            }
                        },
                        threads))
                .toList();
        threads.shutdown();
        List<T> results = tasks.stream().flatMap(task -> task.join().stream()).toList();
        Exception first = failure.get();
        if (first != null) {
            throw new CompletionException(first);
        }
        return results;
    }
}
