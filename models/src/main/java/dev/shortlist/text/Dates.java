package dev.shortlist.text;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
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

/** Parses dates and times in the formats that people and their tools write. */
public final class Dates {

    /** Matches a date with a time. The groups are the date, hour, minute, second, fraction, A or P (for AM or PM), and zone. */
    private static final Pattern TIME = Pattern.compile(
            "(.{6,40}?)(?:T|:|,? (?:at )?)(\\d{1,2})[:.](\\d\\d)(?:[:.](\\d\\d)?(?:[.,:](\\d{0,9}))?)? ?(?:([AaPp])\\.? ?[Mm]\\b\\.?)? ?(.*)");

    /** Matches a timestamp without separators in its date and time, such as 20261101T203000Z or 20261101203000. */
    private static final Pattern COMPACT_TIME = Pattern.compile(
            "^((?:19|20)\\d{6})[T _-]?(\\d\\d)(\\d\\d)(?:(\\d\\d)(?:[.,](\\d{1,9})|(\\d{3}))?)?(?=$|[^\\d.,])");

    /** Matches a timestamp whose year comes after the time, such as Sun Nov 1 20:30:00 UTC 2026. */
    private static final Pattern TIME_BEFORE_YEAR =
            Pattern.compile("^([A-Z]\\w\\w \\w{3} \\d\\d?) (\\d\\d:\\d\\d:\\d\\d(?: \\S+)?) (\\d{4})$");

    /** Matches a UTC offset, and ignores any zone name after it: -0500 EST, +01:00[Europe/Berlin] or GMT-0500 (Eastern Standard Time). */
    private static final Pattern OFFSET = Pattern.compile("(?:UTC|GMT)?(Z|[+-]\\d(?:\\d(?::?\\d\\d)?)?)(?:[ \\[].*)?");

    /** The UTC offset in hours of each accepted zone abbreviation. CST, BST and IST are left out, because each stands for several zones. */
    private static final Map<String, String> ZONE_ABBREVIATIONS = Splitter.on(' ')
            .withKeyValueSeparator('=')
            .split(
                    "UTC=+0 GMT=+0 WET=+0 WEST=+1 CET=+1 CEST=+2 EET=+2 EEST=+3 JST=+9 EST=-5 EDT=-4 MST=-7 MDT=-6 PST=-8 PDT=-7");

    /** Matches the letters to remove before parsing: a leading weekday, an ordinal suffix as in 1st, and the t of Sept. */
    private static final Pattern NEEDLESS_LETTERS =
            Pattern.compile("(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? |(?<=\\d)(?:st|nd|rd|th)\\b|(?<=sep)t\\b");

    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})[-/.](\\d{1,2})[-/.](\\d{1,2})");
    private static final Pattern COMPACT = Pattern.compile("(\\d{4})(0\\d|1[0-2])(\\d\\d)(?:\\.0)?");
    private static final Pattern COMPACT_YEAR_LAST = Pattern.compile("(\\d\\d)(\\d\\d)((?:19|20)\\d\\d)");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d{1,2})[-/.](\\d{1,2})[-/.](\\d{4}|\\d\\d)");
    private static final List<DateTimeFormatter> MONTH_NAMES = Stream.of(
                    "d MMM uuuu",
                    "d MMMM uuuu",
                    "d-MMM-uuuu",
                    "d/MMM/uuuu",
                    "ddMMMuuuu",
                    "MMM d[,] uuuu",
                    "MMMM d[,] uuuu")
            .map(Dates::formatter)
            .toList();
    private static final DateTimeFormatter EXCEL = formatter("d-MMM-uu");
    private static final Map<String, DateTimeFormatter> STATED = new ConcurrentHashMap<>();

    /** Two-digit years are read as 1950 to 2049, as in Excel. */
    private static final int FIRST_SHORT_YEAR = 1950;

    private Dates() {}

    /**
     * Parses a date or a timestamp. Returns null if {@code text} is neither.
     *
     * @param dateFormat the source's {@code date_format} for the date part, or null if the source sets none
     * @param order the order of day and month inferred from the column's other cells, or null if unknown
     * @throws ShortlistException if the text could be either of two dates
     */
    public static @Nullable WrittenTime parse(String text, @Nullable String dateFormat, @Nullable DateOrder order) {
        try {
            boolean counted = CountedTimes.isUnit(dateFormat);
            if (counted && CountedTimes.isCount(text)) {
                return CountedTimes.read(text, requireNonNull(dateFormat));
            }
            String pattern = counted ? null : dateFormat;
            Matcher time = TIME.matcher(inUsualOrder(text));
            boolean timed = time.matches();
            LocalDate date = date(timed ? time.group(1) : text, pattern, order);
            if (date != null) {
                return timed ? at(date, time) : new WrittenTime(date.atStartOfDay(), null, false);
            }
            // Under a pattern such as yyMMdd, a short number is a date that has lost its first zero.
            return CountedTimes.isCount(text) && (pattern == null || text.length() > 8)
                    ? CountedTimes.readBySize(text)
                    : null;
        } catch (DateTimeException | ArithmeticException e) {
            return null;
        }
    }

    private static String inUsualOrder(String text) {
        String spaced = CharMatcher.whitespace().collapseFrom(text, ' ');
        // Most cells start like 2026-, and trying the other orders would slow every one of them.
        return spaced.indexOf('-') == 4
                ? spaced
                : TIME_BEFORE_YEAR
                        .matcher(COMPACT_TIME.matcher(spaced).replaceFirst("$1T$2:$3:$4.$5$6"))
                        .replaceFirst("$1 $3 $2");
    }

    /** Validates a {@code date_format}: throws if a sample date that is formatted with the pattern cannot be parsed back. */
    public static void check(String pattern) {
        if (CountedTimes.isUnit(pattern)) {
            return;
        }
        LocalDate sample = LocalDate.of(2024, 11, 25);
        try {
            LocalDate unused = LocalDate.parse(stated(pattern).format(sample), stated(pattern));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw ShortlistException.invalid(
                    "The date_format " + Names.quote(pattern)
                            + " does not describe a day, a month (M) and a year. Write it like d/M/yyyy or M/d/yy, with no time; or give excel, unix, unix_ms or unix_days.",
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
        for (Pattern yearLast : List.of(YEAR_LAST, COMPACT_YEAR_LAST)) {
            Matcher parts = yearLast.matcher(text);
            if (pattern == null && parts.matches()) {
                return yearLast(text, parts, order);
            }
        }
        return CountedTimes.isCount(text)
                ? null
                : withMonthName(NEEDLESS_LETTERS.matcher(text).replaceAll(""));
    }

    private static @Nullable LocalDate withMonthName(String text) {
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
                    " has its day and month in another order than the dates above it. Use one order throughout, or set date_format to reject the other.");
        }
        int fullYear = shortYear ? FIRST_SHORT_YEAR + Math.floorMod(year - FIRST_SHORT_YEAR, 100) : year;
        if (shortYear) {
            requireKnownCentury(text, fullYear);
        }
        return LocalDate.of(fullYear, month, day);
    }

    /** Throws if a two-digit year was read as a future year. The year 45 could be a birth in 1945 or the end of a contract in 2045. */
    private static void requireKnownCentury(String text, int year) {
        if (year > Year.now(ZoneOffset.UTC).getValue()) {
            throw ambiguous(
                    text,
                    " could be in either century. Save the file with four digits for the year, or set date_format if the year starts with 20.");
        }
    }

    private static ShortlistException ambiguous(String text, String complaint) {
        return ShortlistException.invalid(Message.of("The date ")
                .thenValue(text)
                .then(complaint + " Say how to read it: ")
                .then(Remedy.sourceSetting("date_format"))
                .then(", as in d/M/yyyy or M/d/yyyy."));
    }

    private static WrittenTime at(LocalDate date, Matcher time) {
        int hour = number(time, 2);
        if (time.group(6) != null) {
            hour = hour % 12 + (time.group(6).equalsIgnoreCase("p") ? 12 : 0);
        }
        int nanos = time.group(5) == null ? 0 : Integer.parseInt(Strings.padEnd(time.group(5), 9, '0'));
        LocalDateTime local = date.atTime(hour, number(time, 3), time.group(4) == null ? 0 : number(time, 4), nanos);
        return new WrittenTime(local, time.group(7).isEmpty() ? null : offset(time.group(7), local), true);
    }

    private static ZoneOffset offset(String zone, LocalDateTime local) {
        Matcher offset = OFFSET.matcher(ZONE_ABBREVIATIONS.getOrDefault(zone, zone));
        if (offset.matches()) {
            return ZoneOffset.of(offset.group(1));
        } else if (zone.matches("[A-Z]{2,4}T")) {
            throw ShortlistException.invalid(
                    "The time zone " + zone
                            + " is ambiguous. Export the times with an offset such as -06:00, or with a name such as America/Chicago.");
        }
        return ZoneId.of(zone).getRules().getOffset(local);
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

    /** Whether a text ends like a time with a zone or an offset, or is long enough to be a Unix time. Its date is not checked. */
    public static boolean isInstant(String text) {
        Matcher time = TIME.matcher(inUsualOrder(text));
        return time.matches() ? !time.group(7).isEmpty() : text.matches("\\d{9}[\\d.]*");
    }
}
