package dev.shortlist.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.shortlist.ShortlistException;
import dev.shortlist.access.Caller;
import dev.shortlist.json.Json;
import dev.shortlist.spark.Spark;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Work that is usually quick and can be long. It is answered at once if it ends soon, and else with 202 and a place
 * to poll. Jobs live in this process only; what they change is in the catalog.
 */
public final class Jobs implements AutoCloseable {
    private static final int MAX_WAITING = 20;

    /** A finished job's answer. */
    public record Answer(
            int status, Object document, @Nullable String location) {}

    private record Job(Caller caller, Future<Answer> answer) {}

    private final Duration patience;
    private final ThreadPoolExecutor workers = new ThreadPoolExecutor(
            2,
            2,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING),
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("job-%d").build());
    private final Cache<String, Job> slow = CacheBuilder.newBuilder()
            .maximumSize(1000)
            .expireAfterWrite(Duration.ofDays(1))
            .build();

    public Jobs(Duration patience) {
        this.patience = patience;
    }

    /** For a browser, which waits however long it takes. */
    public <T> T await(Supplier<T> work) {
        try {
            return requireNonNull(Uninterruptibles.getUninterruptibly(submit(work::get)));
        } catch (ExecutionException e) {
            throw Spark.explain(e);
        }
    }

    private <T> Future<T> submit(Callable<T> work) {
        try {
            return workers.submit(work);
        } catch (RejectedExecutionException e) {
            throw new ShortlistException(
                    ShortlistException.Code.BUSY,
                    List.of(MAX_WAITING
                            + " previews, releases and measurements are waiting, which is the limit. Try again later."),
                    e);
        }
    }

    public void answer(Call call, Callable<Answer> work) {
        Future<Answer> job = submit(work);
        try {
            Answer answer = requireNonNull(Uninterruptibles.getUninterruptibly(job, patience));
            Optional.ofNullable(answer.location)
                    .ifPresent(location -> call.context().header("Location", location));
            call.reply(answer.status, answer.document);
        } catch (ExecutionException e) {
            throw Spark.explain(e);
        } catch (TimeoutException e) {
            String id = UUID.randomUUID().toString();
            slow.put(id, new Job(call.caller(), job));
            call.context().header("Location", "/api/jobs/" + id);
            call.reply(202, Json.object().put("status", "running"));
        }
    }

    /** The status, with the job's own document once it has succeeded. */
    public ObjectNode poll(Caller caller, String id) {
        Job known = slow.getIfPresent(id);
        if (known == null || !(known.caller.equals(caller) || caller.isAdmin())) {
            throw ShortlistException.notFound(
                    "There is no such job. A job is forgotten after a day, or when the server restarts; ask for the work again.");
        }
        Future<Answer> job = known.answer;
        try {
            return job.isDone()
                    ? ((ObjectNode) Json.tree(requireNonNull(Futures.getDone(job)).document)).put("status", "succeeded")
                    : Json.object().put("status", "running");
        } catch (ExecutionException e) {
            return Json.object()
                    .put("status", "failed")
                    .put("error", caller.read(Spark.explain(e).message()));
        }
    }

    @Override
    public void close() {
        workers.shutdown();
    }
}
