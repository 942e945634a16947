package dev.shortlist.text;

import static java.util.Objects.requireNonNullElse;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * A date or a time as it is written.
 *
 * @param offset null for a date or a local time, which names no instant
 * @param hasTime false for a date alone
 */
public record WrittenTime(LocalDateTime local, @Nullable ZoneOffset offset, boolean hasTime) {
    /** Converts an instant to the local time in {@code zone}, or in UTC if the zone is null. A time without an offset is returned unchanged. */
    public LocalDateTime on(@Nullable ZoneId zone) {
        return offset == null
                ? local
                : LocalDateTime.ofInstant(local.toInstant(offset), requireNonNullElse(zone, ZoneOffset.UTC));
    }

    /** Returns the date in {@code zone}. If the zone is null or the time has no offset, returns the date as it was written. */
    public LocalDate day(@Nullable ZoneId zone) {
        return (zone == null ? local : on(zone)).toLocalDate();
    }
}
