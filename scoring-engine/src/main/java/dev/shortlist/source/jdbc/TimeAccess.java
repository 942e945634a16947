package dev.shortlist.source.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.TimeZone;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A way to get dates and timestamps from a driver. A timestamp without a zone is taken to be in UTC. */
enum TimeAccess {
    JAVA_TIME,
    /** The classes of java.sql, which every driver has. */
    JAVA_SQL,
    /** Reads dates as text, for databases in which a cell may hold an invalid date such as 1975-00-00. */
    TEXT;

    /** Reads a date as a LocalDateTime. Returns null for a missing date, and the raw text for an invalid date. */
    @Nullable
    Object date(ResultSet row, int index) throws SQLException {
        return switch (this) {
            case JAVA_TIME -> ifPresent(row.getObject(index, LocalDate.class), LocalDate::atStartOfDay);
            case JAVA_SQL ->
                ifPresent(row.getDate(index), date -> date.toLocalDate().atStartOfDay());
            case TEXT -> ifPresent(row.getString(index), TimeAccess::parse);
        };
    }

    /** Reads a timestamp without a zone. The possible results are those of {@link #date}. */
    @Nullable
    Object localTime(ResultSet row, int index) throws SQLException {
        return switch (this) {
            case JAVA_TIME -> row.getObject(index, LocalDateTime.class);
            case JAVA_SQL -> ifPresent(row.getTimestamp(index, utc()), TimeAccess::inUtc);
            case TEXT -> date(row, index);
        };
    }

    /** Reads a timestamp with a zone, converted to UTC. The possible results are those of {@link #date}. */
    @Nullable
    Object zonedTime(ResultSet row, int index) throws SQLException {
        return switch (this) {
            case JAVA_TIME ->
                ifPresent(
                        row.getObject(index, OffsetDateTime.class),
                        moment -> Math.abs(moment.getYear()) > 9999
                                ? moment.toLocalDateTime()
                                : LocalDateTime.ofInstant(moment.toInstant(), ZoneOffset.UTC));
            case JAVA_SQL -> ifPresent(row.getTimestamp(index), TimeAccess::inUtc);
            case TEXT -> date(row, index);
        };
    }

    /** Returns a proleptic Gregorian calendar in UTC, which follows ISO 8601 before 1582 too. */
    static Calendar utc() {
        return new Calendar.Builder()
                .setCalendarType("iso8601")
                .setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC))
                .build();
    }

    private static LocalDateTime inUtc(Timestamp moment) {
        return LocalDateTime.ofInstant(moment.toInstant(), ZoneOffset.UTC);
    }

    /** Parses a date or timestamp. Returns null for 0000-00-00, which is MariaDB's missing date, and the text itself if it is invalid. */
    private static @Nullable Object parse(String text) {
        try {
            return text.startsWith("0000-00-00")
                    ? null
                    : text.contains(" ")
                            ? LocalDateTime.parse(text.replace(' ', 'T'))
                            : LocalDate.parse(text).atStartOfDay();
        } catch (DateTimeException e) {
            return text;
        }
    }

    private static <T> @Nullable Object ifPresent(@Nullable T value, Function<T, @Nullable Object> convert) {
        return value == null ? null : convert.apply(value);
    }
}
