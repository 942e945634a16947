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
    /** An instant as the clocks of a zone show it, or those of UTC if the zone is null. A local time stays as it is. */
    public LocalDateTime on(@Nullable ZoneId zone) {
        return offset == null
                ? local
                : LocalDateTime.ofInstant(local.toInstant(offset), requireNonNullElse(zone, ZoneOffset.UTC));
    }

    /** The day of an instant in a zone. If the zone is null, it is the day that is written. */
    public LocalDate day(@Nullable ZoneId zone) {
        return (zone == null ? local : on(zone)).toLocalDate();
    }
}
