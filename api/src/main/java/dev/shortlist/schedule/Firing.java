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
 * One occurrence of a campaign's schedule, and its progress.
 *
 * @param due the local time in the schedule's zone; its date is the send date
 * @param attempts how many times the current step has been started
 * @param retriedAt when an admin last retried the firing
 * @param failure why the firing ended without a list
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

    /** One occurrence of a schedule goes from running, through pending if it needs approval, to exporting and succeeded. */
    public enum Status {
        RUNNING,
        PENDING,
        EXPORTING,
        SUCCEEDED,
        FAILED,
        /** The release was rejected or cancelled. The schedule's occurrence continues if another release is made for the same date. */
        REJECTED,
        /** No server started the schedule's occurrence on its send date, or exported its release within a day. */
        MISSED,
        /** Someone released or exported the campaign manually, or removed the schedule. */
        SKIPPED,
        /** The release was cancelled or replaced after it was exported. */
        WITHDRAWN;

        /** Returns true if this occurrence of the schedule failed or was missed, in which case a later due time on the same day may try again. */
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
