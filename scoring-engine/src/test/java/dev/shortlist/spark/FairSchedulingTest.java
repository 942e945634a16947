package dev.shortlist.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shortlist.engine.EngineTest;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class FairSchedulingTest {
    private static final Semaphore TURNS = new Semaphore(0);
    private static final AtomicInteger STARTED = new AtomicInteger();

    @Test
    void aShortJobGetsTheNextFreeCoreOfARun() throws Exception {
        Spark spark = EngineTest.SPARK;
        FutureTask<Long> run = new FutureTask<>(() -> {
            spark.usePool("runs");
            return spark.context()
                    .parallelize(Collections.nCopies(50, 0), 50)
                    .map(piece -> {
                        STARTED.incrementAndGet();
                        TURNS.acquire();
                        return piece;
                    })
                    .count();
        });
        new Thread(run).start();
        try {
            Awaitility.await().atMost(Duration.ofMinutes(1)).until(() -> STARTED.get() == 2);
            Future<Long> count =
                    spark.context().parallelize(List.of(1, 2, 3), 1).countAsync();
            // One piece ends at each turn, so a job that waited for all of them would be the last.
            Awaitility.await()
                    .atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(300))
                    .until(() -> {
                        TURNS.release();
                        return count.isDone();
                    });
            assertThat(STARTED.get()).isLessThan(50);
            assertThat(count.get()).isEqualTo(3);
        } finally {
            TURNS.release(50);
        }
        assertThat(run.get()).isEqualTo(50);
    }
}
