package dev.shortlist.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shortlist.engine.EngineTest;
import java.lang.management.ManagementFactory;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Mixed load while runs go on, for -Dshortlist.soak.seconds. {@code benchmarks/run soak} holds it for ten minutes. */
@Tag("slow")
class SoakIT extends ServedTest {
    private static final Duration LENGTH = Duration.ofSeconds(Integer.getInteger("shortlist.soak.seconds", 45));

    private final AtomicLong answered = new AtomicLong();
    private final AtomicLong runs = new AtomicLong();

    @Test
    void theServerHoldsWithNoFailureAndNoGrowth() throws Exception {
        firstRun();
        EngineTest.SPARK
                .session()
                .sql("select id, hash(id) % 1000 x from range(0, 100000, 1, 4)")
                .write()
                .parquet(directory.resolve("data").toString());
        admin.send("PUT", "/api/sources/large", "{'location': '" + directory.resolve("data") + "', 'key': 'id'}")
                .json(201);
        analyst.send("PUT", "/api/segments/large", "{'source': 'large'}").json(201);
        analyst.send("PUT", "/api/campaigns/c", "{'run': 1, 'top': '30%', 'control': '10%'}")
                .json(201);
        analyst.send("POST", "/api/campaigns/c/releases", "").json(201);

        // The first third fills the caches, whose sizes are bounded.
        long warm = heapAfter(LENGTH.dividedBy(3));
        long end = heapAfter(LENGTH.minus(LENGTH.dividedBy(3)));
        System.out.printf(
                Locale.ROOT,
                "Soak: %,d requests and %,d runs; the heap went from %d MB to %d MB%n",
                answered.get(),
                runs.get(),
                warm >> 20,
                end >> 20);
        assertThat(runs.get()).isPositive();
        assertThat(end - warm).isLessThan(16L << 20);
    }

    private long heapAfter(Duration length) throws InterruptedException, ExecutionException {
        Instant end = Instant.now().plus(length);
        ExecutorService threads = Executors.newCachedThreadPool();
        for (Future<Object> user :
                threads.invokeAll(Stream.<Consumer<Random>>of(this::score, this::browse, this::browse, this::plan)
                        .map(work -> Executors.callable(() -> {
                            for (Random random = new Random(answered.get());
                                    Instant.now().isBefore(end); ) {
                                work.accept(random);
                            }
                        }))
                        .toList())) {
            user.get();
        }
        threads.shutdown();
        // Spark frees what a job held only after a collection has shown it to be unreachable.
        long least = Long.MAX_VALUE;
        for (int collection = 0; collection < 5; collection++) {
            System.gc();
            least = Math.min(
                    least,
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
        }
        return least;
    }

    private void score(Random random) {
        JsonNode run = analyst.awaitEnd(analyst.send(
                        "POST", "/api/runs", "{'segment': 'large', 'model': 'x', 'full': " + random.nextBoolean() + "}")
                .json(202)
                .path("run"));
        assertThat(run.path("status").asText()).as("%s", run).isEqualTo("succeeded");
        ask("GET", "/api/runs/" + run.path("run") + "/scores?offset=" + random.nextInt(100_000), "", 200);
        runs.incrementAndGet();
    }

    private void browse(Random random) {
        int key = 1 + random.nextInt(200);
        for (String path : List.of(
                "/api/runs?limit=5",
                "/api/runs/1/scores?offset=" + key,
                "/api/runs/1/scores/" + key,
                "/api/runs/1/distribution",
                "/api/releases/1/customers/" + key,
                "/api/releases/1/audience",
                "/runs/1",
                "/metrics")) {
            ask("GET", path, "", 200);
        }
        ask("POST", "/api/models/x/score", "{\"records\": [{\"x\": " + random.nextDouble() + "}]}", 200);
        ask("GET", "/api/runs/1/scores/nobody-" + random.nextLong(), "", 404);
        ask("PUT", "/api/segments/broken", "{", 400);
    }

    private void plan(Random random) {
        ask("POST", "/api/campaigns/c/preview", "{\"depths\": true}", 200);
        ask("POST", "/api/sources/large/count", "{\"where\": \"x > " + random.nextInt(1000) + "\"}", 200);
        ask("POST", "/api/runs/1/evaluations", "{\"outcomes\": \"x\", \"response\": \"x > 100\"}", 201);
    }

    /** Long work may be answered with a place to poll. */
    private void ask(String method, String path, String body, int status) {
        Client.Reply reply =
                analyst.unchecked(method, path, HttpRequest.BodyPublishers.ofString(body), "Cookie", analyst.cookie());
        assertThat(reply.status()).as("%s %s: %s", method, path, reply.body()).isIn(status, 202);
        answered.incrementAndGet();
    }
}
