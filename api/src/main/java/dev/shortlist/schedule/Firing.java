package dev.shortlist.schedule;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.shortlist.run.store.RunFailure;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One time of a campaign's schedule, and how far it has got.
 *
 * @param due on the clocks of the zone; its day is the send date
 * @param attempts how often its present step has been started
 * @param retriedAt when an admin last had it tried again
 * @param failure why it ended without a list
 */
public record Firing(
        long id,
        String campaign,
        LocalDateTime due,
        ZoneId zone,
        Status status,
        int attempts,
        @Nullable Long release,
        @Nullable RunFailure failure,
        @Nullable Instant retriedAt,
        Instant changedAt) {

    /** A firing goes from running, through pending if it needs approval, to exporting and succeeded. */
    public enum Status {
        RUNNING,
        PENDING,
        EXPORTING,
        SUCCEEDED,
        FAILED,
        /** Its release was rejected or cancelled. It goes on if another is made for the date. */
        REJECTED,
        /** No server was there in time. */
        MISSED,
        /** Someone has done its work by hand, or removed the schedule. */
        SKIPPED,
        /** Its release was cancelled or replaced after the export. */
        WITHDRAWN;

        /** Whether nothing came of it, so that a later time of the same day may try again. */
        public boolean isFailure() {
            return this == FAILED || this == MISSED;
        }

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public LocalDate date() {
        return due.toLocalDate();
    }
}
