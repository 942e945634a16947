package dev.shortlist.source;

import com.google.common.base.Throwables;
import java.sql.SQLTransientException;
import java.time.Duration;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/** Retries after a transient error with exponential backoff: at most 5 attempts, with a first pause of 500 ms. */
public final class Backoff {
    private static final int MAX_ATTEMPTS = 5;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);

    private Backoff() {}

    /** Whether a failure is a transient database error, such as a lost connection. */
    public static boolean isTransient(Throwable failure) {
        return Throwables.getCausalChain(failure).stream().anyMatch(SQLTransientException.class::isInstance);
    }

    /** @param attempt the work to try; it is passed the attempt number, starting at 1 */
    public static <T> T retry(Predicate<Throwable> isTransient, IntFunction<T> attempt) {
        for (int number = 1; ; number++) {
            try {
                return attempt.apply(number);
            } catch (Exception e) {
                if (number == MAX_ATTEMPTS || !isTransient.test(e)) {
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
