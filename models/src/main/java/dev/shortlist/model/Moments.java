package dev.shortlist.model;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/**
 * Encodes dates and times as numbers for a compiled model: a date as days since 1970, a timestamp as microseconds since
 * 1970, and a time as microseconds since midnight.
 */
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
     * Truncates a timestamp to the precision that its double can hold: microseconds within about 285 years of 1970, and
     * whole seconds beyond that, as at the end of 9999.
     */
    static LocalDateTime truncated(LocalDateTime moment) {
        return moment.truncatedTo(Math.abs(of(moment)) < 0x1p53 ? ChronoUnit.MICROS : ChronoUnit.SECONDS);
    }

    public static LocalDateTime dateTime(double micros) {
        return LocalDate.EPOCH.atStartOfDay().plus((long) micros, ChronoUnit.MICROS);
    }
}
