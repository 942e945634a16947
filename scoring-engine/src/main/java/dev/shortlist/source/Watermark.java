package dev.shortlist.source;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's changes ended when a run began, with what the next run needs to tell that it has missed none.
 *
 * @param position a moment in microseconds, or a sequence number
 * @param takenAt in milliseconds
 * @param gaps the numbers below the position that a log lacked; their transactions may yet commit
 * @param lastEntries by number, a hash of the log's last entries, which a log that has started again will not have
 * @param deletions the newest timestamp in the table of deleted keys, or else its size; null if there was none
 */
public record Watermark(
        @JsonProperty("position") long position,
        @JsonProperty("taken_at") long takenAt,
        @JsonProperty("gaps") List<Gap> gaps,
        @JsonProperty("last_entries") Map<Long, Long> lastEntries,
        @JsonProperty("deletions") @Nullable Long deletions) {
    /** The numbers from one to another, and when they were first missed. */
    public record Gap(
            @JsonProperty("from") long from,
            @JsonProperty("to") long to,
            @JsonProperty("seen_at") long seenAt) {}
}
