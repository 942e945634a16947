package dev.shortlist.text;

import dev.shortlist.Message;
import dev.shortlist.Names;
import dev.shortlist.Remedy;
import dev.shortlist.ShortlistException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dates and times as people spell them. Times with an offset are moved to UTC. */
public final class Dates {
    private static final Pattern TIME = Pattern.compile(
            "(.{6,30}?)(?:T|,? +)(\\d{1,2}):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)? ?([AaPp][Mm])? ?(Z|UTC|[+-]\\d\\d(?::?\\d\\d)?)?");
    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})[-/.](\\d{1,2})[-/.](\\d{1,2})");
    private static final Pattern COMPACT = Pattern.compile("(\\d{4})(\\d\\d)(\\d\\d)");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d{1,2})[-/.](\\d{1,2})[-/.](\\d{4}|\\d\\d)");
    private static final List<DateTimeFormatter> MONTH_NAMES = Stream.of(
                    "d MMM uuuu", "d MMMM uuuu", "d-MMM-uuuu", "MMM d[,] uuuu", "MMMM d[,] uuuu")
            .map(Dates::formatter)
            .toList();
    private static final DateTimeFormatter EXCEL = formatter("d-MMM-uu");
    private static final Map<String, DateTimeFormatter> STATED = new ConcurrentHashMap<>();

    /** Two digits are a year from this one on, as in Excel. */
    private static final int FIRST_SHORT_YEAR = 1950;

    private Dates() {}

    /**
     * The moment that {@code text} spells, or null if it spells none.
     *
     * @param pattern how the source says that it writes the date part, if it does
     * @param order what the other cells of its column show, if they do
     * @throws ShortlistException if it could be either of two dates
     */
    public static @Nullable LocalDateTime parse(String text, @Nullable String pattern, @Nullable DateOrder order) {
        try {
            Matcher time = TIME.matcher(text);
            boolean timed = time.matches();
            LocalDate date = date(timed ? time.group(1) : text, pattern, order);
            if (date == null) {
                return null;
            }
            return timed ? at(date, time) : date.atStartOfDay();
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** Refuses a pattern that cannot read back the date that it wrote. */
    public static void check(String pattern) {
        LocalDate sample = LocalDate.of(2024, 11, 25);
        try {
            LocalDate unused = LocalDate.parse(stated(pattern).format(sample), stated(pattern));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw ShortlistException.invalid(
                    "The date_format " + Names.quote(pattern)
                            + " does not describe a day, a month (M) and a year. Write it like d/M/yyyy or M/d/yy, with no time.",
                    e);
        }
    }

    private static @Nullable LocalDate date(String text, @Nullable String pattern, @Nullable DateOrder order) {
        LocalDate asStated = pattern == null ? null : read(text, stated(pattern));
        if (asStated != null) {
            return asStated;
        }
        for (Pattern yearFirst : List.of(YEAR_FIRST, COMPACT)) {
            Matcher parts = yearFirst.matcher(text);
            if (parts.matches()) {
                return LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3));
            }
        }
        Matcher parts = YEAR_LAST.matcher(text);
        if (pattern == null && parts.matches()) {
            return yearLast(text, parts, order);
        }
        LocalDate withShortYear = read(text, EXCEL);
        if (withShortYear != null) {
            requireKnownCentury(text, withShortYear.getYear());
            return withShortYear;
        }
        return MONTH_NAMES.stream()
                .map(format -> read(text, format))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private static LocalDate yearLast(String text, Matcher parts, @Nullable DateOrder order) {
        int first = number(parts, 1);
        int second = number(parts, 2);
        int year = number(parts, 3);
        boolean shortYear = parts.group(3).length() == 2;
        if (order == null && (shortYear || (first <= 12 && second <= 12 && first != second))) {
            throw ambiguous(text, " can be read in more than one way.");
        }
        boolean dayFirst = order == null ? first > second : order == DateOrder.DAY_FIRST;
        int day = dayFirst ? first : second;
        int month = dayFirst ? second : first;
        if (month > 12 && month <= 31 && day <= 12) {
            throw ambiguous(
                    text,
                    " has its day and month in another order than the dates above it. Write them alike, or have one kind rejected.");
        }
        int fullYear = shortYear ? FIRST_SHORT_YEAR + Math.floorMod(year - FIRST_SHORT_YEAR, 100) : year;
        if (shortYear) {
            requireKnownCentury(text, fullYear);
        }
        return LocalDate.of(fullYear, month, day);
    }

    /** A birthday and the end of a contract look alike. */
    private static void requireKnownCentury(String text, int year) {
        if (year > Year.now(ZoneOffset.UTC).getValue()) {
            throw ambiguous(
                    text,
                    " could be in either century. Save the file with four digits for the year, unless it is in this one.");
        }
    }

    private static ShortlistException ambiguous(String text, String complaint) {
        return ShortlistException.invalid(Message.of("The date ")
                .thenValue(text)
                .then(complaint + " Say how to read it: ")
                .then(Remedy.sourceSetting("date_format"))
                .then(", as in d/M/yyyy or M/d/yyyy."));
    }

    private static LocalDateTime at(LocalDate date, Matcher time) {
        int hour = number(time, 2);
        if (time.group(6) != null) {
            hour = hour % 12 + (time.group(6).equalsIgnoreCase("pm") ? 12 : 0);
        }
        int nanos = time.group(5) == null ? 0 : Integer.parseInt((time.group(5) + "00000000").substring(0, 9));
        LocalDateTime local = date.atTime(hour, number(time, 3), time.group(4) == null ? 0 : number(time, 4), nanos);
        return time.group(7) == null
                ? local
                : LocalDateTime.ofInstant(local.atZone(ZoneId.of(time.group(7))).toInstant(), ZoneOffset.UTC);
    }

    private static @Nullable LocalDate read(String text, DateTimeFormatter format) {
        try {
            return LocalDate.parse(text, format);
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static DateTimeFormatter stated(String pattern) {
        return STATED.computeIfAbsent(pattern, given -> formatter(given.replace('y', 'u')));
    }

    private static DateTimeFormatter formatter(String pattern) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        String[] aroundShortYear = pattern.split("(?<!u)uu(?!u)", 2);
        builder.appendPattern(aroundShortYear[0]);
        if (aroundShortYear.length > 1) {
            builder.appendValueReduced(ChronoField.YEAR, 2, 2, FIRST_SHORT_YEAR).appendPattern(aroundShortYear[1]);
        }
        return builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
    }

    private static int number(Matcher parts, int group) {
        return Integer.parseInt(parts.group(group));
    }
}
