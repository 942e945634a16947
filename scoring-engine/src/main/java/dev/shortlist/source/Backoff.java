package dev.shortlist.source;

import java.time.Duration;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/** Tries again after a passing failure, waiting twice as long each time. */
public final class Backoff {
    private static final int MOST_ATTEMPTS = 5;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);

    private Backoff() {}

    /** @param attempt is told its number, from 1 */
    public static <T> T retry(Predicate<Throwable> isPassing, IntFunction<T> attempt) {
        for (int number = 1; ; number++) {
            try {
                return attempt.apply(number);
            } catch (Exception e) {
                if (number == MOST_ATTEMPTS || !isPassing.test(e)) {
                    throw e;
                }
                try {
                    Thread.sleep(FIRST_PAUSE.multipliedBy(1L << (number - 1)).toMillis());
                } catch (InterruptedException stopped) {
                    Thread.currentThread().interrupt();
                    throw e;
                }
            }
        }
    }
}
