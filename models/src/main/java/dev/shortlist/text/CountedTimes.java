package dev.shortlist.text;

import static java.util.Objects.requireNonNull;

import dev.shortlist.Message;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses dates that are written as a count since an epoch: Unix times, and the serial dates of spreadsheets. */
final class CountedTimes {
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,19}(\\.\\d{0,20})?(E\\d\\d?)?");

    /** The lowest number taken as a spreadsheet serial date (in 1982). As days since 1960 or 1970 it would be after 2040. Lower numbers are ambiguous. */
    private static final double FIRST_SURE_SERIAL = 30_000;

    /** The serial number of a day in 2064. */
    private static final double LAST_SERIAL = 60_000;

    /** The Unix time of a day in 2039. */
    private static final double LAST_SECOND = 2.2e9;

    /** Matches numbers that could be compact dates. Six digits may be yyMMdd, ddMMyy, MMddyy or yyyyMM, and ten may be yyyyMMddHH. */
    private static final Pattern LIKE_COMPACT_DATE =
            Pattern.compile("[0-3]\\d{5}|\\d\\d[01]\\d[0-3]\\d|(19|20)\\d\\d[01]\\d[0-3]\\d[0-2]\\d");

    /** The parser for each {@code date_format} that names a unit, such as unix or excel. */
    private static final Map<String, Function<BigDecimal, WrittenTime>> UNITS = Map.of(
            "unix", seconds -> instant(seconds, 0),
            "unix_ms", millis -> instant(millis, 3),
            "unix_days", days -> daysSince(LocalDate.EPOCH, days),
            "excel", CountedTimes::serial);

    private CountedTimes() {}

    static boolean isUnit(@Nullable String dateFormat) {
        return dateFormat != null && UNITS.containsKey(dateFormat);
    }

    static boolean isCount(String text) {
        return NUMBER.matcher(text).matches();
    }

    /** Whether a text is a number below a million, which is too small for a Unix time of this century or a date like 20261101. */
    static boolean isShortCount(String text) {
        return isCount(text) && Double.parseDouble(text) < 1e6;
    }

    static WrittenTime read(String count, String unit) {
        return requireNonNull(UNITS.get(unit)).apply(new BigDecimal(count));
    }

    /** Parses a count, inferring its unit from its size. Returns null if no unit gives a plausible date, and throws if the count is ambiguous. */
    static @Nullable WrittenTime readBySize(String text) {
        BigDecimal count = new BigDecimal(text);
        double size = count.doubleValue();
        if (LIKE_COMPACT_DATE.matcher(text).matches() || (size >= 10_000 && size < FIRST_SURE_SERIAL)) {
            throw ShortlistException.invalid(
                    Message.of("The date ")
                            .thenValue(text)
                            .then(" can be read in more than one way. Say how to read it: ")
                            .then(Remedy.sourceSetting("date_format"))
                            .then(
                                    ", as in yyMMdd, excel for a spreadsheet's serial numbers, unix for seconds or unix_days for days since 1970."));
        } else if (size >= FIRST_SURE_SERIAL && size < LAST_SERIAL) {
            return serial(count);
        }
        // Seconds are recognised for dates from 1973. Milliseconds, microseconds and nanoseconds are recognised from
        // 2001, because smaller counts could be compact dates.
        for (int places = 0; places <= 9; places += 3) {
            double seconds = size / Math.pow(10, places);
            if (seconds >= (places == 0 ? 1e8 : 1e9) && seconds < LAST_SECOND) {
                return instant(count, places);
            }
        }
        return null;
    }

    private static WrittenTime instant(BigDecimal count, int decimalPlaces) {
        long micros = count.movePointRight(6 - decimalPlaces).toBigInteger().longValueExact();
        return new WrittenTime(LocalDate.EPOCH.atStartOfDay().plus(micros, ChronoUnit.MICROS), ZoneOffset.UTC, true);
    }

    private static WrittenTime serial(BigDecimal days) {
        return daysSince(LocalDate.of(1899, 12, 30), days);
    }

    private static WrittenTime daysSince(LocalDate start, BigDecimal days) {
        long seconds = Math.round(days.doubleValue() * 86_400);
        return new WrittenTime(start.atStartOfDay().plusSeconds(seconds), null, seconds % 86_400 != 0);
    }
}
