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

/** Dates that are written as a count from some day: Unix times, and the serial numbers of spreadsheets. */
final class CountedTimes {
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,19}(\\.\\d{0,20})?(E\\d\\d?)?");

    /** Read as days since 1970 or 1960, a serial number from here on would lie after 2040. A lower one may be either. */
    private static final double FIRST_SURE_SERIAL = 30_000;

    /** The serial number of a day in 2064. */
    private static final double LAST_SERIAL = 60_000;

    /** The Unix time of a day in 2039. */
    private static final double LAST_SECOND = 2.2e9;

    /** Six digits may be yyMMdd, ddMMyy, MMddyy or yyyyMM. Ten may be yyyyMMddHH. */
    private static final Pattern LIKE_COMPACT_DATE =
            Pattern.compile("[0-3]\\d{5}|\\d\\d[01]\\d[0-3]\\d|(19|20)\\d\\d[01]\\d[0-3]\\d[0-2]\\d");

    /** By its name as a {@code date_format}, how a count is read. */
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

    /** Whether a text is a number below a million, and so no Unix time of this century and no date like 20261101. */
    static boolean isShortCount(String text) {
        return isCount(text) && Double.parseDouble(text) < 1e6;
    }

    static WrittenTime read(String count, String unit) {
        return requireNonNull(UNITS.get(unit)).apply(new BigDecimal(count));
    }

    /** Reads a count whose size shows its unit. Returns null if no unit makes it a likely date, and throws if several do. */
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
        // Seconds count from 1973. Milliseconds, microseconds and nanoseconds count from 2001, when they outgrew
        // compact dates.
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
