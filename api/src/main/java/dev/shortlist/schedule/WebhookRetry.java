package dev.shortlist.schedule;

import com.google.common.collect.Comparators;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides when to retry a failed webhook call: exponential backoff from 2 seconds to 15 minutes, for up to a day. */
final class WebhookRetry {
    static final Duration GIVE_UP = Duration.ofDays(1);
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(15);

    /** The transient client errors: Request Timeout, Too Early and Too Many Requests. Any other status below 500 is permanent. */
    private static final Set<Integer> TRANSIENT = Set.of(408, 425, 429);

    /**
     * @param status the HTTP status; null if there was no response
     * @param retryAfter the Retry-After header, in seconds or as a date
     */
    record Fault(
            String why, @Nullable Integer status, @Nullable String retryAfter) {}

    private WebhookRetry() {}

    /**
     * Returns the time of the next attempt, or empty if the error is permanent or the notification would be a day old
     * by then.
     *
     * @param earlierAttempts the number of attempts before the one that just failed
     */
    static Optional<Instant> nextAttempt(Fault fault, int earlierAttempts, Instant createdAt, Instant now) {
        Instant afterPause =
                now.plus(Comparators.min(FIRST_PAUSE.multipliedBy(1L << Math.min(earlierAttempts, 20)), LONGEST_PAUSE));
        return Optional.of(Comparators.max(
                        afterPause, askedFor(String.valueOf(fault.retryAfter).strip(), now)))
                .filter(next -> next.isBefore(createdAt.plus(GIVE_UP)))
                .filter(next -> fault.status == null || fault.status >= 500 || TRANSIENT.contains(fault.status));
    }

    private static Instant askedFor(String retryAfter, Instant now) {
        try {
            return retryAfter.matches("\\d{1,12}")
                    ? now.plusSeconds(Long.parseLong(retryAfter))
                    : DateTimeFormatter.RFC_1123_DATE_TIME.parse(retryAfter, Instant::from);
        } catch (DateTimeException absentOrMalformed) {
            return now;
        }
    }
}
