package dev.shortlist.model;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/** Dates and times as the numbers that a kernel compares: days since 1970, and microseconds since 1970 or since midnight. */
public final class Moments {
    public static final long MICROS_A_SECOND = 1_000_000;
    public static final long MICROS_A_DAY = 86_400 * MICROS_A_SECOND;

    private Moments() {}

    public static double of(LocalDate day) {
        return (double) day.toEpochDay();
    }

    public static double of(LocalTime time) {
        return (double) TimeUnit.NANOSECONDS.toMicros(time.toNanoOfDay());
    }

    public static double of(LocalDateTime moment) {
        return of(moment.toLocalDate()) * MICROS_A_DAY + of(moment.toLocalTime());
    }

    /**
     * Without the digits that its number could not hold. Far from now, as at the end of 9999, that is any fraction of a
     * second.
     */
    static LocalDateTime truncated(LocalDateTime moment) {
        return moment.truncatedTo(Math.abs(of(moment)) < 0x1p53 ? ChronoUnit.MICROS : ChronoUnit.SECONDS);
    }

    public static LocalDateTime dateTime(double micros) {
        return LocalDate.EPOCH.atStartOfDay().plus((long) micros, ChronoUnit.MICROS);
    }
}
